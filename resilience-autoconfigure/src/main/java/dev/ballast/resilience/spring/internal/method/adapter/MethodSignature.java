package dev.ballast.resilience.spring.internal.method.adapter;

import dev.ballast.resilience.annotation.Restartable;
import dev.ballast.resilience.internal.engine.DeferredResultWatch;
import dev.ballast.resilience.spring.internal.TypeHierarchy;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;

/**
 * A method as its caller writes it: a suspending function has no continuation here, and returns its value.
 *
 * @param owner the class or interface of the bean, against which type variables resolve
 */
public record MethodSignature(Method method, Class<?> owner) {

    /** Return types whose work Spring MVC does after the method has returned. */
    private static final Set<String> DEFERRED_BY_MVC = Set.of(
            "java.util.concurrent.Callable",
            "org.springframework.web.context.request.async.DeferredResult",
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
            "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody");

    private static final int MAX_NESTING = 8;
    private static final Set<String> NO_VALUE = Set.of("void", "java.lang.Void", "kotlin.Unit");
    private static final Set<String> LATER =
            Set.of("java.util.concurrent.CompletionStage", "reactor.core.publisher.Mono");

    public boolean suspends() {
        return KotlinDetector.isSuspendingFunction(method);
    }

    /** Whether its work is done when it returns. */
    public boolean blocks() {
        Class<?> type = result().toClass();
        return !suspends()
                && !DeferredResultWatch.isDeferred(type)
                && !TypeHierarchy.hasName(type, DEFERRED_BY_MVC::contains);
    }

    /** Whether the stream that it returns may start again after it has emitted an item. */
    public boolean restartable() {
        return AnnotatedElementUtils.hasAnnotation(method, Restartable.class);
    }

    public int parameterCount() {
        return method.getParameterCount() - (suspends() ? 1 : 0);
    }

    public List<Type> parameters() {
        return List.of(method.getGenericParameterTypes()).subList(0, parameterCount());
    }

    /** As declared, type variables and all. */
    public Type declaredResult() {
        if (suspends()
                && method.getGenericParameterTypes()[parameterCount()] instanceof ParameterizedType continuation) {
            Type value = continuation.getActualTypeArguments()[0];
            return value instanceof WildcardType bounded && bounded.getLowerBounds().length > 0
                    ? bounded.getLowerBounds()[0]
                    : value;
        }
        return method.getGenericReturnType();
    }

    public ResolvableType result() {
        return suspends()
                ? ResolvableType.forType(
                        declaredResult(), ResolvableType.forClass(owner).as(method.getDeclaringClass()))
                : ResolvableType.forMethodReturnType(method, owner);
    }

    /** False if it returns nothing, or a future or a {@code Mono} of nothing. */
    public boolean givesValue() {
        ResolvableType result = result();
        ResolvableType value = TypeHierarchy.hasName(result.toClass(), LATER::contains) ? result.getGeneric(0) : result;
        return !NO_VALUE.contains(value.toClass().getName());
    }

    /** Such as {@code com.acme.Reviews.of(String)}. */
    public String place() {
        return place(owner, method, parameterCount());
    }

    /** The same, with all the parameters of the compiled method, even a continuation. */
    public static String placeOf(Class<?> owner, Method method) {
        return place(owner, method, method.getParameterCount());
    }

    private static String place(Class<?> owner, Method method, int parameters) {
        return Stream.of(method.getParameterTypes())
                .limit(parameters)
                .map(Class::getSimpleName)
                .collect(Collectors.joining(", ", owner.getName() + "." + method.getName() + "(", ")"));
    }

    /** The type without variables or wildcards, for code that takes only a {@link Type}, such as a JSON codec. */
    public static Type concrete(ResolvableType type) {
        return concrete(type, MAX_NESTING).getType();
    }

    private static ResolvableType concrete(ResolvableType type, int depth) {
        Class<?> raw = type.toClass();
        if (depth == 0 || !type.hasGenerics() || type.getGenerics().length != raw.getTypeParameters().length) {
            return ResolvableType.forClass(raw);
        }
        return ResolvableType.forClassWithGenerics(
                raw,
                Stream.of(type.getGenerics())
                        .map(each -> concrete(each, depth - 1))
                        .toArray(ResolvableType[]::new));
    }
}
