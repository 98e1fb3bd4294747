package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.spring.internal.client.PrivateFields;
import dev.ballast.resilience.spring.internal.client.policy.HostPipeline;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;

/** A request that has reached the first interceptor. Each attempt passes all of them, and so the load balancer. */
final class InterceptedRequest extends RestRequest {

    private final HttpRequest request;
    private final byte[] body;
    private final ClientHttpRequestExecution execution;

    // As they were before any interceptor changed them.
    private final HttpHeaders headers = new HttpHeaders();
    private final Map<String, Object> attributes;

    /** The request is Spring's own, as {@link RequestInspector} has made sure. */
    InterceptedRequest(HostPipeline host, HttpRequest request, byte[] body, ClientHttpRequestExecution execution) {
        super(host, request.getMethod());
        this.request = request;
        this.body = body;
        this.execution = execution;
        request.getHeaders().forEach(headers::addAll);
        attributes = new HashMap<>(request.getAttributes());
    }

    /** On Spring 6 an execution passes each interceptor only once, so a further attempt needs a new request. */
    @Override
    protected ClientHttpResponse send(int attempt) throws IOException {
        if (attempt == 1) {
            return InterceptorScope.enterInCall(request, body, execution);
        }
        ClientHttpRequestFactory factory = Objects.requireNonNull(factoryOf(request));
        List<?> interceptors = Objects.requireNonNull(PrivateFields.read(request, "interceptors", List.class));
        ClientHttpRequest again = TemplateInterceptingFactory.intercepting(factory, interceptors, request)
                .createRequest(request.getURI(), request.getMethod());
        copy(headers, attributes, again);
        again.getBody().write(body);
        return again.execute();
    }

    @Override
    protected boolean repeatable() {
        return factoryOf(request) != null;
    }

    @Override
    protected boolean mayOverlap() {
        return true;
    }

    /** The factory below the interceptors. */
    static @Nullable ClientHttpRequestFactory factoryOf(Object intercepting) {
        return PrivateFields.read(intercepting, "requestFactory", ClientHttpRequestFactory.class);
    }
}
