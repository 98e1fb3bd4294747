package dev.ballast.resilience.spring.internal.method.reactor;

import dev.ballast.resilience.internal.failure.CancelledAfterAnswer;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** One subscription to a source, as the future that the pipeline waits for. It belongs to the scope that makes it. */
abstract class SourceSubscription extends CompletableFuture<@Nullable Object> implements CoreSubscriber<Object> {
    private final Operators.DeferredSubscription upstream = new Operators.DeferredSubscription();
    private final @Nullable Scope scope = Scope.current();

    final SourceSubscription subscribeTo(Publisher<?> source, Context subscriber) {
        Context context = scope == null ? subscriber : subscriber.put(Scope.KEY, scope);
        Flux.from(source).contextWrite(empty -> context).subscribe(this);
        return this;
    }

    final void request(long items) {
        upstream.request(items);
    }

    /** Also true while a time limit has cancelled the scope, but has not yet cancelled this future. */
    final boolean endedOrCancelled() {
        return isDone() || (scope != null && scope.cancelled());
    }

    /** Tells the call that its subscriber gets an item, which no later attempt takes back. */
    final void markPassedOn() {
        CallScope call = scope == null ? null : scope.call();
        if (call != null) {
            call.markPassedOn();
        }
    }

    /** Whether the subscriber has had an item from this source, and wants no more. */
    boolean leftAfterAnItem() {
        return false;
    }

    @Override
    public final void onSubscribe(Subscription subscription) {
        upstream.set(subscription);
    }

    @Override
    public final void onError(Throwable failure) {
        completeExceptionally(failure);
    }

    /** Cancels the source first, so that it has stopped before a permit is returned or a retry starts. */
    @Override
    public final boolean cancel(boolean interrupt) {
        if (!isDone()) {
            upstream.cancel();
            if (leftAfterAnItem()) {
                completeExceptionally(new CancelledAfterAnswer());
            }
        }
        return super.cancel(interrupt);
    }
}
