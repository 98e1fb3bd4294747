package dev.ballast.resilience.spring.internal.method.advice;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.core.KotlinDetector;

/**
 * Calls a method that no advice follows. Spring would resolve its bridge and check its access on every call. This skips
 * both for the first proxy that it meets, if the policies are that proxy's last advisor, and leaves all else to Spring.
 */
final class DirectInvoker {

    // Not volatile: a thread that misses the write only checks again.
    private @Nullable Checked checked;

    @SuppressWarnings("ReferenceEquality") // Only this very object has been made accessible.
    @Nullable
    Object invoke(MethodInvocation invocation) throws Throwable {
        if (invocation.getClass() != ReflectiveMethodInvocation.class) {
            return invocation.proceed();
        }
        Object proxy = ((ReflectiveMethodInvocation) invocation).getProxy();
        Method method = invocation.getMethod();
        Checked known = checked;
        if (known == null) {
            known = isDirect(proxy, method) ? new Checked(proxy, method) : new Checked(null, null);
            checked = known;
        }
        if (known.proxy() != proxy || known.method() != method) {
            return invocation.proceed();
        }
        try {
            return method.invoke(invocation.getThis(), invocation.getArguments());
        } catch (InvocationTargetException thrown) {
            throw thrown.getTargetException();
        } catch (IllegalArgumentException | IllegalAccessException notCalled) {
            // Spring has its own words for these.
            return invocation.proceed();
        }
    }

    private static boolean isDirect(Object proxy, Method method) {
        Advisor[] advisors = proxy instanceof Advised advised ? advised.getAdvisors() : new Advisor[0];
        return advisors.length > 0
                && advisors[advisors.length - 1] instanceof PolicyAdvisor
                && !KotlinDetector.isSuspendingFunction(method)
                && method.trySetAccessible();
    }

    private record Checked(@Nullable Object proxy, @Nullable Method method) {}
}
