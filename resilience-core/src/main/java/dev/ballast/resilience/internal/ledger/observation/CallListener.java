package dev.ballast.resilience.internal.ledger.observation;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.Degradation;

/**
 * Hears of everything but a healthy call, on the thread where it happens and in the caller's context. It is for
 * Ballast's own integrations, which must be quick; users' listeners go behind a queue.
 */
public interface CallListener {

    /** The attempt with this number, 2 or more, is about to start, after that failure and that pause. */
    default void retrying(CallSite site, int attempt, long pauseNanos, Failure failure) {}

    default void stopped(CallSite site, int attempts, StopReason reason) {}

    /** The listener may open a scope, such as an MDC entry, only if it also closes it. */
    default void degraded(Degradation degradation) {}

    /** The states are {@code closed}, {@code open} and {@code half-open}. Not told for keyed breakers. */
    default void breakerChanged(String dependency, String from, String to) {}
}
