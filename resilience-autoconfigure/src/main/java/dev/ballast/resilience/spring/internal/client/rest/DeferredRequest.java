package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.IoSupplier;
import dev.ballast.resilience.spring.internal.client.policy.HostPipeline;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.StreamingHttpOutputMessage.Body;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpResponse;

/**
 * A request that may have policies, of a client without interceptors. It keeps what it is given, and has the factory
 * make a request for each attempt. A streamed body stays streamed.
 */
final class DeferredRequest implements ClientHttpRequest, StreamingHttpOutputMessage {

    private final URI uri;
    private final HttpMethod method;
    private final HostPolicies policies;
    private final IoSupplier<ClientHttpRequest> factory;
    private final HttpHeaders headers = new HttpHeaders();
    private final Map<String, Object> attributes = new LinkedHashMap<>();
    private @Nullable Body body;
    private @Nullable InMemoryBody written;
    private volatile boolean bodyBegun;

    DeferredRequest(URI uri, HttpMethod method, HostPolicies policies, IoSupplier<ClientHttpRequest> factory) {
        this.uri = uri;
        this.method = method;
        this.policies = policies;
        this.factory = factory;
    }

    @Override
    public ClientHttpResponse execute() throws IOException {
        boolean decided = attributes.containsKey(RestRequest.POLICIES) || !policies.applyIn(Scope.current());
        HostPipeline host = decided ? null : policies.of(uri);
        return host == null ? sendOnce() : new Attempts(host).execute();
    }

    private ClientHttpResponse sendOnce() throws IOException {
        ClientHttpRequest request = factory.get();
        RestRequest.copy(headers, attributes, request);
        Body source = body;
        if (source != null && request instanceof StreamingHttpOutputMessage streaming) {
            streaming.setBody(source.repeatable() ? source : out -> writeOnce(source, out));
        } else if (source != null) {
            writeOnce(source, request.getBody());
        }
        return request.execute();
    }

    private void writeOnce(Body source, OutputStream out) throws IOException {
        bodyBegun = true;
        source.writeTo(out);
    }

    @Override
    public void setBody(Body streamed) {
        body = streamed;
    }

    @Override
    public OutputStream getBody() {
        if (written == null) {
            written = new InMemoryBody();
            body = written;
        }
        return written;
    }

    @Override
    public HttpMethod getMethod() {
        return method;
    }

    @Override
    public URI getURI() {
        return uri;
    }

    @Override
    public HttpHeaders getHeaders() {
        return headers;
    }

    @Override
    public Map<String, Object> getAttributes() {
        return attributes;
    }

    private final class Attempts extends RestRequest {

        Attempts(HostPipeline host) {
            super(host, method);
        }

        @Override
        protected ClientHttpResponse send(int attempt) throws IOException {
            return sendOnce();
        }

        @Override
        protected boolean repeatable() {
            return mayOverlap() || !bodyBegun;
        }

        @Override
        protected boolean mayOverlap() {
            return body == null || body.repeatable();
        }
    }
}
