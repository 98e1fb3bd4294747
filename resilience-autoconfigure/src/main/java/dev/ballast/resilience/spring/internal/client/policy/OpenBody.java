package dev.ballast.resilience.spring.internal.client.policy;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** The body of an {@link OpenResponse} of a blocking client: what was read ahead, and then the rest as it comes. */
final class OpenBody extends InputStream {

    private final ByteArrayInputStream start;
    private final InputStream rest;
    private final Closeable response;
    private final OpenResponse<?> open;
    private final byte[] one = new byte[1];

    OpenBody(byte[] start, InputStream rest, Closeable response, OpenResponse<?> open) {
        this.start = new ByteArrayInputStream(start);
        this.rest = rest;
        this.response = response;
        this.open = open;
    }

    @Override
    public int read() throws IOException {
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (start.available() > 0) {
            return start.read(buffer, offset, length);
        }
        open.awaited(true);
        try {
            int count = rest.read(buffer, offset, length);
            if (count < 0) {
                open.finished();
            }
            return count;
        } catch (IOException | RuntimeException e) {
            open.failed(e);
            throw e;
        } finally {
            open.awaited(false);
        }
    }

    @Override
    public int available() throws IOException {
        return start.available() > 0 ? start.available() : rest.available();
    }

    /** Closing a response drains it, so the limit holds until that is over. */
    @Override
    public void close() throws IOException {
        try {
            response.close();
        } finally {
            open.finished();
        }
    }
}
