package dev.ballast.resilience.cloud.internal.breaker;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * What the id of a breaker stands for.
 *
 * @param method the name under {@code methods} in properties
 * @param place names it in messages and in the endpoint
 * @param feignMethod the method of a Feign client that it serves, if it serves just one
 */
public record BreakerName(
        String dependency,
        String method,
        String place,
        @Nullable Method feignMethod) {

    /** Shared by all ids beyond the bound. */
    static final BreakerName OTHERS = of("other-breakers");

    static BreakerName of(String dependency) {
        return new BreakerName(dependency, "run", "breaker " + dependency, null);
    }
}
