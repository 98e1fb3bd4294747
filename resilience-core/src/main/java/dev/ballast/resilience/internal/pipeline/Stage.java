package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One step of a method's pipeline, usually a policy around all the steps after it. Every stage keeps this contract:
 *
 * <ol>
 *   <li><b>An outcome is a value.</b> It is the method's result, which may be null, or a {@link Failure}. A stage does
 *       not throw a failure, so none can slip past the stages around it. Only {@link Pipeline} turns one back into an
 *       exception.
 *   <li><b>A failure is judged once,</b> next to the method. Other stages read its verdict, and never the exception.
 *   <li><b>There are two drivers.</b> {@link #run} blocks and {@link #start} does not. They are written apart because a
 *       blocking call then needs no future and no lambda. What they decide is shared, in a class that never waits, and
 *       one behavioural suite holds both to the same results.
 *   <li><b>An asynchronous stage ends exactly once.</b> It enters the next one through {@link #launch}, which also turns
 *       anything thrown into an outcome. It waits and changes threads only through its {@link AsyncContext}.
 *   <li><b>What is taken is given back on every path:</b> a permit, a timer, a hook, the thread's scope. An outcome that
 *       the stage does not pass on goes to {@link DiscardedResults}, since it may hold a connection.
 *   <li><b>The clock is handed down.</b> {@code now} is a recent reading, so that a healthy call needs only one. A stage
 *       that has waited reads the clock again before it goes on.
 *   <li><b>A wait heeds the scope.</b> It ends at the scope's deadline, and when the scope is cancelled.
 * </ol>
 *
 * One stage serves all calls of its method, on any thread. What belongs to one call lives on the stack or in its scope.
 */
public abstract class Stage {

    protected final MethodContext method;

    Stage(MethodContext method) {
        this.method = method;
    }

    /** The blocking driver. The scope is the thread's current one, unless {@link #needsScopeOnlyToFail}. */
    public abstract @Nullable Object run(Scope scope, long now);

    /** The asynchronous driver. It calls {@code done} with the caller's thread-locals in place. */
    protected abstract void start(AsyncContext async, long now, Consumer<@Nullable Object> done);

    /** Starts this stage behind a backstop, which makes a failed outcome of anything that the stage throws, now or later. */
    public final void launch(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        StageCompletion completion = new StageCompletion(done, async.backstop());
        try {
            start(async.withBackstop(completion::fail), now, completion);
        } catch (Throwable thrown) {
            completion.fail(thrown);
        }
    }

    /**
     * Whether {@link #run} can do without its scope being the thread's, as long as the call succeeds. It must then make it
     * the thread's before it returns or handles a failure. That saves two stores to the thread's slot, each of which
     * costs a memory fence under G1.
     */
    public boolean needsScopeOnlyToFail() {
        return false;
    }

    /** This stage or the first one inside it that has the type, if any. */
    public <S> @Nullable S find(Class<S> type) {
        return type.isInstance(this) ? type.cast(this) : null;
    }

    /** Marks a stage in which time may pass, other than in a wait for a permit, before a call is refused. */
    public interface SlowToRefuse {}

    /** A stage around the rest of the pipeline, as all are but the one that runs the method. */
    public abstract static class Around extends Stage {

        protected final Stage next;

        protected Around(MethodContext method, Stage next) {
            super(method);
            this.next = next;
        }

        @Override
        public final <S> @Nullable S find(Class<S> type) {
            return type.isInstance(this) ? type.cast(this) : next.find(type);
        }
    }
}
