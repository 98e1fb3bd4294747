package dev.ballast.resilience.spring.internal.method.reactor;

import dev.ballast.resilience.internal.policy.fallback.Fallback;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/** Subscribes to what a fallback answers. */
record PublisherFallback<I>(Fallback<I> fallback, Function<@Nullable Object, Publisher<?>> convert)
        implements Fallback<ReactiveCall<I>> {
    @Override
    public CompletionStage<?> apply(ReactiveCall<I> call, Throwable failure) throws Throwable {
        return call.fallback(convert.apply(fallback.apply(call.input(), failure)));
    }

    @Override
    public boolean handles(Throwable failure) {
        return fallback.handles(failure);
    }

    @Override
    public boolean alwaysThrows(Throwable failure) {
        return fallback.alwaysThrows(failure);
    }

    @Override
    public boolean takesEveryException() {
        return fallback.takesEveryException();
    }

    @Override
    public boolean handlesUnknownOutcome() {
        return fallback.handlesUnknownOutcome();
    }
}
