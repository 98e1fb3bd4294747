package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.AttemptJudge;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.method.reactor.ReactiveCall;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Map;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ConcurrentReferenceHashMap;

/**
 * A call of a Feign client or an HTTP interface that has policies of its own, from annotations or {@code beans}. Spring
 * Cloud's breaker lies inside those, and adds none.
 */
public record ProtectedClientCall(Scope scope, MethodContext method) {

    private static final String SPRING_CLOUD = "org.springframework.cloud.";
    private static final String FEIGN_CLIENT = "org.springframework.cloud.openfeign.FeignClient";
    private static final String HTTP_EXCHANGE = "org.springframework.web.service.annotation.HttpExchange";

    // At most one entry for each protected method of an interface.
    private static final Map<Method, Boolean> SENDS_REQUEST = new ConcurrentReferenceHashMap<>();

    /** Null unless the breaker is run for that very call. The callback shows whether Spring Cloud runs it. */
    static @Nullable ProtectedClientCall around(BreakerName name, Object callback) {
        Scope scope = Scope.current();
        CallScope call = scope == null ? null : scope.call();
        if (scope == null || call == null || !(call.site().owner() instanceof MethodContext method)) {
            return null;
        }
        Object input = call.input() instanceof ReactiveCall<?> subscription ? subscription.input() : call.input();
        if (!(input instanceof MethodInvocation invocation)) {
            return null;
        }
        boolean same = name.feignMethod() == null
                ? callback.getClass().getName().startsWith(SPRING_CLOUD) && isOfClient(invocation)
                : invocation.getMethod().equals(name.feignMethod()) && !call.inFallback();
        return same ? new ProtectedClientCall(scope, method) : null;
    }

    private static boolean isOfClient(MethodInvocation invocation) {
        Method method = invocation.getMethod();
        Object target = invocation.getThis();
        if (!Modifier.isAbstract(method.getModifiers()) || !(target == null || target instanceof Proxy)) {
            return false;
        }
        return SENDS_REQUEST.computeIfAbsent(method, any -> sendsRequest(method, target));
    }

    private static boolean sendsRequest(Method method, @Nullable Object target) {
        return MergedAnnotations.from(method).isPresent(HTTP_EXCHANGE)
                || (target != null
                        && Arrays.stream(target.getClass().getInterfaces())
                                .anyMatch(type -> MergedAnnotations.from(type).isPresent(FEIGN_CLIENT)));
    }

    /** For a method that has policies, but leaves its fallback to Spring Cloud. */
    public static Finding fallbackInside(String dependency, String place) {
        return new Finding(
                "fallback-inside-policies",
                dependency,
                place,
                "Spring Cloud's fallback answers inside its policies, so they see no failure: nothing is retried, and no"
                        + " breaker opens.",
                "Give it a fallback with @Degradable. Or remove its annotations or its entry in beans, and list policies"
                        + " for the client's name.");
    }

    /** False if the method has a fallback of its own, or its time is up. */
    boolean leavesFailureToClient() {
        return !method.uses(FallbackPolicy.DEGRADABLE) && !scope.overdue(method.clock.nanoTime());
    }

    /** Notes that the fallback which Spring Cloud knows for the client has answered. */
    void answeredByClient(Throwable failure) {
        long now = method.clock.nanoTime();
        method.degraded(
                scope,
                FailedCall.Cover.FALLBACK,
                Dimension.COMPLETENESS,
                new AttemptJudge(method).thrown(failure, scope, now),
                now);
        method.services.findings().report(fallbackInside(method.site.dependency(), method.place));
    }
}
