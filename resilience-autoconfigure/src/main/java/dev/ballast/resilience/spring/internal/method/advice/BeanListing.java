package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.spring.internal.TypeHierarchy;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.regex.Pattern;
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
        return properties.policiesOf(dependency, method.getName()).orElse(Set.of());
    }

    private static boolean isCallback(Class<?> owner, Method method) {
        return TypeHierarchy.of(owner).stream()
                .anyMatch(type -> type.isInterface()
                        && CALLBACKS.matcher(type.getName()).matches()
                        && ClassUtils.hasMethod(type, method));
    }
}
