package dev.ballast.resilience.internal.overload.limit;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.time.Clock;
import org.jspecify.annotations.Nullable;

/** An {@link AdaptiveLimit} on the calls to one dependency. */
public final class DependencyLimit implements ConcurrencyLimit {

    private final AdaptiveLimit limit;
    private final CallKind calls = new CallKind();
    private final int max;
    private final Clock clock;
    private int inFlight;

    public DependencyLimit(int max, Clock clock) {
        this.max = max;
        this.clock = clock;
        limit = new AdaptiveLimit(max);
    }

    public int max() {
        return max;
    }

    /** Calls that the limit has written off still hold their permits, so it makes room for them, up to the maximum. */
    @Override
    public synchronized int current() {
        int writtenOff = inFlight - limit.counted(clock.nanoTime());
        return (int) Math.min(max, (long) limit.current() + writtenOff);
    }

    @Override
    public synchronized Learner admitted() {
        Ticket ticket = limit.admit(calls, clock.nanoTime());
        inFlight++;
        return failure -> leave(ticket, endingOf(failure));
    }

    @Override
    public synchronized void refused() {
        limit.refused(calls, clock.nanoTime());
    }

    private synchronized void leave(Ticket ticket, Ending ending) {
        inFlight--;
        limit.leave(ticket, ending, clock.nanoTime());
    }

    /** How fast an error comes back says nothing about a queue. */
    private static Ending endingOf(@Nullable Failure failure) {
        if (failure == null) {
            return Ending.SERVED;
        }
        boolean timedOut = failure.evidence() == HealthEvidence.FAILURE
                && failure.verdict().has(Verdict.Trait.TIMEOUT);
        return timedOut ? Ending.TIMED_OUT : Ending.IGNORED;
    }
}
