package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.internal.failure.LastAnswer;
import dev.ballast.resilience.spring.internal.method.reactor.ReactorDriver;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.cloud.client.circuitbreaker.NoFallbackAvailableException;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreaker;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Makes each subscription a call of one dependency. */
public final class ReactiveBreaker implements ReactiveCircuitBreaker {

    private final BreakerName name;
    private final boolean enabled;
    private final LazyPipeline<ReactorDriver<BreakerCall>> driver;

    ReactiveBreaker(BreakerRegistry registry, BreakerName name, BreakerUse use) {
        this.name = name;
        enabled = registry.declarations().enabled();
        driver = new LazyPipeline<>(
                name,
                () -> ReactorDriver.withoutStaleValues(
                        BreakerTarget.INSTANCE,
                        (target, adapt) -> registry.pipeline(name, use, target, adapt.apply(BreakerTarget.INSTANCE))));
    }

    LazyPipeline<?> pipeline() {
        return driver;
    }

    @Override
    public <T> Mono<T> run(Mono<T> work, @Nullable Function<Throwable, Mono<T>> fallback) {
        if (fallback == null) {
            // Resilience4j's breakers allow it, and callers use it to get the failure unwrapped.
            return run(work, Mono::error);
        }
        ProtectedClientCall around = ProtectedClientCall.around(name, fallback);
        return around == null
                ? run(new Call(work, fallback, new LastAnswer(false)))
                : work.onErrorResume(
                        failure -> leftTo(around, failure, fallback).singleOrEmpty());
    }

    /** The call's work and fallback each give a {@code Mono} of that type. */
    @SuppressWarnings("unchecked")
    public <T> Mono<T> run(BreakerCall call) {
        if (enabled) {
            return (Mono<T>) driver.get().mono(call);
        }
        return ((Mono<T>) Objects.requireNonNull(call.attempt()))
                .onErrorResume(failure -> (Mono<T>) call.fallback(failure));
    }

    /** As Spring Cloud's callers expect, the fallback may follow items. A retry may not. */
    @Override
    @SuppressWarnings("unchecked") // The items are the work's or the fallback's.
    public <T> Flux<T> run(Flux<T> work, @Nullable Function<Throwable, Flux<T>> fallback) {
        if (fallback == null) {
            return run(work, Flux::error);
        }
        if (!enabled) {
            return work.onErrorResume(fallback);
        }
        ProtectedClientCall around = ProtectedClientCall.around(name, fallback);
        if (around != null) {
            return work.onErrorResume(failure -> leftTo(around, failure, fallback));
        }
        return Flux.defer(() -> (Flux<T>) driver.get().flux(new StreamCall(work, fallback), true));
    }

    private static <T> Flux<T> leftTo(
            ProtectedClientCall around, Throwable failure, Function<Throwable, ? extends Publisher<T>> fallback) {
        if (!around.leavesFailureToClient()) {
            return Flux.error(failure);
        }
        return Flux.defer(() -> fallback.apply(failure))
                .doOnComplete(() -> around.answeredByClient(failure))
                .onErrorMap(NoFallbackAvailableException.class, none -> failure);
    }

    private record Call(Mono<?> work, Function<Throwable, ?> answer, LastAnswer lastAnswer) implements BreakerCall {
        @Override
        public Object attempt() {
            return work;
        }

        @Override
        public @Nullable Object fallback(Throwable failure) {
            return answer.apply(failure);
        }
    }

    private static final class StreamCall implements BreakerCall {
        private final Flux<?> work;
        private final Function<Throwable, ?> answer;
        private final LastAnswer lastAnswer = new LastAnswer(false);
        private volatile boolean emitted;

        StreamCall(Flux<?> work, Function<Throwable, ?> answer) {
            this.work = work;
            this.answer = answer;
        }

        @Override
        public Object attempt() {
            return work.doOnNext(item -> emitted = true);
        }

        @Override
        public @Nullable Object fallback(Throwable failure) {
            return answer.apply(failure);
        }

        @Override
        public LastAnswer lastAnswer() {
            return lastAnswer;
        }

        @Override
        public boolean repeatable() {
            return !emitted;
        }
    }
}
