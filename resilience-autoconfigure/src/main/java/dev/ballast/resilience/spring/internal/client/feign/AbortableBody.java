package dev.ballast.resilience.spring.internal.client.feign;

import dev.ballast.resilience.spring.internal.client.ClientExchange;
import dev.ballast.resilience.spring.internal.client.RecordedHistory;
import dev.ballast.resilience.spring.internal.client.ResponseCloser;
import feign.Request;
import feign.Response;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The body of a response to Feign that ends with an exception when it is aborted, is too short, or outlasts its limit. */
final class AbortableBody extends FilterInputStream {

    private final ClientExchange exchange;
    private final ResponseCloser closer;
    private long missing;

    private AbortableBody(InputStream body, long length, ClientExchange exchange, ResponseCloser closer) {
        super(body);
        this.missing = length;
        this.exchange = exchange;
        this.closer = closer;
    }

    /** If the client has shown no better way to abort the exchange, its stream is closed from another thread. */
    static Response around(Response response, Request request, ClientExchange exchange, RecordedHistory history)
            throws IOException {
        Response.Body body = response.body();
        if (body == null || body.isRepeatable()) {
            return response;
        }
        InputStream stream = body.asInputStream();
        if (!history.abortable()) {
            history.abortWith(() -> closeQuietly(stream));
        }
        boolean sized = request.httpMethod() != Request.HttpMethod.HEAD
                && response.status() != 204
                && response.status() != 304
                && !response.headers().containsKey("Content-Encoding");
        long length = sized ? Objects.requireNonNullElse(body.length(), 0) : 0;
        return response.toBuilder()
                .body(new AbortableBody(stream, length, exchange, history.closer()), body.length())
                .build();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        failIfAborted(null);
        int count;
        try {
            count = in.read(buffer, offset, length);
        } catch (IOException | RuntimeException e) {
            failIfAborted(e);
            throw e;
        }
        missing -= Math.max(0, count);
        if (count < 0 && (closer.closed() || missing > 0)) {
            // An aborted body may look complete, and HttpURLConnection reports one that is too short as its end.
            failIfAborted(null);
            throw new IOException("The connection closed before the end of the body");
        }
        return count;
    }

    private void failIfAborted(@Nullable Exception seen) throws IOException {
        if (closer.closed() || exchange.mustAbort()) {
            RuntimeException reason = exchange.abortReason(seen);
            // Before the reader closes the stream, which may read it to its end.
            closer.close();
            throw new IOException(reason.getMessage(), reason);
        }
    }

    private static void closeQuietly(InputStream stream) {
        try {
            stream.close();
        } catch (IOException | RuntimeException ignored) {
            // It is being torn down from two sides, and the reader is told why.
        }
    }
}
