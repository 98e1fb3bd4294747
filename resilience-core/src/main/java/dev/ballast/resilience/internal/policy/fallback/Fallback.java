package dev.ballast.resilience.internal.policy.fallback;

import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The reduced answer of a method.
 *
 * @param <I> as for its {@link CallTarget}
 */
@FunctionalInterface
public interface Fallback<I> {

    /** For an asynchronous call it returns a {@link CompletionStage}. It throws what the user's code threw, unwrapped. */
    @Nullable
    Object apply(I input, Throwable failure) throws Throwable;

    /** Whether there is a fallback for this unwrapped failure. */
    default boolean handles(Throwable failure) {
        return true;
    }

    /** Whether the fallback for this failure is known never to answer, as one that only translates the exception. */
    default boolean alwaysThrows(Throwable failure) {
        return false;
    }

    /**
     * Whether it follows another library's contract, in which a fallback is offered every exception and no result, and
     * whatever it throws reaches the caller. A call that was abandoned still gets none.
     */
    default boolean takesEveryException() {
        return false;
    }

    /** Whether a fallback names {@link UnknownOutcomeException} itself. */
    default boolean handlesUnknownOutcome() {
        return false;
    }
}
