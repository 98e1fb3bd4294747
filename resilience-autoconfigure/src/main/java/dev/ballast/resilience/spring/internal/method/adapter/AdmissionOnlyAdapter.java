package dev.ballast.resilience.spring.internal.method.adapter;

import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;

/** For a result whose end Ballast cannot see, such as an emitter, under policies that only decide whether a call may begin. */
final class AdmissionOnlyAdapter implements ReturnAdapter {

    static final Set<Policy> POLICIES = Set.of(RateLimitPolicy.RATE_LIMIT);

    @Override
    public boolean supports(MethodSignature method) {
        return !method.suspends();
    }

    @Override
    public ResolvableType valueType(MethodSignature method) {
        return method.result();
    }

    @Override
    public @Nullable Supplier<@Nullable Object> empty(MethodSignature method) {
        return null;
    }

    @Override
    public MethodInterceptor drive(MethodPlan plan) {
        Pipeline<MethodInvocation> pipeline = plan.pipeline();
        ResolvableType result = plan.signature().result();
        if (isReactive(result.toClass())) {
            List<String> problems = waits(result, pipeline.settings());
            if (!problems.isEmpty()) {
                throw new IllegalArgumentException(String.join(" ", problems));
            }
            pipeline.checkChangesWith(settings -> waits(result, settings));
        }
        return pipeline::call;
    }

    private static List<String> waits(ResolvableType result, Settings settings) {
        if (RateLimitPolicy.isShared(settings)) {
            return List.of("it returns " + result + ", so " + settings.describe(RateLimitPolicy.RATE_STORE)
                    + " could block an event loop. Keep the rate in memory, or return a Mono or a Flux.");
        }
        return settings.nanos(RateLimitPolicy.RATE_MAX_WAIT) == 0
                ? List.of()
                : List.of("it returns " + result + ", so " + settings.describe(RateLimitPolicy.RATE_MAX_WAIT)
                        + " could block an event loop. Remove the wait, or return a Mono or a Flux.");
    }

    private static boolean isReactive(Class<?> type) {
        return ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
    }
}
