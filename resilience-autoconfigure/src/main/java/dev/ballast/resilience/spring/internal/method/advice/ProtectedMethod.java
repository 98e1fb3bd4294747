package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.spring.internal.method.adapter.MethodSignature;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.core.ResolvableType;

/**
 * A method that has a pipeline.
 *
 * @param type the bean's class, or the annotated interface of a bean that is only a proxy
 * @param staleKey the expression that replaces the arguments as the key of a stale value; empty if there is none
 * @param fallback the name of its fallback method; empty if there is none
 * @param direct whether a policy stands on the method or one that it overrides, rather than only on a type
 * @param listed whether its policies come from properties
 */
public record ProtectedMethod(
        String bean,
        Class<?> type,
        Method method,
        Pipeline<?> pipeline,
        String staleKey,
        String fallback,
        boolean direct,
        boolean listed) {

    public MethodSignature signature() {
        return new MethodSignature(method, type);
    }

    /** Whether it is annotated with the policy, which a property may have switched off. */
    public boolean declares(Policy policy) {
        return pipeline.resolved().declaration().policies().contains(policy);
    }

    /** The type of a parameter that keeps every call from being repeated, such as a stream. */
    public Optional<Class<?>> singleUseParameter() {
        return IntStream.range(0, signature().parameterCount())
                .<Class<?>>mapToObj(i -> SingleUseValues.within(ResolvableType.forMethodParameter(method, i, type)))
                .filter(Objects::nonNull)
                .findFirst();
    }

    public String dependency() {
        return pipeline.dependency().name();
    }

    public boolean has(Policy policy) {
        return pipeline.policies().contains(policy);
    }

    public Finding finding(String code, String problem, String fix) {
        return new Finding(code, dependency(), pipeline.place(), problem, fix);
    }
}
