package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.scope.Call;
import dev.ballast.resilience.internal.scope.Frame;
import java.net.URI;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens an {@link Exchange} for each request that is made within a protected call. */
public final class Outbound {

    private final boolean enabled;
    private final Supplier<Engine> engine;
    private final DeadlineHosts hosts;

    Outbound(boolean enabled, Supplier<Engine> engine, DeadlineHosts hosts) {
        this.enabled = enabled;
        this.engine = engine;
        this.hosts = hosts;
    }

    /** If not, clients are left as they are. */
    public boolean enabled() {
        return enabled;
    }

    /**
     * Null outside a protected call.
     *
     * @param own the application's request, if this one has come down its chain of interceptors
     */
    public @Nullable Exchange open(@Nullable Frame frame, @Nullable OutgoingRequest own, String method, URI uri) {
        return open(frame, own, method, uri, uri);
    }

    /** For a request to an instance of a service, which is told the deadline if either of them is listed. */
    public @Nullable Exchange open(
            @Nullable Frame frame, @Nullable OutgoingRequest own, String method, URI uri, URI service) {
        Call call = frame == null ? null : frame.call();
        if (frame == null || call == null) {
            return null;
        }
        boolean tellsDeadline = hosts.includes(uri) || hosts.includes(service);
        return new Exchange(frame, own, call.site().dependency(), engine().platform(), method, uri, tellsDeadline);
    }

    Engine engine() {
        return engine.get();
    }
}
