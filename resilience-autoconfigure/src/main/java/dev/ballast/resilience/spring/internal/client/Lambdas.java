package dev.ballast.resilience.spring.internal.client;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Implements a functional interface of a library that this jar is not compiled against. */
public final class Lambdas {

    /** The one abstract method. */
    public interface Body {
        @Nullable
        Object apply(Object[] arguments) throws IOException, ReflectiveOperationException;
    }

    private Lambdas() {}

    /** What a method throws when the body calls it by reflection arrives as itself. */
    public static Object of(Class<?> type, Body body) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, method, arguments);
            }
            try {
                return switch (method.getName()) {
                    case "equals" -> proxy == arguments[0];
                    case "hashCode" -> System.identityHashCode(proxy);
                    case "toString" -> description(type);
                    default -> body.apply(arguments);
                };
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        });
    }

    /** Whether this class has made the object, for that interface. */
    public static boolean isOwn(Object candidate, Class<?> type) {
        return Proxy.isProxyClass(candidate.getClass()) && candidate.toString().equals(description(type));
    }

    private static String description(Class<?> type) {
        return "Ballast's " + type.getSimpleName();
    }
}
