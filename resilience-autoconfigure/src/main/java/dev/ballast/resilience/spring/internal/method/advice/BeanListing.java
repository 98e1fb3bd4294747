package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.spring.internal.TypeHierarchy;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.PatternMatchUtils;

/**
 * One entry of a dependency's {@code beans}.
 *
 * @param methods a name that may have wildcards; null for all
 * @param written the key and the entry, for messages
 */
record BeanListing(
        String dependency, String bean, @Nullable String methods, String written, ListedPolicies properties) {

    /** Interfaces through which the container or the language manages an object. An open breaker must not stop those. */
    private static final Pattern CALLBACKS = Pattern.compile("java\\.lang\\.AutoCloseable|org\\.springframework\\.("
            + "core\\.Ordered|beans\\.factory\\.\\w+|context\\.\\w*(Lifecycle|Phased|Listener)|.*Aware)");

    /** Only its exact name selects a callback. */
    boolean selects(Class<?> owner, Method method) {
        return method.getName().equals(methods)
                || ((methods == null || PatternMatchUtils.simpleMatch(methods, method.getName()))
                        && !isCallback(owner, method));
    }

    Set<Policy> policiesOf(Method method) {
        Set<Policy> policies = new HashSet<>(
                properties.policiesOf(dependency, method.getName()).orElse(Set.of()));
        if (answersThroughCallback(method)) {
            policies.removeAll(List.of(RetryPolicy.RETRY, HedgePolicy.HEDGE));
        }
        return policies;
    }

    /** As a query that hands each row to a handler. A second attempt would hand over the first rows again. */
    private static boolean answersThroughCallback(Method method) {
        return method.getReturnType() == void.class
                && Stream.of(method.getParameterTypes()).anyMatch(BeanListing::receivesValues);
    }

    private static boolean receivesValues(Class<?> type) {
        List<Method> toImplement = Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .toList();
        return type.isInterface()
                && !toImplement.isEmpty()
                && toImplement.stream().allMatch(method -> method.getReturnType() == void.class);
    }

    private static boolean isCallback(Class<?> owner, Method method) {
        return TypeHierarchy.of(owner).stream()
                .anyMatch(type -> type.isInterface()
                        && CALLBACKS.matcher(type.getName()).matches()
                        && ClassUtils.hasMethod(type, method));
    }
}
