package dev.ballast.resilience.spring.internal.client.rest;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.springframework.http.StreamingHttpOutputMessage;

/** The body of a request, once it has been written to memory. */
final class InMemoryBody extends ByteArrayOutputStream implements StreamingHttpOutputMessage.Body {

    /** The inherited method would wait for the network under a monitor, which pins a virtual thread. */
    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Nothing is written to it once it is being sent.
    public void writeTo(OutputStream out) throws IOException {
        out.write(buf, 0, count);
    }

    @Override
    public boolean repeatable() {
        return true;
    }
}
