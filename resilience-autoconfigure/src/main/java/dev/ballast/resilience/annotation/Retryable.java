package dev.ballast.resilience.annotation;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.spring.internal.method.advice.AppliesPolicy;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Repeats a call that failed transiently, after a pause with full jitter, within the dependency's retry budget and the
 * caller's deadline. The last failure propagates as itself, with a suppressed note that says why retrying stopped.
 *
 * <p><strong>Ballast sees HTTP requests of instrumented clients and database commits. Any other effect, such as sending
 * a message, is repeated</strong> unless {@link #idempotency()} is {@link Idempotency#NONE}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@AppliesPolicy("retry")
public @interface Retryable {
    /** The most attempts, the first call included. Unset: 3. */
    int maxAttempts() default Unset.COUNT;

    /** The longest pause before the first retry; it grows for each further one. Unset: 100ms. */
    String baseDelay() default "";

    /** The longest that any pause grows to. Unset: 5s. */
    String maxDelay() default "";

    /** The factor by which the longest pause grows with each retry, 1 or more. Unset: 2. */
    double multiplier() default Unset.RATIO;

    /** The share of a pause that chance may take off, from 0 for exact pauses to 1 for full jitter. Unset: 1. */
    double jitter() default Unset.RATIO;

    /** Exceptions to retry in addition to the transient ones. */
    Class<? extends Throwable>[] on() default {};

    /**
     * Exceptions to retry, also as causes, instead of the transient ones. Nothing else is retried: no returned response,
     * and no attempt that met its time limit unless {@link dev.ballast.resilience.TimeLimitException} is listed. A call
     * that may have taken effect is still repeated only as {@link #idempotency()} allows.
     */
    Class<? extends Throwable>[] only() default {};

    /** Exceptions never to retry. They win over {@link #on()} and {@link #only()}. */
    Class<? extends Throwable>[] except() default {};

    /** When a call that may already have taken effect can be repeated. */
    Idempotency idempotency() default Idempotency.AUTO;
}
