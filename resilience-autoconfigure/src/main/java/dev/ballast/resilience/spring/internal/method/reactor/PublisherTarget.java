package dev.ballast.resilience.spring.internal.method.reactor;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.Policy;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/** Makes an attempt by asking the method for a publisher, and subscribing to that. */
record PublisherTarget<I>(
        CallTarget<I> method, UnaryOperator<I> prepare, Function<@Nullable Object, Publisher<?>> convert)
        implements CallTarget<ReactiveCall<I>> {
    @Override
    public CompletionStage<?> invoke(ReactiveCall<I> call) throws Throwable {
        return call.attempt(convert.apply(method.invoke(prepare.apply(call.input()))));
    }

    @Override
    public boolean repeatable(ReactiveCall<I> call) {
        return call.repeatable() && method.repeatable(call.input());
    }

    @Override
    public boolean mayOverlap(ReactiveCall<I> call) {
        return method.mayOverlap(call.input());
    }

    @Override
    public boolean stopsWhenGivenUp() {
        return true;
    }

    @Override
    public boolean replaceable(ReactiveCall<I> call) {
        return call.replaceable() && method.replaceable(call.input());
    }

    @Override
    public Verdict review(Object outcome, Verdict verdict) {
        return method.review(outcome, verdict);
    }

    @Override
    public @Nullable FailureClassifier classifier() {
        return method.classifier();
    }

    @Override
    public boolean nullIsAResult(ReactiveCall<I> call) {
        return call instanceof MonoCall<I> && method.nullIsAResult(call.input());
    }

    @Override
    public ReactiveCall<I> forRefresh(ReactiveCall<I> call) {
        return call.forRefresh();
    }

    @Override
    public @Nullable Object[] staleKey(ReactiveCall<I> call) {
        return method.staleKey(call.input());
    }

    @Override
    public @Nullable Object receiver(ReactiveCall<I> call) {
        return method.receiver(call.input());
    }

    @Override
    public boolean hasKeyFor(Policy policy) {
        return method.hasKeyFor(policy);
    }

    @Override
    public @Nullable Object key(Policy policy, ReactiveCall<I> call) {
        return method.key(policy, call.input());
    }
}
