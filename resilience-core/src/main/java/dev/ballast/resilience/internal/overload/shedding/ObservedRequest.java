package dev.ballast.resilience.internal.overload.shedding;

import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.time.Platform;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * A request that runs at once, whatever an observing shedder has answered. If it would have been refused, it holds no
 * slot. If it would have waited, it holds its slot that much later, for as long as it really took.
 */
public final class ObservedRequest {

    private final Platform platform;
    private final CompletableFuture<Admission> admission;
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile long waited;

    public ObservedRequest(Admission answer, Platform platform) {
        this.platform = platform;
        long arrived = platform.clock().nanoTime();
        admission = answer instanceof PermitWait wait
                ? wait.inBackground(platform).whenComplete((decided, error) -> {
                    waited = platform.clock().nanoTime() - arrived;
                })
                : CompletableFuture.completedFuture(answer);
    }

    public void leftThread() {
        later(RequestPermit::leftThread);
    }

    /** Only the first end counts. */
    public void end(Consumer<RequestPermit> ending) {
        if (ended.compareAndSet(false, true)) {
            later(ending);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Ending a permit cannot fail.
    private void later(Consumer<RequestPermit> action) {
        long at = platform.clock().nanoTime();
        admission.thenAccept(decided -> {
            if (!(decided instanceof RequestPermit permit)) {
                return;
            }
            long left = at + waited - platform.clock().nanoTime();
            if (left <= 0) {
                action.accept(permit);
            } else {
                platform.upkeepAfter(left, () -> action.accept(permit));
            }
        });
    }
}
