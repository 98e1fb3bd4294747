package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.spring.internal.client.BodyLength;
import dev.ballast.resilience.spring.internal.client.ClientExchange;
import dev.ballast.resilience.spring.internal.client.RequestContent;
import dev.ballast.resilience.spring.internal.client.response.SpentBodyException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.StreamingHttpOutputMessage.Body;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.support.HttpRequestWrapper;

/** A request within a protected call. */
final class ProtectedRequest extends HttpRequestWrapper implements ClientHttpRequest, StreamingHttpOutputMessage {

    private static final long LARGEST_DIGESTED = 1024 * 1024;

    private final ClientHttpRequest delegate;
    private final ClientExchange exchange;
    private final RequestAborters aborters;
    private final RequestAborter aborter;
    private @Nullable Body body;
    private @Nullable InMemoryBody written;

    ProtectedRequest(
            ClientHttpRequest request, ClientExchange exchange, RequestAborters aborters, RequestAborter aborter) {
        super(aborter.requestToSend(request));
        this.delegate = (ClientHttpRequest) getRequest();
        this.exchange = exchange;
        this.aborters = aborters;
        this.aborter = aborter;
    }

    @Override
    public ClientHttpResponse execute() throws IOException {
        RequestContent content = content();
        CheckedUpload upload = upload();
        try {
            exchange.begin(getHeaders()::getFirst, getHeaders()::set, content);
        } catch (TimeLimitException | CancellationException e) {
            throw BlockingSteps.failure(e);
        }
        BlockingSteps steps = new BlockingSteps(exchange, aborter);
        aborter.prepare(exchange);
        exchange.onAbort(steps::abortAndInterrupt);
        try {
            return steps.run(() -> {
                ClientHttpResponse response = send(upload);
                HttpHeaders headers = response.getHeaders();
                exchange.answered(
                        response.getStatusCode().value(), headers::getFirst, headers::forEach, aborter.history());
                return new ProtectedResponse(response, exchange, aborter, steps);
            });
        } catch (IOException | RuntimeException e) {
            exchange.end();
            exchange.failed(e, aborter.unsent(e, upload != null && upload.withdraw()));
            aborters.failed(delegate, e);
            if (upload != null && !exchange.mustAbort()) {
                upload.rethrowSourceFailure();
            }
            throw e;
        }
    }

    private ClientHttpResponse send(@Nullable CheckedUpload upload) throws IOException {
        if (upload != null && delegate instanceof StreamingHttpOutputMessage streaming) {
            streaming.setBody(upload);
        } else if (upload != null) {
            upload.writeTo(delegate.getBody());
        }
        return delegate.execute();
    }

    private @Nullable CheckedUpload upload() throws SpentBodyException {
        if (getMethod().equals(HttpMethod.GET) && body == null) {
            return null;
        }
        AtomicLong uploaded = exchange.uploadProgress();
        // An interceptor buffers the body above this point, and of a spent stream it passes on nothing.
        if (body == null && uploaded.get() != 0) {
            throw new SpentBodyException();
        }
        return body == null ? null : new CheckedUpload(body, uploaded, contentType(), aborter);
    }

    /** Only a body that can be written again is copied to memory to be examined, and only once. */
    private RequestContent content() throws IOException {
        long length = getHeaders().getContentLength();
        if (body == null) {
            return RequestContent.EMPTY;
        }
        if (!exchange.needsContent(contentType(), length)) {
            return RequestContent.UNKNOWN;
        }
        if (written == null
                && body.repeatable()
                && !new BodyLength(contentType()).multipart()
                && length <= LARGEST_DIGESTED) {
            written = new InMemoryBody();
            body.writeTo(written);
            body = written;
        }
        return written == null ? RequestContent.UNKNOWN : RequestContent.of(written.toByteArray(), contentType());
    }

    private @Nullable String contentType() {
        return getHeaders().getFirst(HttpHeaders.CONTENT_TYPE);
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
}
