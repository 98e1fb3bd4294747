package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.internal.failure.Verdict;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The protected code. There is one target for each method, and one input for each call.
 *
 * @param <I> what a call brings, such as a method invocation
 */
@FunctionalInterface
public interface CallTarget<I> {

    /** Makes one attempt. For an asynchronous call it returns a {@link CompletionStage}, which may get cancelled. */
    @Nullable
    Object invoke(I input) throws Throwable;

    /** False if an attempt cannot follow another or run beside it: an argument is a stream, or an item was emitted. */
    default boolean repeatable(I input) {
        return true;
    }

    /** False if two attempts must not run at once, though one may follow another: both could write to one response. */
    default boolean mayOverlap(I input) {
        return true;
    }

    /** Whether an attempt stops as soon as it is given up, as a subscription does. A thread may run on. */
    default boolean stopsWhenGivenUp() {
        return false;
    }

    /** False if no stale value or fallback may answer any more. */
    default boolean replaceable(I input) {
        return true;
    }

    /** Called when a stale value or a fallback has answered, to clear away what the failed attempts left in its way. */
    default void replaced(I input) {}

    /** Corrects the classifier's verdict on an exception or a result that is the method's own answer to its caller. */
    default Verdict review(Object outcome, Verdict verdict) {
        return verdict;
    }

    /** A classifier of this code alone, which is asked before all others. */
    default @Nullable FailureClassifier classifier() {
        return null;
    }

    /** False if an attempt that gives null has merely ended, as a void method or a stream does. */
    default boolean nullIsAResult(I input) {
        return true;
    }

    /** The input for a background refresh, whose answer must not reach the caller. */
    default I forRefresh(I input) {
        return input;
    }

    /** The arguments, or the one value of a key expression. */
    default @Nullable Object[] staleKey(I input) {
        return new Object[0];
    }

    /** The object whose method is called, or null if there is none. */
    default @Nullable Object receiver(I input) {
        return null;
    }

    /** Whether calls can have a {@link #key} for that policy. */
    default boolean hasKeyFor(Policy policy) {
        return false;
    }

    /** The key that picks the state of a policy, such as its breaker, or null for the one that all calls share. */
    default @Nullable Object key(Policy policy, I input) {
        return null;
    }
}
