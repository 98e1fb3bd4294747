package dev.ballast.resilience.spring.internal.method.adapter;

import dev.ballast.resilience.internal.engine.DeferredResultWatch;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** For a method whose work is done when it returns. */
final class BlockingAdapter implements ReturnAdapter {

    @Override
    public boolean supports(MethodSignature method) {
        return method.blocks();
    }

    @Override
    public ResolvableType valueType(MethodSignature method) {
        return method.result();
    }

    @Override
    public @Nullable Supplier<@Nullable Object> empty(MethodSignature method) {
        return EmptyValues.of(method.result());
    }

    @Override
    public MethodInterceptor drive(MethodPlan plan) {
        Pipeline<MethodInvocation> pipeline = plan.pipeline();
        if (plan.signature().result().toClass() != Object.class) {
            return pipeline::call;
        }
        DeferredResultWatch results =
                new DeferredResultWatch(pipeline, "Declare that it returns a CompletableFuture, a Mono or a Flux.");
        return invocation -> results.returned(pipeline.call(invocation));
    }
}
