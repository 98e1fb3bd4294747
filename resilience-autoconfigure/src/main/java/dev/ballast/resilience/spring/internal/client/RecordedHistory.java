package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.spring.internal.client.response.TransportFailures;
import java.io.IOException;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * The history of a blocking client whose requests are out of reach, as they are below Feign. A hook inside the client finds
 * the history on its thread and reports each request that it sends.
 */
public final class RecordedHistory implements SendHistory {

    private static final ThreadLocal<@Nullable RecordedHistory> CURRENT = new ThreadLocal<>();
    private static final int UNANSWERED = 0;

    private final boolean write;
    private final ResponseCloser closer = new ResponseCloser();
    private boolean abortable;
    private boolean sent;
    private int status = UNANSWERED;
    private boolean direct = true;

    /** A write is kept from being sent again when its first request may have taken effect. */
    public RecordedHistory(boolean write) {
        this.write = write;
    }

    /** Null unless this thread is inside {@link #record}. */
    public static @Nullable RecordedHistory current() {
        return CURRENT.get();
    }

    /** Runs the client, whose hooks then report here. */
    public <T> T record(IoSupplier<T> client) throws IOException {
        return client.getWith(CURRENT, this);
    }

    /**
     * The client has a connection and is about to send a request on it.
     *
     * @throws ProtocolException which no client retries, if this would repeat a write
     */
    public void sending() throws ProtocolException {
        if (sent && write && (status == UNANSWERED || status >= 500)) {
            throw new ProtocolException("The request may have taken effect, so the client must not send it again");
        }
        sent();
    }

    /** For a hook that learns of a request only afterwards. */
    public void sent() {
        direct &= !sent || (status >= 400 && status < 500);
        sent = true;
        status = UNANSWERED;
    }

    /** Tells how any thread can end the request that is being sent, and its response. */
    public void abortWith(Runnable action) {
        abortable = true;
        closer.closeWith(action);
    }

    public boolean abortable() {
        return abortable;
    }

    /** Runs what {@link #abortWith} was given. */
    public ResponseCloser closer() {
        return closer;
    }

    public void answered(int responseStatus) {
        status = responseStatus;
    }

    @Override
    public boolean unsent(Throwable failure) {
        return !sent && TransportFailures.noConnection(failure);
    }

    @Override
    public boolean direct() {
        return direct;
    }
}
