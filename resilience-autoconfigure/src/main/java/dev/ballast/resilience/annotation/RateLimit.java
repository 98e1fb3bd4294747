package dev.ballast.resilience.annotation;

import dev.ballast.resilience.spring.internal.method.advice.AppliesPolicy;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Keeps this instance's calls to a dependency within a rate. Further calls end in a
 * {@link dev.ballast.resilience.CallRejectedException}. All methods of the dependency share it. With the property
 * {@code rate-limit.store=redis}, all instances do too.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@AppliesPolicy("rate-limit")
public @interface RateLimit {
    /** The calls allowed in each period. Required, here or in properties. */
    int permits() default Unset.COUNT;

    /** The period. Unset: 1s. */
    String per() default "";

    /** How long a call waits for its turn. Unset: not at all. */
    String maxWait() default "";

    /** A SpEL expression over the arguments, such as {@code #tenant}: each value has a rate of its own. */
    String key() default "";
}
