package dev.ballast.resilience.cloud.internal.breaker;

/** The ways to run a breaker. Each has a pipeline of its own, and they share the dependency's state and one row in the endpoint. */
public enum BreakerUse {
    /** Its time limit is isolated unless a setting says otherwise: Spring Cloud's callers count on getting their thread back. */
    BLOCKING,
    REACTIVE,
    /** It is never hedged, since the attempts would share one exchange. */
    ROUTE
}
