package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.internal.effects.Effect;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.ClientExchange;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.ClientTypes;
import dev.ballast.resilience.spring.internal.client.PrivateFields;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestInitializer;
import org.springframework.http.client.ClientHttpRequestInterceptor;

/**
 * Looks at each request that is protected or has policies as its client has created it, and so sees the interceptors and the request
 * factory that the client has by then. An interceptor of Ballast's own would make Spring buffer every upload.
 */
record RequestInspector(ClientFindings findings, HostPolicies policies) implements ClientHttpRequestInitializer {

    private static final int MOST_LAYERS = 16;
    private static final String INTERCEPTORS = "interceptors";

    @Override
    public void initialize(ClientHttpRequest request) {
        if (request instanceof ProtectedRequest || request instanceof DeferredRequest) {
            return;
        }
        Scope scope = Scope.currentInCall();
        if (scope != null) {
            inspectInCall(request, scope);
        }
        if (policies.applyIn(scope)) {
            offerPolicies(request);
        }
    }

    private void inspectInCall(ClientHttpRequest request, Scope scope) {
        List<Object> layers = layersOf(request);
        if (isInstrumented(layers, "no deadline and no key, and each POST counts as if it had taken effect")) {
            layers.stream().filter(RequestInspector::isIntercepting).findFirst().ifPresent(this::scopeInterceptors);
        } else if (!isMock(layers) && ClientExchange.isWrite(request.getMethod().name())) {
            Effect.begin(scope, null);
        }
    }

    /** Tells the first interceptor of the policies. If it cannot be told, the request factory applies them. */
    private void offerPolicies(ClientHttpRequest request) {
        if (!policies.mayCover(request.getURI())) {
            if (isIntercepting(request)) {
                request.getAttributes().put(RestRequest.POLICIES, RestRequest.NONE);
            }
            return;
        }
        List<Object> layers = layersOf(request);
        if (!isInstrumented(layers, "none of the policies of their hosts")) {
            return;
        }
        for (Object layer : layers) {
            if (isIntercepting(layer) && layer instanceof HttpRequest intercepting && scopeInterceptors(layer)) {
                Object chosen = Objects.requireNonNullElse(policies.of(request.getURI()), RestRequest.NONE);
                intercepting.getAttributes().put(RestRequest.POLICIES, chosen);
                return;
            }
        }
    }

    /** Reports a client that is not, with what its requests get as a result. */
    private boolean isInstrumented(List<Object> layers, String consequence) {
        Object innermost = layers.get(layers.size() - 1);
        if (isProtected(innermost)) {
            return true;
        }
        if (!isMock(layers)) {
            findings.notInstrumented(
                    innermost.getClass().getName(),
                    "The client was given this request factory after it had been instrumented. Its requests get "
                            + consequence + ".",
                    "Set the factory on Boot's builder, or pass the client to RestInstrumentation afterwards.");
        }
        return false;
    }

    /** They are in scope already, unless the client was changed after it had been instrumented. */
    private boolean scopeInterceptors(Object request) {
        List<?> interceptors = PrivateFields.read(request, INTERCEPTORS, List.class);
        if (interceptors != null
                && (InterceptorScope.surrounds(interceptors)
                        || PrivateFields.write(request, INTERCEPTORS, InterceptorScope.around(interceptors)))) {
            return !interceptors.isEmpty();
        }
        findings.notInstrumented(
                ClientHttpRequestInterceptor.class.getName(),
                "Interceptors are out of reach, so a POST that one of them makes counts as a write of the call.",
                "Wrap such a POST in Ballast.repeatable.");
        return false;
    }

    private static boolean isMock(List<Object> layers) {
        return layers.stream().anyMatch(ClientTypes::isSpringsMock);
    }

    /** The request and what it wraps, down to the request or factory that does the I/O or is Ballast's. */
    private static List<Object> layersOf(ClientHttpRequest request) {
        // The usual case, without the search below.
        Object factory = isIntercepting(request) ? InterceptedRequest.factoryOf(request) : null;
        if (factory != null && isProtected(factory)) {
            return List.of(request, factory);
        }
        List<Object> layers = new ArrayList<>();
        for (Object layer = request; layer != null && layers.size() < MOST_LAYERS; ) {
            layers.add(layer);
            Object inner = PrivateFields.wrapped(layer, ClientHttpRequest.class);
            layer = isProtected(layer)
                    ? null
                    : inner != null ? inner : PrivateFields.wrapped(layer, ClientHttpRequestFactory.class);
        }
        return layers;
    }

    private static boolean isProtected(Object layer) {
        return layer instanceof ProtectedRequest
                || layer instanceof DeferredRequest
                || (layer instanceof ClientHttpRequestFactory factory
                        && ProtectedRequestFactory.within(factory) != null);
    }

    private static boolean isIntercepting(Object layer) {
        return layer.getClass().getName().equals("org.springframework.http.client.InterceptingClientHttpRequest");
    }
}
