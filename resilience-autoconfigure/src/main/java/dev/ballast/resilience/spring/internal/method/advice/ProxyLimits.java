package dev.ballast.resilience.spring.internal.method.advice;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;

/**
 * Which of a bean's methods its proxy can intercept.
 *
 * @param byInterface whether it is a JDK proxy
 * @param proxiedAnyway whether the bean has a proxy even if no property lists it
 */
record ProxyLimits(AnnotatedType bean, boolean byInterface, boolean proxiedAnyway) {

    /** Null if the proxy intercepts the method; otherwise the cause and the fix. */
    @Nullable
    String obstacle(AnnotatedMethod annotated) {
        Method method = annotated.method();
        int modifiers = method.getModifiers();
        if (Modifier.isPrivate(modifiers) || Modifier.isStatic(modifiers)) {
            return "it is " + (Modifier.isPrivate(modifiers) ? "private" : "static")
                    + ", so no proxy can intercept it. Make it a public instance method, and call it from another bean.";
        }
        if (Modifier.isFinal(modifiers) && (annotated.direct() || !byInterface)) {
            return "it is final, so no proxy can intercept it. " + howToOpen();
        }
        if (byInterface) {
            return isInAnInterface(method)
                    ? null
                    : "it is in none of the bean's interfaces, and the bean has a JDK proxy."
                            + " Declare it in an interface, or set spring.aop.proxy-target-class=true.";
        }
        boolean overridable = Modifier.isPublic(modifiers)
                || Modifier.isProtected(modifiers)
                || method.getDeclaringClass()
                        .getPackageName()
                        .equals(bean.type().getPackageName());
        return overridable
                ? null
                : "it is package-private in another package, so no proxy can intercept it. Make it public or protected.";
    }

    /** Null if there can be a proxy at all. */
    @Nullable
    String obstacle() {
        Class<?> type = bean.type();
        String cause = byInterface || proxiedAnyway ? null : ListedBeans.whyNoSubclass(type);
        if (cause != null) {
            return bean.listings().get(0).written() + ", but " + cause + ", so no proxy can stand in for it. Declare"
                    + " the bean as one of its interfaces, or list a bean that calls it, or call it through a Guard.";
        }
        return !byInterface && (Modifier.isFinal(type.getModifiers()) || type.isSealed())
                ? type.getName() + ": the class is " + (type.isSealed() ? "sealed" : "final")
                        + ", so it can have no proxy. " + howToOpen()
                : null;
    }

    private String howToOpen() {
        return KotlinDetector.isKotlinType(bean.type())
                ? "Declare it open, or apply the kotlin-spring compiler plugin."
                : "Remove the modifier.";
    }

    private boolean isInAnInterface(Method method) {
        return Stream.of(AnnotatedType.userInterfaces(bean.type()))
                .flatMap(each -> Stream.of(each.getMethods()))
                .anyMatch(each -> each.getName().equals(method.getName())
                        && bean.implementationOf(each).equals(method));
    }
}
