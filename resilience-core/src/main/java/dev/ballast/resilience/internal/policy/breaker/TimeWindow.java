package dev.ballast.resilience.internal.policy.breaker;

import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.pipeline.gate.CallTimes;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.SlidingCount;

/** The calls that ended within a span of time. */
final class TimeWindow implements FailureWindow {

    private final Clock clock;
    private final CallTimes times;
    private final SlidingCount successes;
    private final SlidingCount failures;
    private volatile boolean awaitsMinimum;
    private volatile boolean streakBroken;
    /** How far the window's time is behind the clock. */
    private volatile long paused;

    private BreakerSettings settings;
    private long streak;
    private long streakBegan;
    private long latestFailure;

    TimeWindow(BreakerSettings settings, Clock clock, long now, long successTakes) {
        this.settings = settings;
        this.clock = clock;
        times = new CallTimes(now, successTakes);
        successes = new SlidingCount(settings.window(), now);
        failures = new SlidingCount(settings.window(), now);
        latestFailure = now;
    }

    @Override
    public synchronized void judgeBy(BreakerSettings next) {
        settings = next;
    }

    @Override
    public boolean begin(long now) {
        return times.begin(now);
    }

    @Override
    public boolean ended(HealthEvidence evidence, long began, boolean timed) {
        if (evidence == HealthEvidence.FAILURE) {
            return failed(began, timed);
        }
        long end = began;
        if (timed) {
            end = clock.nanoTime();
            times.ended(evidence, began, end);
        }
        return evidence == HealthEvidence.SUCCESS && succeeded(end);
    }

    @Override
    public boolean succeeded(long now) {
        successes.increment(now - paused);
        if (!streakBroken) {
            streakBroken = true;
        }
        // Otherwise a success only lowers the rate, and summing the counts on every call would make threads contend.
        return awaitsMinimum && judge(now);
    }

    private synchronized boolean failed(long began, boolean timed) {
        long now = clock.nanoTime();
        pauseForSlowFailure(began, now);
        if (timed) {
            times.ended(HealthEvidence.FAILURE, began, now);
        }
        latestFailure = now;
        failures.increment(now - paused);
        // Set before the counts are read, so that a success which they miss sees it, and checks the rate itself.
        awaitsMinimum = true;
        if (streakBroken || streak == 0) {
            streakBroken = false;
            streak = 0;
            streakBegan = now;
        }
        streak++;
        boolean longStreak = streak >= Math.max(settings.minimumCalls(), times.successesDue());
        return (longStreak && now - streakBegan >= Nanos.SECOND) || judge(now);
    }

    /**
     * A few callers that each wait for a long timeout would never get the minimum into the window. So until they have,
     * the time in which nothing happened but that wait does not age it.
     */
    private synchronized void pauseForSlowFailure(long began, long now) {
        if (awaitsMinimum && now - began >= settings.window() / settings.minimumCalls()) {
            long sinceLatestEnd = Math.min(now - times.latestEnd(), now - latestFailure);
            paused = paused + Math.max(0, Math.min(now - began, sinceLatestEnd));
        }
    }

    private synchronized boolean judge(long now) {
        long failed = failures.sum(now - paused);
        long succeeded = successes.sum(now - paused);
        awaitsMinimum = failed > 0 && failed + succeeded < settings.minimumCalls();
        return failed + succeeded >= settings.minimumCalls()
                && (double) failed / (failed + Math.max(succeeded, times.successesDue())) >= settings.failureRate();
    }
}
