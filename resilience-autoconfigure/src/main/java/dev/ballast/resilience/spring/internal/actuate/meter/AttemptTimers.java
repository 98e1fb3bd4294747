package dev.ballast.resilience.spring.internal.actuate.meter;

import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.ledger.latency.AttemptOutcome;
import dev.ballast.resilience.internal.ledger.latency.AttemptSink;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The timers of one dependency's attempts in one registry. With a histogram each is some 70 series, so all but that of
 * successes wait for their first attempt.
 */
final class AttemptTimers implements AttemptSink {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptTimers.class);

    private final String dependency;
    private final MeterRegistry registry;
    private final AtomicReferenceArray<@Nullable Timer> timers =
            new AtomicReferenceArray<>(AttemptOutcome.values().length);
    private volatile boolean broken;

    AttemptTimers(String dependency, MeterRegistry registry) {
        this.dependency = dependency;
        this.registry = registry;
        try {
            register(AttemptOutcome.SUCCESS);
        } catch (RuntimeException refused) {
            giveUp(refused);
        }
    }

    @Override
    public void record(AttemptOutcome outcome, long nanos) {
        if (broken) {
            return;
        }
        try {
            Timer timer = timers.get(outcome.ordinal());
            (timer == null ? register(outcome) : timer).record(nanos, TimeUnit.NANOSECONDS);
        } catch (RuntimeException refused) {
            giveUp(refused);
        }
    }

    /** Threads that race here get the same timer from the registry. */
    private Timer register(AttemptOutcome outcome) {
        Timer timer = Timer.builder("resilience.attempts")
                .description("Attempts, without their waits for a permit")
                .tags("dependency", dependency, "outcome", outcome.tag())
                .register(registry);
        timers.set(outcome.ordinal(), timer);
        return timer;
    }

    /** A filter or a registry that throws must not fail the call. */
    private void giveUp(RuntimeException refused) {
        broken = true;
        LOG.warn("resilience.attempts is no longer recorded: dependency={}", OneLine.of(dependency), refused);
    }
}
