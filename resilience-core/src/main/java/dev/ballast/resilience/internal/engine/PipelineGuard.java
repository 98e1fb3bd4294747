package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A guard whose input is the work itself, so that a call without a key allocates nothing for it. */
final class PipelineGuard<T extends @Nullable Object> implements Guard<T> {

    private final GuardPlan plan;
    private final Pipeline<Object> pipeline;
    private final DeferredResultWatch results;

    // Not volatile: a thread that misses the write only reports the same finding again.
    private boolean reportsKey;

    PipelineGuard(GuardPlan plan, Pipeline<Object> pipeline, boolean usesKeys) {
        this.plan = plan;
        this.pipeline = pipeline;
        results = new DeferredResultWatch(
                pipeline, "Use callAsync for a future, and GuardOperators for a Mono or a Flux.");
        reportsKey = !usesKeys && !pipeline.policies().isEmpty();
    }

    /** The value as the driver of this call expects it. */
    static @Nullable Object answer(Object input, @Nullable Object value) {
        return input instanceof Keyed keyed && keyed.async() ? CompletableFuture.completedFuture(value) : value;
    }

    @Override
    public <X extends Exception> T call(Work<? extends T, X> work) throws X {
        return this.<X>run(work);
    }

    @Override
    public <X extends Exception> T call(Object key, Work<? extends T, X> work) throws X {
        return this.<X>run(new Keyed(checked(key), work, false));
    }

    @Override
    public CompletableFuture<T> callAsync(Supplier<? extends CompletionStage<? extends T>> work) {
        return start(new Keyed(null, work::get, true));
    }

    @Override
    public CompletableFuture<T> callAsync(Object key, Supplier<? extends CompletionStage<? extends T>> work) {
        return start(new Keyed(checked(key), work::get, true));
    }

    GuardPlan plan() {
        return plan;
    }

    Object input(@Nullable Object key, Work<?, ?> work) {
        return key == null ? work : new Keyed(checked(key), work, false);
    }

    private Object checked(Object key) {
        Objects.requireNonNull(key, "key");
        if (reportsKey) {
            reportsKey = false;
            pipeline.report(
                    "key-ignored",
                    "It is called with a key, but none of its policies uses one, so all keys share their state.",
                    "Add perKey() to the options of its breaker or rate limit, or call it without a key.");
        }
        return key;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The value and the exception are the work's own, or unchecked.
    private <X extends Throwable> T run(Object input) throws X {
        try {
            return (T) results.returned(pipeline.call(input));
        } catch (Throwable thrown) {
            throw (X) thrown;
        }
    }

    @SuppressWarnings("unchecked") // As above.
    private CompletableFuture<T> start(Keyed input) {
        return (CompletableFuture<T>) pipeline.callAsync(input);
    }

    /** Runs the work. A call's key picks its stale value, and the state of these policies. */
    record Target(Set<Policy> keyed, @Nullable FailureClassifier classifier) implements CallTarget<Object> {
        @Override
        public @Nullable Object invoke(Object input) throws Throwable {
            return input instanceof Keyed call ? call.work().call() : ((Work<?, ?>) input).call();
        }

        @Override
        public @Nullable Object[] staleKey(Object input) {
            return input instanceof Keyed call && call.key() != null ? new Object[] {call.key()} : new Object[0];
        }

        @Override
        public boolean hasKeyFor(Policy policy) {
            return keyed.contains(policy);
        }

        @Override
        public @Nullable Object key(Policy policy, Object input) {
            return input instanceof Keyed call && keyed.contains(policy) ? call.key() : null;
        }
    }

    private record Keyed(@Nullable Object key, Work<?, ?> work, boolean async) {}
}
