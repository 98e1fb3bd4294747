package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.integration.app.Scenario;
import dev.ballast.integration.http.ClientKind.Sender;
import dev.ballast.integration.http.Partner.Route;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.spring.RestInstrumentation;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpRequest;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.support.HttpRequestWrapper;
import org.springframework.http.converter.FormHttpMessageConverter;
import org.springframework.security.oauth2.client.AuthorizedClientServiceOAuth2AuthorizedClientManager;
import org.springframework.security.oauth2.client.ClientCredentialsOAuth2AuthorizedClientProvider;
import org.springframework.security.oauth2.client.InMemoryOAuth2AuthorizedClientService;
import org.springframework.security.oauth2.client.OAuth2AuthorizeRequest;
import org.springframework.security.oauth2.client.OAuth2AuthorizedClientManager;
import org.springframework.security.oauth2.client.endpoint.OAuth2ClientCredentialsGrantRequest;
import org.springframework.security.oauth2.client.endpoint.RestClientClientCredentialsTokenResponseClient;
import org.springframework.security.oauth2.client.endpoint.WebClientReactiveClientCredentialsTokenResponseClient;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrationRepository;
import org.springframework.security.oauth2.client.registration.InMemoryClientRegistrationRepository;
import org.springframework.security.oauth2.client.web.client.OAuth2ClientHttpRequestInterceptor;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** What interceptors and filters send on the way to a request is no write of the call. The request itself always is. */
@Scenario
class SideRequestsTest {

    private static final String TOKEN = "{\"access_token\":\"t\",\"token_type\":\"Bearer\",\"expires_in\":1}";

    @AutoClose
    private static final Partner PARTNER = new Partner();

    @Autowired
    HttpCallers callers;

    @Autowired
    ApplicationContext context;

    private final Route login = PARTNER.route(status(200));

    @ParameterizedTest
    @ValueSource(strings = {"rest", "rest mutated", "template", "web", "web mutated", "web blocking", "feign"})
    void aLoginOnTheWayToAGetDoesNotStopItsRetry(String client) {
        Route stock = PARTNER.route(status(503), status(200));
        Route forbidden = PARTNER.route(status(401));
        Function<URI, String> get = loggingIn(client);

        assertThat(callers.keyed(() -> get.apply(stock.uri()))).isEqualTo("200");
        assertThatThrownBy(() -> callers.auto(() -> get.apply(forbidden.uri())))
                .isNotInstanceOf(UnknownOutcomeException.class)
                .hasMessageContaining("401");
        assertThat(login.keys()).hasSize(3).containsOnlyNulls();
    }

    @Test
    void theRequestItselfIsStillAWriteAndSoIsWhatFollowsIt() {
        RestClient rest = rest(this::logIn);
        WebClient web = web((request, next) -> loginByWebClient().then(next.exchange(request)));
        WebClient answersAtOnce = web((request, next) ->
                Mono.just(ClientResponse.create(HttpStatus.OK).build()));
        Route orders = PARTNER.route(status(503));
        Mono<String> order = web.post().uri(orders.uri()).retrieve().bodyToMono(String.class);

        for (Supplier<String> call : List.<Supplier<String>>of(
                () -> post(rest, orders.uri()),
                order::block,
                () -> answersAtOnce
                        .get()
                        .uri(login.uri())
                        .exchangeToMono(response -> order)
                        .block())) {
            assertThatThrownBy(() -> callers.auto(call)).isInstanceOf(UnknownOutcomeException.class);
        }
        assertThat(orders.requests()).hasSize(3);
    }

    @Test
    void aLoginDownTheSameChainIsNoWriteOnceTheGetHasFollowed() {
        Route stock = PARTNER.route(status(503), status(200));
        RestClient client = rest((request, body, execution) -> {
            execution.execute(rewritten(request, login.uri()), new byte[0]).close();
            return execution.execute(request, body);
        });

        assertThat(callers.auto(() -> get(client, stock.uri()))).isEqualTo("200");
    }

    @Test
    void aRequestThatIsRewrittenToAPostIsAWrite() {
        Route orders = PARTNER.route(status(503));
        RestClient client =
                rest((request, body, execution) -> execution.execute(rewritten(request, orders.uri()), body));

        assertThatThrownBy(() -> callers.auto(() -> get(client, login.uri())))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(orders.requests()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"same chain", "other client", "filter", "later filter"})
    void theRefusalOfARepeatDoesNotClearTheFirstRequest(String how) {
        Route orders = PARTNER.route(status(503), status(429));
        Function<URI, String> post = repeating(how);

        assertThatThrownBy(() -> callers.auto(() -> post.apply(orders.uri())))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(orders.requests()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"same chain", "other client", "filter", "later filter"})
    void aRepeatIsAWriteUnderTheKeyOfTheFirstRequest(String how) {
        Route unkeyed = PARTNER.route(status(401), status(503));
        Route keyed = PARTNER.route(status(401), status(503), status(201));
        Function<URI, String> post = repeating(how);

        assertThatThrownBy(() -> callers.auto(() -> post.apply(unkeyed.uri())))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(callers.keyed(() -> post.apply(keyed.uri()))).isEqualTo("201");
        assertThat(unkeyed.requests()).hasSize(2);
        assertThat(keyed.keys())
                .hasSize(3)
                .doesNotContainNull()
                .containsOnly(keyed.keys().get(0));
    }

    @Test
    void aFailoverWithTheSameBodyIsAWrite() {
        Route backup = PARTNER.route(status(503));
        Route orders = PARTNER.route(status(429));
        RestClient client = rest((request, body, execution) -> {
            ClientHttpResponse response = execution.execute(request, body);
            catchThrowable(() -> plain().post(backup.uri(), new String(body, StandardCharsets.UTF_8)));
            return response;
        });

        assertThatThrownBy(() -> callers.auto(() -> post(client, orders.uri())))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(backup.requests()).hasSize(1);
    }

    @Test
    void aGuardInsideAnInterceptorHidesNoWriteFromTheCallAroundIt() {
        Route orders = PARTNER.route(status(503));
        Guard<ClientHttpResponse> inner = context.getBean(Ballast.class)
                .<ClientHttpResponse>guard("http-inner")
                .bulkhead(bulkhead -> bulkhead.maxConcurrent(4))
                .build();
        RestClient client = rest((request, body, execution) -> inner.call(() -> execution.execute(request, body)));

        assertThatThrownBy(() -> callers.auto(() -> post(client, orders.uri())))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(orders.requests()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "grant_type=client_credentials&scope=stock, 2",
        "assertion=a&grant_type=urn%3Aietf%3Aparams%3Aoauth%3Agrant-type%3Ajwt-bearer, 2",
        "grant_type=research&amount=1000, 1"
    })
    void aTokenRequestOfTheMethodItselfIsNoWriteButAnotherFormIs(String form, int sent) {
        RestClient rest = context.getBean(RestClient.Builder.class).build();
        WebClient web = context.getBean(WebClient.Builder.class).build();
        ClientKind.Feigned feign = ClientKind.feignBuilder(context)
                .requestInterceptor(
                        template -> template.header("Content-Type", MediaType.APPLICATION_FORM_URLENCODED_VALUE))
                .target(ClientKind.Feigned.class, "http://127.0.0.1");

        for (Function<URI, String> submit : List.<Function<URI, String>>of(
                uri -> rest.post()
                        .uri(uri)
                        .contentType(MediaType.APPLICATION_FORM_URLENCODED)
                        .body(form)
                        .retrieve()
                        .body(String.class),
                uri -> web.post()
                        .uri(uri)
                        .contentType(MediaType.APPLICATION_FORM_URLENCODED)
                        .bodyValue(form)
                        .retrieve()
                        .bodyToMono(String.class)
                        .block(),
                uri -> feign.post(uri, form))) {
            Route forms = PARTNER.route(status(200));
            Route stock = PARTNER.route(status(503), status(200));

            catchThrowable(() -> callers.auto(() -> submit.apply(forms.uri()) + plain().get(stock.uri())));

            assertThat(forms.requests())
                    .hasSize(sent)
                    .allMatch(request -> request.body().equals(form));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void springSecuritysTokenRequestIsNoWrite(boolean fromItsInterceptor) {
        Route tokens = PARTNER.route(status(503), Partner.text(200, TOKEN, "Content-Type", "application/json"));
        Route stock = PARTNER.route(status(503), status(200));
        OAuth2AuthorizedClientManager manager = clientCredentials(tokens.uri());
        OAuth2ClientHttpRequestInterceptor interceptor = new OAuth2ClientHttpRequestInterceptor(manager);
        interceptor.setClientRegistrationIdResolver(request -> "stock");
        RestClient client = fromItsInterceptor
                ? rest(interceptor)
                : context.getBean(RestClient.Builder.class).build();

        assertThat(callers.auto(() -> {
                    if (!fromItsInterceptor) {
                        manager.authorize(OAuth2AuthorizeRequest.withClientRegistrationId("stock")
                                .principal("shop")
                                .build());
                    }
                    return get(client, stock.uri());
                }))
                .isEqualTo("200");
        assertThat(tokens.requests()).hasSize(3);
    }

    @Test
    void springSecuritysReactiveTokenRequestIsNoWrite() {
        Route tokens = PARTNER.route(Partner.text(200, TOKEN, "Content-Type", "application/json"));
        Route stock = PARTNER.route(status(503), status(200));
        WebClientReactiveClientCredentialsTokenResponseClient client =
                new WebClientReactiveClientCredentialsTokenResponseClient();
        client.setWebClient(context.getBean(WebClient.Builder.class).build());

        assertThat(callers.auto(() -> {
                    client.getTokenResponse(new OAuth2ClientCredentialsGrantRequest(registration(tokens.uri())))
                            .block();
                    return plain().get(stock.uri());
                }))
                .isEqualTo("200");
        assertThat(tokens.requests()).hasSize(2);
    }

    private Function<URI, String> loggingIn(String client) {
        ExchangeFilterFunction filter = (request, next) -> loginByWebClient().then(next.exchange(request));
        return switch (client) {
            case "rest" -> uri -> get(rest(this::logIn), uri);
            case "rest mutated" ->
                uri -> get(
                        context.getBean(RestClient.Builder.class)
                                .build()
                                .mutate()
                                .requestInterceptor(this::logIn)
                                .build(),
                        uri);
            case "template" -> {
                RestTemplate template =
                        context.getBean(RestInstrumentation.class).instrument(new RestTemplate());
                template.setInterceptors(List.of(this::logIn));
                yield uri -> template.getForObject(uri, String.class);
            }
            case "web" -> uri -> get(web(filter), uri);
            case "web mutated" ->
                uri -> get(
                        context.getBean(WebClient.Builder.class)
                                .build()
                                .mutate()
                                .filter(filter)
                                .build(),
                        uri);
            case "web blocking" ->
                uri -> get(
                        web((request, next) -> Mono.fromCallable(() -> plain().post(login.uri(), "me"))
                                .then(next.exchange(request))),
                        uri);
            default ->
                ClientKind.feignBuilder(context)
                        .requestInterceptor(template -> plain().post(login.uri(), "me"))
                        .target(ClientKind.Feigned.class, "http://127.0.0.1")::get;
        };
    }

    /** A client that sends a POST a second time when it meets an error. */
    private Function<URI, String> repeating(String how) {
        ExchangeFilterFunction filter = (request, next) -> next.exchange(request)
                .flatMap(response -> response.statusCode().isError()
                        ? response.releaseBody().then(next.exchange(request))
                        : Mono.just(response));
        if (how.endsWith("filter")) {
            WebClient web = how.equals("filter")
                    ? web(filter)
                    : context.getBean(WebClient.Builder.class)
                            .build()
                            .mutate()
                            .filter(filter)
                            .build();
            return uri -> web.post()
                    .uri(uri)
                    .bodyValue("order")
                    .retrieve()
                    .bodyToMono(String.class)
                    .block();
        }
        RestClient other = context.getBean(RestClient.Builder.class).build();
        RestClient rest = rest((request, body, execution) -> {
            ClientHttpResponse response = execution.execute(request, body);
            if (!response.getStatusCode().isError()) {
                return response;
            }
            response.close();
            return how.equals("same chain")
                    ? execution.execute(request, body)
                    : other.post().uri(request.getURI()).body(body).exchange((sent, second) -> second, false);
        });
        return uri -> post(rest, uri);
    }

    private OAuth2AuthorizedClientManager clientCredentials(URI tokens) {
        RestClientClientCredentialsTokenResponseClient client = new RestClientClientCredentialsTokenResponseClient();
        client.setRestClient(context.getBean(RestClient.Builder.class)
                .messageConverters(
                        List.of(new FormHttpMessageConverter(), new OAuth2AccessTokenResponseHttpMessageConverter()))
                .build());
        ClientCredentialsOAuth2AuthorizedClientProvider provider =
                new ClientCredentialsOAuth2AuthorizedClientProvider();
        provider.setAccessTokenResponseClient(client);
        ClientRegistrationRepository registrations = new InMemoryClientRegistrationRepository(registration(tokens));
        AuthorizedClientServiceOAuth2AuthorizedClientManager manager =
                new AuthorizedClientServiceOAuth2AuthorizedClientManager(
                        registrations, new InMemoryOAuth2AuthorizedClientService(registrations));
        manager.setAuthorizedClientProvider(provider);
        return manager;
    }

    private static ClientRegistration registration(URI tokens) {
        return ClientRegistration.withRegistrationId("stock")
                .clientId("shop")
                .clientSecret("secret")
                .authorizationGrantType(AuthorizationGrantType.CLIENT_CREDENTIALS)
                .tokenUri(tokens.toString())
                .build();
    }

    private ClientHttpResponse logIn(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        plain().post(login.uri(), "me");
        return execution.execute(request, body);
    }

    private Mono<String> loginByWebClient() {
        return context.getBean(WebClient.Builder.class)
                .build()
                .post()
                .uri(login.uri())
                .bodyValue("me")
                .retrieve()
                .bodyToMono(String.class);
    }

    private Sender plain() {
        return callers.sender(ClientKind.REST_JDK);
    }

    private RestClient rest(ClientHttpRequestInterceptor interceptor) {
        return context.getBean(RestClient.Builder.class)
                .requestInterceptor(interceptor)
                .build();
    }

    private WebClient web(ExchangeFilterFunction filter) {
        return context.getBean(WebClient.Builder.class).filter(filter).build();
    }

    private static HttpRequest rewritten(HttpRequest request, URI target) {
        return new HttpRequestWrapper(request) {
            @Override
            public HttpMethod getMethod() {
                return HttpMethod.POST;
            }

            @Override
            public URI getURI() {
                return target;
            }
        };
    }

    private static String get(RestClient client, URI uri) {
        return client.get().uri(uri).retrieve().body(String.class);
    }

    private static String get(WebClient client, URI uri) {
        return client.get().uri(uri).retrieve().bodyToMono(String.class).block();
    }

    private static String post(RestClient client, URI uri) {
        return client.post().uri(uri).body("order").retrieve().body(String.class);
    }
}
