package dev.ballast.resilience.internal.policy.breaker;

import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import java.util.BitSet;

/** The last so many calls, however old, as a ring with one bit for each. Only their rate of failures opens the breaker. */
final class CountWindow implements FailureWindow {

    private final int size;
    private int minimumCalls;
    private double failureRate;
    private final BitSet failed = new BitSet();
    private int next;
    private int calls;
    private int failures;
    /** Whether it is full of successes. One more then changes nothing, so a healthy dependency's calls take no lock. */
    private volatile boolean spotless;

    CountWindow(BreakerSettings settings) {
        size = settings.windowCalls();
        judgeBy(settings);
    }

    @Override
    public synchronized void judgeBy(BreakerSettings settings) {
        minimumCalls = Math.min(settings.minimumCalls(), size);
        failureRate = settings.failureRate();
    }

    @Override
    public boolean begin(long now) {
        return false;
    }

    @Override
    public boolean ended(HealthEvidence evidence, long began, boolean timed) {
        return switch (evidence) {
            case SUCCESS -> succeeded(began);
            case FAILURE -> add(true);
            case NONE -> false;
        };
    }

    @Override
    public boolean succeeded(long now) {
        return !spotless && add(false);
    }

    synchronized void addStatus(StatusSink status) {
        status.with("calls", calls).with("failures", failures);
    }

    private synchronized boolean add(boolean failure) {
        failures += (failure ? 1 : 0) - (failed.get(next) ? 1 : 0);
        failed.set(next, failure);
        next = (next + 1) % size;
        calls = Math.min(calls + 1, size);
        spotless = calls == size && failures == 0;
        return calls >= minimumCalls && (double) failures / calls >= failureRate;
    }
}
