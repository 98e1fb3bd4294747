package dev.ballast.resilience.spring.internal.method.reactor;

import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.fallback.Fallback;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.scope.Scope;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Makes each subscription one asynchronous call of a pipeline.
 *
 * @param <I> what a call brings, such as a method invocation
 */
public final class ReactorDriver<I> {
    private static final ContextSnapshotFactory SNAPSHOTS =
            ContextSnapshotFactory.builder().build();

    private final Pipeline<ReactiveCall<I>> pipeline;
    private final boolean keepsValues;
    private final SubscriberIdentity identity;

    /** The target and the fallback answer with publishers. */
    ReactorDriver(CallTarget<I> target, PipelineBuilder<I> builder, SubscriberIdentity identity) {
        this(target, builder, identity, UnaryOperator.identity(), ReactorDriver::publisherOf);
    }

    /** Both functions run in the attempt's scope: {@code prepare} on its input, {@code convert} on what it returns. */
    ReactorDriver(
            CallTarget<I> target,
            PipelineBuilder<I> builder,
            SubscriberIdentity identity,
            UnaryOperator<I> prepare,
            Function<@Nullable Object, Publisher<?>> convert) {
        pipeline = builder.build(
                new PublisherTarget<>(target, prepare, convert),
                fallback -> new PublisherFallback<>(fallback, convert));
        keepsValues = pipeline.policies().contains(StalePolicy.STALE);
        this.identity = identity;
    }

    /** For a pipeline that keeps no stale values, and so need not know who subscribes. */
    public static <I> ReactorDriver<I> withoutStaleValues(CallTarget<I> target, PipelineBuilder<I> builder) {
        return new ReactorDriver<>(target, builder, SubscriberIdentity.ON_THE_THREAD);
    }

    static Publisher<?> publisherOf(@Nullable Object returned) {
        return returned instanceof Publisher<?> publisher ? publisher : Mono.justOrEmpty(returned);
    }

    public Mono<Object> mono(I input) {
        Scope assembled = Scope.current();
        return keepsValues
                ? identity.subscriber().flatMap(caller -> mono(input, assembled, caller))
                : mono(input, assembled, Runnable::run);
    }

    public Flux<Object> flux(I input, boolean restartable) {
        Scope assembled = Scope.current();
        return keepsValues
                ? identity.subscriber().flatMapMany(caller -> flux(input, restartable, assembled, caller))
                : flux(input, restartable, assembled, Runnable::run);
    }

    private Mono<Object> mono(I input, @Nullable Scope assembled, Executor caller) {
        return Mono.create(sink -> {
            MonoCall<I> call = new MonoCall<>(input, sink);
            sink.onCancel(call::cancel);
            caller.execute(() -> start(call, parent(sink.contextView(), assembled)));
        });
    }

    private Flux<Object> flux(I input, boolean restartable, @Nullable Scope assembled, Executor caller) {
        return Flux.create(sink -> {
            Scope parent = parent(sink.contextView(), assembled);
            FluxCall<I> call = new FluxCall<>(input, sink, parent, restartable, keepsValues);
            sink.onRequest(call::request).onCancel(call::cancel);
            caller.execute(() -> start(call, parent));
        });
    }

    private void start(ReactiveCall<I> call, @Nullable Scope parent) {
        if (!call.cancelled()) {
            ContextSnapshot.Scope threadLocals = SNAPSHOTS.setThreadLocalsFrom(call.context());
            try (threadLocals) {
                call.follow(pipeline.callAsync(call, parent));
            }
        }
    }

    /** The subscriber's scope; else that of its thread; else, as after {@code subscribeOn}, that of the method's caller. */
    private static @Nullable Scope parent(ContextView context, @Nullable Scope assembled) {
        Scope scope = Scope.innermostLive(context.getOrDefault(Scope.KEY, null));
        if (scope == null) {
            scope = Scope.current();
        }
        // A publisher that is kept for later must not stay cancelled with the call that made it.
        return scope == null && assembled != null && !assembled.cancelled() ? Scope.innermostLive(assembled) : scope;
    }

    /** Builds the one pipeline of a driver. */
    public interface PipelineBuilder<I> {
        Pipeline<ReactiveCall<I>> build(
                CallTarget<ReactiveCall<I>> target, Function<Fallback<I>, Fallback<ReactiveCall<I>>> fallback);
    }
}
