package dev.ballast.resilience.annotation;

import dev.ballast.resilience.spring.internal.method.advice.AppliesPolicy;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Stops calling a dependency that keeps failing, and probes it later. While the breaker is open, calls end in a
 * {@link dev.ballast.resilience.CallRejectedException}. All methods of the dependency share it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@AppliesPolicy("breaker")
public @interface CircuitBreaker {
    /** The share of failed calls at which it opens, above 0 and at most 1. Unset: 0.5. */
    double failureRate() default Unset.RATIO;

    /** The fewest calls in the window from which a rate is taken. Unset: 20. */
    int minimumCalls() default Unset.COUNT;

    /** How far back calls count. Unset: 30s. */
    String window() default "";

    /**
     * Makes the window the last so many calls, however old, instead of a time. It caps {@link #minimumCalls()}, and
     * cannot stand beside {@link #window()}.
     */
    int windowCalls() default Unset.COUNT;

    /** How long it stays open, before up to 20% of jitter. Unset: 10s. */
    String openFor() default "";

    /** How many trial calls must pass for it to close. Unset: 3. */
    int probes() default Unset.COUNT;

    /** A success that takes this long or longer counts as a failure. Unset: off. */
    String slowCall() default "";

    /** A SpEL expression over the arguments, such as {@code #host}: each value has a breaker of its own. */
    String key() default "";
}
