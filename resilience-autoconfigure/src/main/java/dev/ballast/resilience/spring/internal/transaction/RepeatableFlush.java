package dev.ballast.resilience.spring.internal.transaction;

import dev.ballast.resilience.internal.proof.SqlAnswer;
import dev.ballast.resilience.internal.scope.Effect;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.scope.OpenTransaction;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;

/**
 * A transaction in which Hibernate has flushed inside {@code Ballast.repeatable}. Its connection took those statements
 * for harmless, so the commit is reported from here. It is no effect if it is inside that block too.
 */
final class RepeatableFlush implements TransactionSynchronization {

    private final OpenTransaction writes = new OpenTransaction();
    private @Nullable Effect commit;

    private RepeatableFlush() {}

    /** @param outside the frame around the repeatable block */
    static void note(Frame outside) {
        RepeatableFlush flush = Synchronizations.findOrRegister(RepeatableFlush.class, RepeatableFlush::new);
        flush.writes.beginWrite(outside);
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        commit = writes.beginCommit(Frame.current());
    }

    /** A rollback that follows a failed commit proves nothing, so that commit stays in doubt. */
    @Override
    public void afterCompletion(int status) {
        if (commit != null && status == STATUS_COMMITTED) {
            commit.answered(SqlAnswer.SUCCEEDED);
        }
        writes.rolledBackTo(0);
    }
}
