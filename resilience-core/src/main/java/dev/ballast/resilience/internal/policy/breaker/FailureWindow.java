package dev.ballast.resilience.internal.policy.breaker;

import dev.ballast.resilience.internal.failure.HealthEvidence;

/** The recent calls of a closed breaker, and whether they are bad enough to open it. A call counts from its end. */
interface FailureWindow {

    /** Judges the calls that it holds by other thresholds, from the next call on. The window itself must be the same. */
    void judgeBy(BreakerSettings settings);

    /** Returns whether the call is timed. */
    boolean begin(long now);

    /** Returns whether to open. */
    boolean ended(HealthEvidence evidence, long began, boolean timed);

    /** Returns whether to open: a success can be the call that completes the minimum. */
    boolean succeeded(long now);
}
