package dev.ballast.resilience.spring.internal.client;

import java.lang.reflect.Proxy;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.support.AopUtils;

/** Tells the beans of a client's type that need no instrumentation from those that need it and cannot have it. */
public final class ClientBeans {

    private ClientBeans() {}

    /** Whether it is Spring's own implementation, whatever a release calls it, and not a proxy around it. */
    public static boolean isSprings(Object bean) {
        return bean.getClass().getName().startsWith("org.springframework.web.") && !AopUtils.isAopProxy(bean);
    }

    /** Whether it sends nothing itself: a mock, a builder that Ballast has wrapped, or a proxy for a scoped bean. */
    public static boolean isStandIn(Object bean) {
        return bean.getClass().getName().contains("$MockitoMock$")
                || bean instanceof ScopedObject
                || (Proxy.isProxyClass(bean.getClass()) && Proxy.getInvocationHandler(bean) instanceof LateBuilder);
    }

    /** Whether a request or its factory belongs to Spring's test support, and so sends nothing. */
    public static boolean isSpringsMock(Object requestOrFactory) {
        String type = requestOrFactory.getClass().getName();
        return type.startsWith("org.springframework.test.") || type.startsWith("org.springframework.mock.");
    }

    /** Reports a bean that is left as it is. */
    public static void report(ClientFindings findings, String beanName, String type) {
        findings.notInstrumented(
                beanName,
                "This " + type + " is not Spring's own, so Ballast cannot see its requests and a POST may be retried.",
                "Build the client that it wraps from Boot's builder, or instrument that one.");
    }
}
