package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.spring.internal.method.adapter.MethodSignature;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotation;

/**
 * A method with at least one policy, from its annotations or else from properties.
 *
 * @param annotations the one in force for each policy
 * @param dependencies the {@code @Dependency} annotations that apply, the nearest first
 * @param direct whether a policy stands on the method or one that it overrides, rather than only on a type
 * @param listing the entry of {@code beans} that selects it, if it has no annotation
 */
record AnnotatedMethod(
        MethodSignature signature,
        Map<Policy, MergedAnnotation<?>> annotations,
        List<MergedAnnotation<Dependency>> dependencies,
        boolean direct,
        @Nullable BeanListing listing) {

    Set<Policy> policies() {
        return listing == null ? Collections.unmodifiableSet(annotations.keySet()) : listing.policiesOf(method());
    }

    Method method() {
        return signature.method();
    }

    /** Empty if the method lacks that policy. */
    String text(Policy policy, String attribute) {
        MergedAnnotation<?> annotation = annotations.get(policy);
        return annotation == null ? "" : annotation.getString(attribute);
    }

    /** The annotations that give a key expression. */
    Map<Policy, MergedAnnotation<?>> keyed() {
        Map<Policy, MergedAnnotation<?>> keyed = new LinkedHashMap<>(annotations);
        keyed.values()
                .removeIf(annotation ->
                        annotation.getValue("key", String.class).orElse("").isEmpty());
        return keyed;
    }
}
