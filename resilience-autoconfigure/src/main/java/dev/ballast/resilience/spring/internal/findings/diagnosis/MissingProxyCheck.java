package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.spring.internal.ClassFiles;
import dev.ballast.resilience.spring.internal.findings.diagnosis.ApplicationBeans.Bean;
import dev.ballast.resilience.spring.internal.method.adapter.MethodSignature;
import dev.ballast.resilience.spring.internal.method.advice.ProxyCoverage;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds annotated objects that have no proxy, and methods that the proxy of their bean cannot intercept. */
record MissingProxyCheck(ProxyCoverage coverage, ApplicationBeans beans) {

    private static final String CODE = "not-proxied";
    private static final String MOCKITO = "org.mockito.Mockito";

    List<Finding> in(Bean bean) {
        List<Finding> findings = new ArrayList<>();
        ofBean(bean).ifPresent(findings::add);
        coverage.passedOver(bean.name()).stream()
                .filter(MissingProxyCheck::isFinalService)
                .forEach(method -> findings.add(new Finding(
                        CODE,
                        null,
                        MethodSignature.placeOf(bean.type(), method),
                        "It is final, so the proxy cannot intercept it, and the policies on its type do not apply.",
                        "Remove the modifier, or move the policies from the type to the other methods.")));
        Object target = targetOf(beans.instanceOf(bean));
        // These hold the objects that they turn into beans.
        boolean factory =
                target instanceof FactoryBean || AnnotatedElementUtils.hasAnnotation(bean.type(), Configuration.class);
        if (!factory && bean.type().isInstance(target)) {
            ClassFiles.withSuperclasses(bean.type())
                    .filter(ApplicationBeans::isOfApplication)
                    .flatMap(type -> Stream.of(type.getDeclaredFields()))
                    .forEach(field -> ofField(target, field).ifPresent(findings::add));
        }
        return findings;
    }

    private Optional<Finding> ofBean(Bean bean) {
        Object instance = beans.instanceOf(bean);
        boolean listedInVain = coverage.isListed(bean.name())
                && !coverage.wasShown(bean.name())
                && !ProxyCoverage.mayBeProtected(instance)
                && !isMock(instance);
        if (!listedInVain && !lacksProxy(instance, bean.type())) {
            return Optional.empty();
        }
        String place = bean.type().getName();
        if (coverage.wasShown(bean.name())) {
            return instance.getClass() != bean.type()
                            || coverage.passedOver(bean.name()).stream().anyMatch(MissingProxyCheck::isFinalService)
                    ? Optional.empty()
                    : Optional.of(new Finding(
                            CODE,
                            bean.name(),
                            place,
                            "The policies on its type cover no method. Those on an interface cover only the interface's own.",
                            "Put them on the methods to protect."));
        }
        boolean byHand = beans.definitionOf(bean.name()) == null;
        return Optional.of(new Finding(
                CODE,
                bean.name(),
                place,
                "The bean '" + bean.name() + "' "
                        + (byHand
                                ? "was registered as a finished object"
                                : "was created before Ballast's post-processor")
                        + ", so it has no proxy and none of its policies apply.",
                byHand
                        ? "Let Spring create it, as a component or in a @Bean method."
                        : "Keep it out of post-processors, or give them an ObjectProvider of it."));
    }

    private Optional<Finding> ofField(Object holder, Field field) {
        // A decorator's own proxy applies the policies of the interface that it shares with its delegate.
        if (field.getType().isPrimitive()
                || (field.getType().isInstance(holder) && field.getType() != Object.class)
                || Modifier.isStatic(field.getModifiers())
                || !field.trySetAccessible()) {
            return Optional.empty();
        }
        Object value = ReflectionUtils.getField(field, holder);
        if (value == null || !lacksProxy(value, value.getClass()) || beans.isSingleton(value)) {
            return Optional.empty();
        }
        // Another library's proxy may hide ours inside it, and a plain object may be a stand-in for the real bean.
        boolean generated = value instanceof Proxy || ClassUtils.getUserClass(value) != value.getClass();
        return (generated || field.getType().isInterface()) && coverage.hasBeanOf(field.getType())
                ? Optional.empty()
                : Optional.of(new Finding(
                        CODE,
                        null,
                        field.getDeclaringClass().getName() + "." + field.getName(),
                        "This field holds a " + (generated ? field.getType() : value.getClass()).getName()
                                + " that is not a bean, so it has no proxy and none of its policies apply.",
                        "Make that object a bean, and inject it."));
    }

    private boolean lacksProxy(Object object, Class<?> type) {
        return coverage.hasPolicies(type) && !ProxyCoverage.mayBeProtected(object) && !isMock(object);
    }

    private static boolean isFinalService(Method method) {
        int modifiers = method.getModifiers();
        return Modifier.isFinal(modifiers)
                && Modifier.isPublic(modifiers)
                && !Modifier.isStatic(modifiers)
                && ApplicationBeans.isOfApplication(method.getDeclaringClass())
                && !method.getName().startsWith("set");
    }

    private static Object targetOf(Object bean) {
        Object inner = AopProxyUtils.getSingletonTarget(bean);
        return inner == null ? bean : targetOf(inner);
    }

    /** A test that replaces a bean with a mock has made no mistake. */
    private static boolean isMock(Object object) {
        try {
            Method details = ClassUtils.forName(MOCKITO, object.getClass().getClassLoader())
                    .getMethod("mockingDetails", Object.class);
            return (Boolean) details.getReturnType().getMethod("isMock").invoke(details.invoke(null, object));
        } catch (ReflectiveOperationException | LinkageError withoutMockito) {
            return false;
        }
    }
}
