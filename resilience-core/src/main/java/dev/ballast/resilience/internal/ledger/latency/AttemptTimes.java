package dev.ballast.resilience.internal.ledger.latency;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The durations of one dependency's attempts, in periods of 30 seconds. It takes about 20 KB from the first attempt on.
 * Only the attempt that opens a period takes a lock or allocates. One that is recorded just as its period closes may be
 * missing from the {@link #advice}, but reaches every sink.
 */
public final class AttemptTimes {

    private static final long PERIOD = 30 * Nanos.SECOND;

    private final AttemptSinks sinks = new AttemptSinks();
    private final AtomicLong busy = new AtomicLong();
    private volatile @Nullable Period latest;

    /** One sink for each owner. It first hears of the attempts from before there was any sink. */
    public void addSink(Object owner, AttemptSink sink) {
        sinks.add(owner, sink);
    }

    /**
     * For how long the dependency has been in use. This clock stands still while no answer is on its way, so that a burst
     * counts at its own rate, and not at the average of the silence around it. Read it when an attempt begins.
     */
    public long busy() {
        return busy.get();
    }

    /** @param drilled whether a drill has struck the attempt, or a call within it */
    public void record(@Nullable Failure failure, long began, long busyThen, long now, boolean drilled) {
        long nanos = Math.max(0, now - began);
        AttemptOutcome outcome = AttemptOutcome.of(failure);
        Period period = latest;
        if (period == null || period.overAt(now)) {
            period = periodAt(now, began);
        }
        long busyFor = nanos * period.tally.record(failure, outcome, nanos, drilled);
        // Of two threads that race here, the shorter attempt may win. The error is less than one attempt.
        if (busyFor > 0 && busyThen + busyFor > busy.get()) {
            busy.lazySet(busyThen + busyFor);
        }
        sinks.record(outcome, nanos);
    }

    public synchronized RecentLatency recent(long now) {
        if (latest == null) {
            return RecentLatency.NONE;
        }
        Period period = periodAt(now, now);
        Tally both = new Tally().add(period.tally);
        return RecentLatency.of(period.before == null ? both : both.add(period.before), now - period.recentSince);
    }

    public synchronized Advice advice(long now) {
        if (latest == null) {
            return Advice.Withheld.TOO_FEW_SAMPLES;
        }
        Period period = periodAt(now, now);
        return period.baseline.advice(period.tally, busy.get());
    }

    /** For tests: forgets every attempt. The sinks stay. */
    public synchronized void reset() {
        latest = null;
        busy.set(0);
    }

    private synchronized Period periodAt(long now, long firstBegan) {
        Period period = latest;
        if (period == null) {
            period = new Period(now, firstBegan, new Tally(), null, new Baseline());
        } else if (period.overAt(now)) {
            period.baseline.add(period.tally, busy.get());
            long passed = (now - period.start) / PERIOD;
            long start = period.start + passed * PERIOD;
            period = new Period(start, start - PERIOD, new Tally(), passed == 1 ? period.tally : null, period.baseline);
        }
        latest = period;
        return period;
    }

    /** @param before the attempts of the period just before, if it had any */
    private record Period(
            long start,
            long recentSince,
            Tally tally,
            @Nullable Tally before,
            Baseline baseline) {

        boolean overAt(long now) {
            return now - start >= PERIOD;
        }
    }
}
