package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.ledger.route.RouteCounts;
import dev.ballast.resilience.internal.scope.RequestScope;

/** Hears of changes in a {@link Ledger} on the thread that finds them, so it must be quick. */
public interface LedgerListener {
    default void started(Episode episode) {}

    default void ended(Episode episode) {}

    /** A dependency's failure has begun to fail responses. */
    default void startedFailing(Episode episode) {}

    default void endedFailing(Episode episode) {}

    /** Each one that is counted as failed, and each one of a marked drill that failed. */
    default void responseFailed(FailedResponse response) {}

    /** Each response of a marked drill, before {@link #responseFailed}. */
    default void markedResponse(RequestScope request, boolean failed) {}

    /** Before its first response is counted. A route may be told twice to a listener just being added. */
    default void routeAppeared(RouteCounts route) {}

    /** The first time this pair is used or expected. A pair may be told twice to a listener just being added. */
    default void appeared(DegradationReason reason, Dimension dimension) {}
}
