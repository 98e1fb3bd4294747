package dev.ballast.resilience.internal.failure;

import java.util.function.Predicate;

/** The calling thread's transaction, asked about after a failure and before work would leave the thread. */
public interface TransactionState {

    TransactionState NONE = new TransactionState() {};

    /** Called on the thread that threw it, since the exception may be the answer to a commit. */
    default void attemptThrew(Throwable failure) {}

    default boolean active() {
        return false;
    }

    default boolean rollbackOnly() {
        return false;
    }

    /** Whether one of this thread's ORM sessions that was read from has changes yet to write. A retry would make them again. */
    default boolean holdsChangedEntities(Predicate<Object> readFrom) {
        return false;
    }

    /** Whether none of this thread's ORM sessions has changes yet to write, as after a rollback. */
    default boolean sessionsAreClean() {
        return true;
    }

    /** Whether a transaction is open that can no longer commit, so that neither a retry nor a fallback can help. */
    default boolean doomedBy(Failure failure) {
        return rollbackOnly() || (failure.verdict().has(Verdict.Trait.DATABASE) && active());
    }
}
