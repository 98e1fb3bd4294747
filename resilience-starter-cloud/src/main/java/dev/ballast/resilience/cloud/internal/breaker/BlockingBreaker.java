package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.internal.failure.LastAnswer;
import java.lang.reflect.Method;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.client.circuitbreaker.CircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.NoFallbackAvailableException;

/** Runs blocking work as a call of one dependency. */
final class BlockingBreaker implements CircuitBreaker {

    private final BreakerName name;
    private final BlockingRoutes routes;
    private final boolean enabled;
    private final LazyPipeline<TransactionWatch> ofCode;
    private final LazyPipeline<TransactionWatch> ofRoutes;

    BlockingBreaker(BreakerRegistry registry, BreakerName name, BlockingRoutes routes) {
        this.name = name;
        this.routes = routes;
        enabled = registry.declarations().enabled();
        ofCode = lazy(registry, name, BreakerUse.BLOCKING);
        ofRoutes = lazy(registry, name, BreakerUse.ROUTE);
    }

    private static LazyPipeline<TransactionWatch> lazy(BreakerRegistry registry, BreakerName name, BreakerUse use) {
        return new LazyPipeline<>(
                name,
                () -> new TransactionWatch(
                        registry.pipeline(name, use, BreakerTarget.INSTANCE, BreakerTarget.INSTANCE)));
    }

    LazyPipeline<?> pipeline() {
        return ofCode;
    }

    @Override
    public <T> T run(Supplier<T> work, Function<Throwable, T> fallback) {
        Method feignMethod = name.feignMethod();
        if (feignMethod != null && feignMethod.isDefault()) {
            // It sends nothing itself. The methods that it calls have their own breakers.
            return work.get();
        }
        ProtectedClientCall around = ProtectedClientCall.around(name, work);
        if (around != null) {
            return leftTo(around, work, fallback);
        }
        BreakerCall route = routes.callOf(work, fallback);
        return route == null ? call(ofCode, new Call(work, fallback, new LastAnswer(false))) : call(ofRoutes, route);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The value is the work's or the fallback's.
    private <T> T call(LazyPipeline<TransactionWatch> pipeline, BreakerCall call) {
        try {
            return (T) (enabled ? pipeline.get().beforeCall().call(call) : unprotected(call));
        } catch (Throwable thrown) {
            throw BlockingBreaker.<RuntimeException>asItself(BreakerCall.Judged.unwrap(thrown));
        }
    }

    private static @Nullable Object unprotected(BreakerCall call) {
        try {
            return call.attempt();
        } catch (Exception failure) {
            return call.fallback(failure);
        }
    }

    private static <T> T leftTo(ProtectedClientCall around, Supplier<T> work, Function<Throwable, T> fallback) {
        try {
            return work.get();
        } catch (RuntimeException failure) {
            if (!around.leavesFailureToClient()) {
                throw failure;
            }
            try {
                T answer = fallback.apply(failure);
                around.answeredByClient(failure);
                return answer;
            } catch (NoFallbackAvailableException none) {
                throw failure;
            }
        }
    }

    /** Kotlin's work may throw a checked exception. */
    @SuppressWarnings("unchecked")
    private static <X extends Throwable> X asItself(Throwable thrown) throws X {
        throw (X) thrown;
    }

    private record Call(Supplier<?> work, Function<Throwable, ?> answer, LastAnswer lastAnswer) implements BreakerCall {
        @Override
        public @Nullable Object attempt() {
            return work.get();
        }

        @Override
        public @Nullable Object fallback(Throwable failure) {
            return answer.apply(failure);
        }
    }
}
