package dev.ballast.resilience.spring.internal.client.policy;

import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The request of a client that blocks, and whose responses have an {@link InputStream}. */
public abstract class BlockingRequest<R extends Closeable> extends PolicyRequest<R> {

    private static final int FIRST_BUFFER = 1024;

    protected BlockingRequest(HostPipeline host, String method) {
        super(host, method);
    }

    /** Sends the request, on a thread that works for the attempt. */
    protected abstract R send(int attempt) throws IOException;

    protected abstract ResponseHead headOf(R response) throws IOException;

    protected abstract InputStream bodyOf(R response) throws IOException;

    /** A copy that has this body, and needs the original no more. */
    protected abstract R withBody(R response, byte[] body) throws IOException;

    /** A copy that has this body, and closes it when it is closed. */
    protected abstract R withBody(R response, InputStream body) throws IOException;

    /** Runs the call. Ballast's own exceptions come out as the cause of an I/O failure, which callers already handle. */
    public final R execute() throws IOException {
        try {
            return responseIn(Objects.requireNonNull(host.pipeline().call(this)));
        } catch (Error error) {
            throw error;
        } catch (Throwable thrown) {
            R response = responseBehind(thrown);
            if (response != null) {
                return response;
            }
            Throwable failure = exceptionBehind(thrown);
            if (failure instanceof RuntimeException unchecked
                    && !(failure instanceof ResilienceException || failure instanceof UncheckedIOException)) {
                throw unchecked;
            }
            throw asIoFailure(failure);
        }
    }

    @Override
    protected final Object attempt(CancellationScope scope, int number) throws IOException {
        R response = null;
        Received<R> received = null;
        Scope before = Scope.swap(scope);
        try {
            response = send(number);
            received = receive(response, scope, number);
            return received;
        } finally {
            Scope.swap(before);
            if (received == null) {
                closeQuietly(response);
                scope.finish();
            }
        }
    }

    private Received<R> receive(R response, CancellationScope scope, int number) throws IOException {
        ResponseHead head = headOf(response);
        BodyKind kind = kindOf(head, scope);
        InputStream body;
        byte[] start = new byte[0];
        try {
            body = bodyOf(response);
            if (body instanceof ByteArrayInputStream) {
                // An interceptor has buffered it, perhaps so that it can be read twice.
                closeQuietly(response);
                return whole(head, response, scope, number);
            }
            if (kind == BodyKind.READ_AHEAD) {
                start = readAhead(body, bodiless(head) ? 0 : head.contentLength(), mostReadAhead(head));
            }
        } catch (IOException broken) {
            if (!head.error()) {
                throw broken;
            }
            // The status says more than the failure does.
            R copy = withBody(response, new BrokenBody(broken));
            closeQuietly(response);
            return whole(head, copy, scope, number);
        }
        if (kind == BodyKind.READ_AHEAD && start.length <= mostReadAhead(head)) {
            R copy = withBody(response, start);
            closeQuietly(response);
            return whole(head, copy, scope, number);
        }
        OpenResponse<R> open = open(head, scope, kind);
        InputStream rest = new OpenBody(start, body, response, open);
        return open.with(withBody(response, rest), () -> closeQuietly(response));
    }

    /** All of it, or one byte more than is read ahead. */
    private static byte[] readAhead(InputStream body, long expected, int bound) throws IOException {
        int most = bound + 1;
        byte[] bytes = new byte[expected < 0 ? FIRST_BUFFER : (int) Math.min(expected, most - 1) + 1];
        int count = 0;
        while (count < most) {
            if (count == bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.min(most, Math.max(FIRST_BUFFER, 2 * count)));
            }
            int read = body.read(bytes, count, bytes.length - count);
            if (read < 0) {
                break;
            }
            count += read;
        }
        return Arrays.copyOf(bytes, count);
    }

    private static IOException asIoFailure(Throwable failure) {
        Throwable plain = failure instanceof UncheckedIOException ? failure.getCause() : failure;
        return plain instanceof IOException checked ? checked : new RequestFailedException(failure);
    }

    private static void closeQuietly(@Nullable Closeable response) {
        try {
            if (response != null) {
                response.close();
            }
        } catch (IOException | RuntimeException ignored) {
            // Nothing more is wanted from it.
        }
    }

    /** It has no stack trace, since a rejection has to be cheap. The client wraps it in one that has. */
    private static final class RequestFailedException extends IOException {
        private static final long serialVersionUID = 1;

        RequestFailedException(Throwable cause) {
            super(cause.getMessage(), cause);
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    private static final class BrokenBody extends InputStream {
        private final IOException failure;

        BrokenBody(IOException failure) {
            this.failure = failure;
        }

        @Override
        public int read() throws IOException {
            throw failure;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            throw failure;
        }
    }
}
