package dev.ballast.resilience.spring.internal.transaction.reactive;

import dev.ballast.resilience.internal.proof.SqlAnswer;
import dev.ballast.resilience.internal.scope.Effect;
import dev.ballast.resilience.internal.scope.Frame;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** The steps of a reactive transaction that make its commit an effect of the protected calls around it. */
final class ReactiveCommits {

    private ReactiveCommits() {}

    /**
     * A method that blocks on a transaction, or turns it into a future, has its frame on the subscribing thread and not
     * in the Reactor context. The commit happens on another thread, so the frame is kept with the transaction.
     */
    static Mono<?> begin(TransactionSynchronizationManager resources, Object transaction, Mono<?> begin) {
        Frame subscriber = Frame.currentInCall();
        if (subscriber == null) {
            return begin;
        }
        return begin.doOnSuccess(nothing -> {
            FrameOf key = new FrameOf(transaction);
            resources.unbindResourceIfPossible(key);
            resources.bindResource(key, subscriber);
        });
    }

    /** If the attempt has been given up, this fails without committing, and the transaction manager rolls back. */
    static Mono<?> commit(
            TransactionSynchronizationManager resources, GenericReactiveTransaction status, Supplier<Mono<?>> commit) {
        // The commit of a nested transaction only releases a savepoint.
        if (status.isReadOnly() || status.isNested()) {
            return commit.get();
        }
        return Mono.deferContextual(context -> {
            Frame frame = innermost(context, (Frame) resources.getResource(new FrameOf(status.getTransaction())));
            if (frame == null || frame.call() == null) {
                return commit.get();
            }
            Effect effect = Effect.begin(frame, null);
            return commit.get()
                    .doOnSuccess(nothing -> effect.answered(SqlAnswer.SUCCEEDED))
                    .doOnError(failure -> effect.answered(R2dbcFailures.answerIn(failure)));
        });
    }

    static void cleanUp(TransactionSynchronizationManager resources, Object transaction) {
        resources.unbindResourceIfPossible(new FrameOf(transaction));
    }

    private static @Nullable Frame innermost(ContextView context, @Nullable Frame ofSubscriber) {
        Frame carried = Frame.live(context.getOrDefault(Frame.KEY, null));
        Frame kept = Frame.live(ofSubscriber);
        return carried == null || (kept != null && Effect.within(kept, carried)) ? kept : carried;
    }

    /** The key of a transaction's frame among the resources of its context. */
    private record FrameOf(Object transaction) {}
}
