package dev.ballast.integration.http;

import dev.ballast.resilience.spring.RestInstrumentation;
import feign.Capability;
import feign.Client;
import feign.Feign;
import feign.RequestLine;
import feign.hc5.ApacheHttp5Client;
import feign.okhttp.OkHttpClient;
import java.net.URI;
import java.util.function.Function;
import java.util.function.Supplier;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.JettyClientHttpRequestFactory;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.HttpComponentsClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.http.client.reactive.JettyClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** Each client on each of its transports, all set to follow redirects. */
enum ClientKind {
    REST_JDK(rest(() -> new JdkClientHttpRequestFactory(jdk()))),
    REST_APACHE(rest(HttpComponentsClientHttpRequestFactory::new)),
    REST_JETTY(rest(() -> new JettyClientHttpRequestFactory(jetty()))),
    REST_REACTOR(rest(() -> new ReactorClientHttpRequestFactory(reactor()))),
    REST_URL_CONNECTION(rest(SimpleClientHttpRequestFactory::new)),
    TEMPLATE(ClientKind::template),
    INTERFACE(ClientKind::httpInterface),
    WEB_REACTOR(web(() -> new ReactorClientHttpConnector(reactor()))),
    WEB_JDK(web(() -> new JdkClientHttpConnector(jdk()))),
    WEB_JETTY(web(() -> new JettyClientHttpConnector(jetty()))),
    WEB_APACHE(web(HttpComponentsClientHttpConnector::new)),
    FEIGN_URL_CONNECTION(feign(() -> new Client.Default(null, null))),
    FEIGN_APACHE(feign(ApacheHttp5Client::new)),
    FEIGN_OKHTTP(feign(OkHttpClient::new));

    /** Returns the body of a success, and throws the client's own exception otherwise. */
    interface Sender {
        String send(HttpMethod method, URI uri, String bodyOrNull);

        default String post(URI uri, String bodyOrNull) {
            return send(HttpMethod.POST, uri, bodyOrNull);
        }

        default String get(URI uri) {
            return send(HttpMethod.GET, uri, null);
        }
    }

    interface Declared {
        @HttpExchange
        String send(HttpMethod method, URI uri, @RequestBody(required = false) String body);
    }

    interface Feigned {
        @RequestLine("GET")
        String get(URI uri);

        @RequestLine("PUT")
        String put(URI uri, String body);

        @RequestLine("POST")
        String post(URI uri, String body);

        @RequestLine("POST")
        String trigger(URI uri);
    }

    private final Function<ApplicationContext, Sender> create;

    ClientKind(Function<ApplicationContext, Sender> create) {
        this.create = create;
    }

    Sender create(ApplicationContext context) {
        return create.apply(context);
    }

    /** Feign's default client sends a POST without a body again when its response is lost, which a finding reports. */
    boolean resendsEmptyPosts() {
        return this == FEIGN_URL_CONNECTION;
    }

    private static Function<ApplicationContext, Sender> rest(Supplier<ClientHttpRequestFactory> factory) {
        return context -> {
            RestClient client = context.getBean(RestClient.Builder.class)
                    .requestFactory(factory.get())
                    .build();
            return (method, uri, body) -> {
                RestClient.RequestBodySpec request = client.method(method).uri(uri);
                return (body == null ? request : request.body(body)).retrieve().body(String.class);
            };
        };
    }

    private static Sender template(ApplicationContext context) {
        RestTemplate template = context.getBean(RestInstrumentation.class)
                .instrument(new RestTemplate(new JdkClientHttpRequestFactory(jdk())));
        template.getInterceptors().add((request, body, execution) -> execution.execute(request, body));
        return (method, uri, body) -> template.exchange(uri, method, new HttpEntity<>(body), String.class)
                .getBody();
    }

    private static Sender httpInterface(ApplicationContext context) {
        RestClient client = context.getBean(RestClient.Builder.class).build();
        return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(client))
                .build()
                .createClient(Declared.class)::send;
    }

    private static Function<ApplicationContext, Sender> web(Supplier<ClientHttpConnector> connector) {
        return context -> {
            WebClient client = context.getBean(WebClient.Builder.class)
                    .clientConnector(connector.get())
                    .build();
            return (method, uri, body) -> {
                WebClient.RequestBodySpec request = client.method(method).uri(uri);
                return (body == null ? request : request.bodyValue(body))
                        .retrieve()
                        .bodyToMono(String.class)
                        .block();
            };
        };
    }

    private static Function<ApplicationContext, Sender> feign(Supplier<Client> transport) {
        return context -> {
            Feigned client = feignBuilder(context).client(transport.get()).target(Feigned.class, "http://127.0.0.1");
            return (method, uri, body) -> switch (method.name()) {
                case "GET" -> client.get(uri);
                case "PUT" -> client.put(uri, body);
                default -> body == null ? client.trigger(uri) : client.post(uri, body);
            };
        };
    }

    static Feign.Builder feignBuilder(ApplicationContext context) {
        return Feign.builder().addCapability(context.getBean("ballastFeignCapability", Capability.class));
    }

    private static java.net.http.HttpClient jdk() {
        return java.net.http.HttpClient.newBuilder()
                .version(java.net.http.HttpClient.Version.HTTP_1_1)
                .followRedirects(java.net.http.HttpClient.Redirect.NORMAL)
                .build();
    }

    private static reactor.netty.http.client.HttpClient reactor() {
        return reactor.netty.http.client.HttpClient.create()
                .followRedirect(
                        (request, response) -> response.responseHeaders().contains("Location"));
    }

    /** On daemon threads, since it lives as long as the shared application. */
    private static org.eclipse.jetty.client.HttpClient jetty() {
        QueuedThreadPool threads = new QueuedThreadPool();
        threads.setDaemon(true);
        org.eclipse.jetty.client.HttpClient client = new org.eclipse.jetty.client.HttpClient();
        client.setExecutor(threads);
        client.setScheduler(new ScheduledExecutorScheduler("jetty-client", true));
        try {
            client.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return client;
    }
}
