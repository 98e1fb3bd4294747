package dev.ballast.resilience.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the thing that can fail. Methods with the same name share one retry budget, breaker, bulkhead, throttle and rate
 * limit, but each passes only through the policies it is annotated with. By itself it applies no policy.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Dependency {
    /** The name in properties, meters and endpoints. Unset: the type's {@code @Dependency}, or else the bean's name. */
    String value() default "";

    /** Exceptions that are answers rather than failures: they propagate untouched and count against nothing. */
    Class<? extends Throwable>[] ignore() default {};

    /**
     * The name of a {@link dev.ballast.resilience.FailureClassifier} bean that is asked before the others, and is offered
     * {@code null} results too. A bean that is named serves only the dependencies that name it.
     */
    String classifier() default "";
}
