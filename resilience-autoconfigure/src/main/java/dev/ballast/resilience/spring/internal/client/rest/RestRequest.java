package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.spring.internal.client.policy.BlockingRequest;
import dev.ballast.resilience.spring.internal.client.policy.HostPipeline;
import dev.ballast.resilience.spring.internal.client.policy.ResponseHead;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpRequest;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;

/** A request of a {@code RestClient} or {@code RestTemplate} under the policies of its host. */
abstract class RestRequest extends BlockingRequest<ClientHttpResponse> {

    /**
     * The attribute of a request that passes interceptors. It holds its {@link HostPipeline}, or {@link #NONE}. Below the
     * interceptors the host may be that of an instance, so the choice is not made again there.
     */
    static final String POLICIES = HostPipeline.class.getName();

    static final Object NONE = "none";

    RestRequest(HostPipeline host, HttpMethod method) {
        super(host, method.name());
    }

    static void copy(HttpHeaders headers, Map<String, Object> attributes, HttpRequest to) {
        headers.forEach(to.getHeaders()::addAll);
        to.getAttributes().putAll(attributes);
    }

    @Override
    protected final ResponseHead headOf(ClientHttpResponse response) throws IOException {
        HttpHeaders headers = response.getHeaders();
        return new ResponseHead(response.getStatusCode().value(), headers::getFirst, headers::forEach);
    }

    @Override
    protected final InputStream bodyOf(ClientHttpResponse response) throws IOException {
        return response.getBody();
    }

    @Override
    protected final ClientHttpResponse withBody(ClientHttpResponse response, byte[] body) throws IOException {
        return withBody(response, new ByteArrayInputStream(body));
    }

    @Override
    protected final ClientHttpResponse withBody(ClientHttpResponse response, InputStream body) throws IOException {
        return new Copy(response.getStatusCode(), response.getStatusText(), response.getHeaders(), body);
    }

    private record Copy(HttpStatusCode getStatusCode, String getStatusText, HttpHeaders getHeaders, InputStream getBody)
            implements ClientHttpResponse {

        @Override
        public void close() {
            try {
                getBody.close();
            } catch (IOException ignored) {
                // Spring's own responses do the same.
            }
        }
    }
}
