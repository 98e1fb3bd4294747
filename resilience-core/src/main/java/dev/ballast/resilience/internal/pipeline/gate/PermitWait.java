package dev.ballast.resilience.internal.pipeline.gate;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.time.Platform;
import java.util.concurrent.CompletableFuture;

/** Ask again later: the driver waits for the signal, at most {@link #nanos()}, and then calls {@link #finish()}. */
public abstract non-sealed class PermitWait extends Admission {

    private final CompletableFuture<Boolean> signal = new CompletableFuture<>();
    private final long nanos;

    protected PermitWait(long nanos) {
        this.nanos = nanos;
    }

    public final long nanos() {
        return nanos;
    }

    /** The gate completes it, outside any lock, to end the wait early. */
    public final CompletableFuture<Boolean> signal() {
        return signal;
    }

    /** Waits with no caller and no thread, and then finishes. The result never comes on the timer's thread. */
    public final CompletableFuture<Admission> inBackground(Platform platform) {
        CompletableFuture<Boolean> over = signal.copy();
        Registration timer = platform.scheduler().scheduleUpkeep(nanos, () -> over.complete(false));
        return over.handleAsync(
                (signalled, error) -> {
                    timer.close();
                    return finish();
                },
                platform.continuations());
    }

    /** A permit or a refusal. Called exactly once, also when the caller gives up; a permit then gets no evidence. */
    public abstract Admission finish();
}
