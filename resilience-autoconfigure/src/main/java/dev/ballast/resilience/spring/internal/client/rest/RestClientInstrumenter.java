package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.spring.RestInstrumentation;
import dev.ballast.resilience.spring.internal.client.ClientExchangeFactory;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.ClientInstrumenter;
import dev.ballast.resilience.spring.internal.client.PrivateFields;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import java.util.List;
import java.util.Objects;
import org.springframework.http.client.AbstractClientHttpRequestFactoryWrapper;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestInitializer;
import org.springframework.http.client.InterceptingClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;

/** Puts a {@link ProtectedRequestFactory} around the factory that does a client's I/O, below all interceptors and buffers. */
record RestClientInstrumenter(ClientExchangeFactory exchanges, ClientFindings findings, HostPolicies policies)
        implements RestInstrumentation, ClientInstrumenter<RestClient, RestClient.Builder> {

    private static final String FACTORY = "requestFactory";

    @Override
    public RestClient instrument(RestClient client) {
        ClientHttpRequestFactory factory =
                PrivateFields.read(client, "clientRequestFactory", ClientHttpRequestFactory.class);
        List<?> initializers = PrivateFields.read(client, "initializers", List.class);
        List<?> interceptors = PrivateFields.read(client, "interceptors", List.class);
        boolean done = (interceptors == null || InterceptorScope.surrounds(interceptors))
                && ProtectedRequestFactory.within(factory) != null
                && initializers != null
                && initializers.stream().anyMatch(RequestInspector.class::isInstance);
        if (!exchanges.enabled() || done) {
            return client;
        }
        if (factory == null) {
            reportUnreachable(client);
            return client;
        }
        RestClient.Builder builder = client.mutate().requestFactory(factory);
        beforeBuild(builder);
        return builder.build();
    }

    @Override
    public <T extends RestTemplate> T instrument(T template) {
        ClientHttpRequestFactory factory = template.getRequestFactory();
        if (!template.getInterceptors().isEmpty()
                && factory instanceof InterceptingClientHttpRequestFactory intercepting) {
            factory = intercepting.getDelegate();
        }
        if (exchanges.enabled()) {
            factory = inspected(protect(factory, true));
            template.setRequestFactory(factory);
            // A subclass may have set another factory. Then, or if this field (which is not final) is out of reach, the
            // inspector scopes the interceptors.
            if (PrivateFields.read(template, FACTORY, Object.class) == factory) {
                PrivateFields.write(
                        template, "interceptingRequestFactory", new TemplateInterceptingFactory(template, factory));
            }
            addInspector(template.getClientHttpRequestInitializers());
        }
        return template;
    }

    /** Nothing is reported yet, as the application may still replace the factory. */
    void customize(RestClient.Builder builder) {
        ClientHttpRequestFactory factory = PrivateFields.read(builder, FACTORY, ClientHttpRequestFactory.class);
        if (exchanges.enabled()) {
            builder.requestInitializers(this::addInspector);
            if (factory != null) {
                builder.requestFactory(protect(factory, false));
            }
        }
    }

    @Override
    public void beforeBuild(RestClient.Builder builder) {
        ClientHttpRequestFactory factory = PrivateFields.read(builder, FACTORY, ClientHttpRequestFactory.class);
        if (factory == null) {
            // Only building shows which one Spring chooses.
            factory = PrivateFields.read(builder.build(), "clientRequestFactory", ClientHttpRequestFactory.class);
        }
        builder.requestInitializers(this::addInspector);
        // Asking for the list would create one, and even with an empty one Spring buffers uploads.
        if (PrivateFields.read(builder, "interceptors", List.class) != null) {
            builder.requestInterceptors(InterceptorScope::surround);
        }
        if (factory == null) {
            reportUnreachable(builder);
        } else {
            builder.requestFactory(inspected(protect(factory, false)));
        }
    }

    private void addInspector(List<ClientHttpRequestInitializer> initializers) {
        initializers.removeIf(RequestInspector.class::isInstance);
        initializers.add(new RequestInspector(findings, policies));
    }

    private void reportUnreachable(Object clientOrBuilder) {
        findings.notInstrumented(
                clientOrBuilder.getClass().getName(),
                "Its request factory is out of reach, so its requests are not observed and a POST may be retried.",
                "Instrument the RestClient that it wraps.");
    }

    private ClientHttpRequestFactory protect(ClientHttpRequestFactory factory, boolean keepType) {
        if (ProtectedRequestFactory.within(factory) != null) {
            return factory;
        }
        ClientHttpRequestFactory rewrapped = factory instanceof AbstractClientHttpRequestFactoryWrapper wrapper
                ? PrivateFields.replace(wrapper, FACTORY, protect(wrapper.getDelegate(), keepType))
                : null;
        if (rewrapped != null) {
            return rewrapped;
        }
        ProtectedRequestFactory wrapped = new ProtectedRequestFactory(factory, exchanges, findings, policies);
        return keepType ? wrapped.inTypeOfDelegate() : wrapped;
    }

    private static ClientHttpRequestFactory inspected(ClientHttpRequestFactory factory) {
        Objects.requireNonNull(ProtectedRequestFactory.within(factory)).inspect();
        return factory;
    }
}
