package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.spring.internal.client.ApacheClients;
import dev.ballast.resilience.spring.internal.client.Fields;
import dev.ballast.resilience.spring.internal.client.ServiceGroupConfigurer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.web.client.RestClient;

/** The fields and the proxy that instrumenting a blocking client needs. */
final class RestHints implements RuntimeHintsRegistrar {

    private static final String CLIENT = "org.springframework.http.client.";

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.proxies().registerJdkProxy(RestClient.Builder.class);
        hints.reflection().registerType(RestClient.Builder.class, MemberCategory.INVOKE_PUBLIC_METHODS);
        Fields.hint(hints, loader, "org.springframework.web.client.DefaultRestClientBuilder", "requestFactory");
        Fields.hint(
                hints,
                loader,
                "org.springframework.web.client.DefaultRestClient",
                "clientRequestFactory",
                "initializers");
        Fields.hint(hints, loader, "org.springframework.web.client.RestTemplate", "uriTemplateHandler");
        Fields.hint(hints, loader, CLIENT + "AbstractClientHttpRequestFactoryWrapper", "requestFactory");
        Fields.hint(
                hints, loader, CLIENT + "HttpComponentsClientHttpRequest", "httpClient", "httpRequest", "httpContext");
        Fields.hint(hints, loader, CLIENT + "JdkClientHttpRequest", "httpClient");
        Fields.hint(hints, loader, CLIENT + "JettyClientHttpRequest", "request");
        Fields.hint(hints, loader, CLIENT + "ReactorClientHttpRequest", "httpClient");
        Fields.hint(hints, loader, CLIENT + "SimpleClientHttpRequest", "connection");
        for (String kind : List.of("HttpComponents", "Jetty", "Reactor")) {
            Fields.hint(hints, loader, CLIENT + kind + "ClientHttpRequestFactory", "httpClient");
        }
        Fields.hint(hints, loader, CLIENT + "InterceptingClientHttpRequest", "interceptors", "requestFactory");
        Fields.hint(hints, loader, CLIENT + "BufferingClientHttpRequestWrapper", "request");
        ApacheClients.hint(hints, loader);
        ServiceGroupConfigurer.hint(hints, loader, RestClientsAutoConfiguration.ServiceGroups.CONFIGURER);
        Fields.hint(hints, loader, "org.eclipse.jetty.client.HttpClient", "maxConnectionsPerDestination");
    }
}
