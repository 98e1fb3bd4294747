package dev.ballast.resilience;

import dev.ballast.resilience.internal.OneLine;
import java.time.Duration;

/** Ballast did not let a call through. It has no stack trace, since a rejection has to be cheap. */
public final class CallRejectedException extends ResilienceException {

    private static final long serialVersionUID = 1;

    /** Why the call was rejected. */
    private final String reason;

    /** The advised wait. */
    private final Duration retryAfter;

    /**
     * Creates a rejection.
     *
     * @param dependency the dependency's name
     * @param reason see {@link #reason()}
     * @param retryAfter see {@link #retryAfter()}
     */
    public CallRejectedException(String dependency, String reason, Duration retryAfter) {
        super(dependency, null, null, false);
        this.reason = reason;
        this.retryAfter = retryAfter;
    }

    /**
     * {@return why: {@code breaker-open}, {@code bulkhead-full}, {@code throttled}, {@code rate-limited},
     * {@code pool-full}, {@code shed}, {@code blocked}, {@code drill} or {@code interrupted}}
     */
    public String reason() {
        return reason;
    }

    /** {@return how long to wait before another call has a chance; zero when Ballast cannot tell} */
    public Duration retryAfter() {
        return retryAfter;
    }

    @Override
    public String getMessage() {
        return OneLine.of("Call to '" + dependency() + "' rejected: " + reason);
    }
}
