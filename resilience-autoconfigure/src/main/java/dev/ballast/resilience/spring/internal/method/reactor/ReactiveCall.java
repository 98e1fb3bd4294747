package dev.ballast.resilience.spring.internal.method.reactor;

import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.failure.LastAnswer;
import dev.ballast.resilience.spring.internal.ReactiveInput;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * One subscription to what a protected method returns. Each is one call of the method's pipeline.
 *
 * @param <I> as for the {@link ReactorDriver}
 */
public abstract class ReactiveCall<I> implements ReactiveInput, LastAnswer.Keeper {
    private final I input;
    private final Context context;
    private volatile boolean cancelled;
    private volatile @Nullable CompletableFuture<?> running;

    ReactiveCall(I input, ContextView context) {
        this.input = input;
        this.context = Context.of(context);
    }

    /** Subscribes to the publisher of one attempt. Cancelling the result cancels that subscription. */
    abstract CompletionStage<?> attempt(Publisher<?> source);

    /** Gives the subscriber the call's result. */
    abstract void succeed(@Nullable Object result);

    abstract void fail(Throwable failure);

    CompletionStage<?> fallback(Publisher<?> source) {
        return attempt(source);
    }

    boolean repeatable() {
        return true;
    }

    boolean replaceable() {
        return true;
    }

    /** The same call, with attempts that send nothing to the subscriber. */
    ReactiveCall<I> forRefresh() {
        return this;
    }

    public final I input() {
        return input;
    }

    @Override
    public final Context context() {
        return context;
    }

    @Override
    public final @Nullable LastAnswer lastAnswer() {
        return LastAnswer.of(input);
    }

    final boolean cancelled() {
        return cancelled;
    }

    /** Passes the call's outcome to the subscriber, and the subscriber's cancellation to the call. */
    @SuppressWarnings("FutureReturnValueIgnored") // The subscriber is told of both outcomes.
    final void follow(CompletableFuture<@Nullable Object> call) {
        running = call;
        // The subscriber may have left while the call was starting.
        if (cancelled) {
            call.cancel(true);
        }
        call.whenComplete((result, failure) -> {
            if (cancelled) {
                discard(result);
            } else if (failure == null) {
                succeed(result);
            } else {
                fail(failure);
            }
        });
    }

    void cancel() {
        cancelled = true;
        CompletableFuture<?> call = running;
        if (call != null) {
            call.cancel(true);
        }
    }

    final void discard(@Nullable Object unwanted) {
        Operators.onDiscard(unwanted, context);
        DiscardedResults.outcome(unwanted);
    }
}
