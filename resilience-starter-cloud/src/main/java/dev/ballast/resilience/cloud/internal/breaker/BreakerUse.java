package dev.ballast.resilience.cloud.internal.breaker;

/** The ways to run a breaker. Each has a pipeline of its own, and they share the dependency's state and one row in the endpoint. */
public enum BreakerUse {
    /**
     * Unless a setting says otherwise, its time limit is isolated outside transactions: Spring Cloud's callers count on
     * getting their thread back.
     */
    BLOCKING,
    REACTIVE,
    /** It is never hedged, since the attempts would share one exchange. */
    ROUTE
}
