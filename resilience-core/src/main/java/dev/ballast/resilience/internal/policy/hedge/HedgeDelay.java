package dev.ballast.resilience.internal.policy.hedge;

import dev.ballast.resilience.internal.ledger.observation.RecentLatencies;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** How long a method waits before a hedge: as long as it is told to, or else its p95. */
final class HedgeDelay {

    private static final int SAMPLES_PER_ESTIMATE = 32;
    private static final double PERCENTILE = 0.95;

    private final Clock clock;
    private final @Nullable RecentLatencies latencies;
    private volatile long nanos;

    HedgeDelay(MethodContext method) {
        clock = method.clock;
        nanos = method.settings.nanos(HedgePolicy.HEDGE_AFTER);
        latencies = nanos == Nanos.FOREVER
                ? method.memory.keep(HedgeStage.class, RecentLatencies.class, RecentLatencies::new)
                : null;
        if (latencies != null && latencies.count() >= SAMPLES_PER_ESTIMATE) {
            nanos = latencies.percentile(PERCENTILE) + 1;
        }
    }

    /** {@link Nanos#FOREVER} until enough calls have been seen. */
    long nanos() {
        return nanos;
    }

    /** Records the time to the first answer. Hedging shortens only times above the delay, so it does not move the delay. */
    void answered(long began) {
        if (latencies != null && latencies.record(clock.nanoTime() - began) % SAMPLES_PER_ESTIMATE == 0) {
            nanos = latencies.percentile(PERCENTILE) + 1;
        }
    }
}
