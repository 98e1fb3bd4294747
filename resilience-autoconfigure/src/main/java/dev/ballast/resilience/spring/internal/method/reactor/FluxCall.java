package dev.ballast.resilience.spring.internal.method.reactor;

import dev.ballast.resilience.internal.scope.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Operators;

/**
 * A subscription for many items. They pass straight from an attempt to the subscriber, under the subscriber's demand.
 * Of attempts that run side by side, the first to emit or complete has the subscriber to itself.
 */
final class FluxCall<I> extends ReactiveCall<I> {
    private final FluxSink<Object> sink;
    private final @Nullable Scope parent;
    private final boolean restartable;
    private final boolean keepsItems;
    private final List<Relay> relays = new ArrayList<>(1);
    private long demand;
    private boolean emitted;
    private boolean completed;
    private @Nullable Relay owner;
    private volatile @Nullable Object relayed;

    FluxCall(I input, FluxSink<Object> sink, @Nullable Scope parent, boolean restartable, boolean keepsItems) {
        super(input, sink.contextView());
        this.sink = sink;
        this.parent = parent;
        this.restartable = restartable;
        this.keepsItems = keepsItems;
    }

    void request(long more) {
        List<Relay> running;
        synchronized (this) {
            demand = Operators.addCap(demand, more);
            running = List.copyOf(relays);
        }
        running.forEach(relay -> relay.request(more));
    }

    /** Also cancels the sources itself: one that emits during its subscription has not yet reached the pipeline. */
    @Override
    void cancel() {
        super.cancel();
        List<Relay> running;
        synchronized (this) {
            running = List.copyOf(relays);
        }
        running.forEach(relay -> relay.cancel(true));
    }

    @Override
    CompletionStage<?> attempt(Publisher<?> source) {
        return start(source, new Relay(keepsItems ? new CollectedItems() : null), false);
    }

    @Override
    CompletionStage<?> fallback(Publisher<?> source) {
        return start(source, new Relay(null), true);
    }

    @Override
    synchronized boolean repeatable() {
        return !completed && replaceable();
    }

    @Override
    synchronized boolean replaceable() {
        return !emitted || (restartable && owner != null && owner.endedOrCancelled());
    }

    @Override
    ReactiveCall<I> forRefresh() {
        return new FluxRefresh<>(input(), context());
    }

    @Override
    void succeed(@Nullable Object result) {
        if (result != relayed && result instanceof List<?> stale) {
            stale.forEach(sink::next);
        }
        sink.complete();
    }

    @Override
    void fail(Throwable failure) {
        sink.error(failure);
    }

    private SourceSubscription start(Publisher<?> source, Relay relay, boolean fallback) {
        boolean joins;
        long wanted;
        synchronized (this) {
            // A hedge may start just as another attempt emits.
            joins = !cancelled() && (fallback || repeatable());
            wanted = demand;
            if (joins) {
                relays.removeIf(SourceSubscription::isDone);
                relays.add(relay);
            }
        }
        if (!joins) {
            relay.cancel(true);
            return relay;
        }
        if (wanted > 0) {
            relay.request(wanted);
        }
        return relay.subscribeTo(source, context());
    }

    /** Whether the relay may send an item, or complete. If so, the other relays are cancelled; if not, this one is. */
    private boolean admit(Relay relay, boolean item) {
        List<Relay> losers = List.of();
        boolean admitted;
        synchronized (this) {
            // Under the lock, so that a time limit which found nothing emitted can rely on that.
            admitted = !relay.endedOrCancelled() && relays.contains(relay);
            if (admitted) {
                if (relays.size() > 1) {
                    losers = relays.stream().filter(other -> other != relay).toList();
                    relays.removeAll(losers);
                }
                if (item && restartable && !emitted) {
                    relay.markPassedOn();
                }
                owner = relay;
                emitted |= item;
                completed = !item;
                demand -= item && demand != Long.MAX_VALUE ? 1 : 0;
            }
        }
        (admitted ? losers : List.of(relay)).forEach(loser -> loser.cancel(true));
        return admitted;
    }

    /** Passes the items of one attempt, or of the fallback, on to the subscriber. */
    private final class Relay extends SourceSubscription {
        private final @Nullable CollectedItems items;

        Relay(@Nullable CollectedItems items) {
            this.items = items;
        }

        @Override
        boolean leftAfterAnItem() {
            synchronized (FluxCall.this) {
                return cancelled() && owner == this;
            }
        }

        @Override
        public void onNext(Object item) {
            if (!admit(this, true)) {
                discard(item);
                return;
            }
            if (items != null) {
                items.add(item);
            }
            // What the subscriber does with an item is no part of the attempt.
            Scope.runIn(parent, () -> sink.next(item));
        }

        @Override
        public void onComplete() {
            if (admit(this, false)) {
                Object result = items == null ? null : items.result();
                relayed = result;
                complete(result);
            }
        }
    }
}
