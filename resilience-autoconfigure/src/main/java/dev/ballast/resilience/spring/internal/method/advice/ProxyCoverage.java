package dev.ballast.resilience.spring.internal.method.advice;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;

/** Tells which objects and methods have policies in their code, and which of those a proxy covers. */
public final class ProxyCoverage {

    private final PolicyAnnotationScanner scanner;
    private final Map<String, List<ProtectedBean>> byName;
    private final ListedBeans listed;

    /** It knows the beans as they are now. */
    public ProxyCoverage(ProtectedMethods methods) {
        scanner = methods.scanner();
        byName = methods.beans().stream().collect(Collectors.groupingBy(ProtectedBean::name));
        listed = methods.listed();
    }

    /** Whether a policy stands on the type, a supertype, or a method of either. */
    public boolean hasPolicies(Class<?> type) {
        return scanner.hasPolicyWithin(type);
    }

    /** Whether a dependency's {@code beans} name it. */
    public boolean isListed(String bean) {
        return !listed.of(bean).isEmpty();
    }

    /** Whether calls on the object pass policies, or may: a lazy or scoped proxy finds its target only when called. */
    public static boolean mayBeProtected(Object object) {
        for (Object layer = object; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            if (!proxy.getTargetSource().isStatic()
                    || Stream.of(proxy.getAdvisors()).anyMatch(PolicyAdvisor.class::isInstance)) {
                return true;
            }
        }
        return false;
    }

    /** Whether Ballast was shown the bean as Spring created it. */
    public boolean wasShown(String bean) {
        return named(bean).anyMatch(each -> each.proxy() != null);
    }

    public boolean hasBeanOf(Class<?> type) {
        return byName.values().stream().flatMap(List::stream).anyMatch(each -> type.isAssignableFrom(each.type()));
    }

    /** The bean's methods that a policy on its type would cover, if a subclass could intercept them. */
    public List<Method> passedOver(String bean) {
        return named(bean).flatMap(each -> each.passedOver().stream()).toList();
    }

    private Stream<ProtectedBean> named(String bean) {
        return byName.getOrDefault(bean, List.of()).stream();
    }
}
