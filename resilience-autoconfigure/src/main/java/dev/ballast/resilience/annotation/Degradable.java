package dev.ballast.resilience.annotation;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.spring.internal.method.advice.AppliesPolicy;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Answers with a fallback when the call fails, and counts the response as degraded. The caller's own mistakes, such as
 * invalid input or denied access, are never replaced.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@AppliesPolicy("degradable")
public @interface Degradable {
    /**
     * The name of a method of the same bean, of any visibility, with the same parameters or none, and optionally a last
     * one for the failure. Among overloads, the closest match to the failure wins; with no match the failure propagates.
     * Unset: an empty {@code Optional}, {@code List}, {@code Set}, {@code Map}, {@code Mono} or {@code Flux}, a future
     * of one, or nothing for {@code void}.
     */
    String fallback() default "";

    /** What the degradation is called in meters, endpoints and {@code X-Degraded}. Unset: the dependency's name. */
    String reason() default "";

    /** In which way the answer is worse. */
    Dimension dimension() default Dimension.COMPLETENESS;

    /** Exceptions that propagate instead of being replaced. */
    Class<? extends Throwable>[] except() default {};

    /**
     * Whether whatever the fallback throws reaches the caller as itself. Otherwise an exception that the failure did not
     * cause is taken for a bug in the fallback, and the failure propagates. A method that translates is not optional.
     */
    boolean translates() default false;
}
