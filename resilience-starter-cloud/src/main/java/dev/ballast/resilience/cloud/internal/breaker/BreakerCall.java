package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.internal.failure.LastAnswer;
import dev.ballast.resilience.internal.failure.Verdict;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run of a breaker: the input of its pipeline. In a reactive run, the work and the fallback give publishers. */
public interface BreakerCall extends LastAnswer.Keeper {

    @Nullable
    Object attempt();

    /** What it throws reaches the caller. */
    @Nullable
    Object fallback(Throwable failure);

    /** A route judges its responses itself, and keeps none. */
    @Override
    default @Nullable LastAnswer lastAnswer() {
        return null;
    }

    /** Whether another attempt may follow. */
    default boolean repeatable() {
        return true;
    }

    /** Whether the fallback may still answer. */
    default boolean replaceable() {
        return true;
    }

    /** An exception that an attempt throws when it knows better than the classifier. Its cause is the failure itself. */
    final class Judged extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient Verdict verdict;

        public Judged(RuntimeException failure, Verdict verdict) {
            super(null, failure, true, false);
            this.verdict = verdict;
        }

        /** The failure as the application should see it. */
        public static Throwable unwrap(Throwable failure) {
            return failure instanceof Judged ? Objects.requireNonNull(failure.getCause()) : failure;
        }

        Verdict verdict() {
            return verdict;
        }
    }
}
