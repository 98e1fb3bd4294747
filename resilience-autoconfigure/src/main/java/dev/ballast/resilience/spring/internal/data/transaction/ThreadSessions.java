package dev.ballast.resilience.spring.internal.data.transaction;

import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.scope.AttemptScope;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.hibernate.engine.spi.SessionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The Hibernate sessions that outlive an attempt on this thread: a caller's transaction's, or that of open-in-view. */
final class ThreadSessions {

    private ThreadSessions() {}

    /** Whether a session that the attempt may have got entities from has unsaved changes. */
    static boolean anyDirty(Predicate<Object> readFrom) {
        boolean autoCommit = readFrom.test(AttemptScope.AUTO_COMMIT);
        return any(
                bound(),
                session -> (readFrom.test(session) || (autoCommit && !session.isTransactionInProgress()))
                        && session.isDirty());
    }

    /**
     * Tells each retried call, when it first comes to the session of open-in-view, whether its caller has left changes
     * there. That cannot wait for a failure: a rollback clears the session.
     */
    static void noteCallersChanges(@Nullable Scope at) {
        if (at == null || TransactionSynchronizationManager.isActualTransactionActive()) {
            return;
        }
        Boolean changed = null;
        for (Scope scope = at; scope != null; scope = scope.parent()) {
            if (scope instanceof CallScope call && isRetried(call) && call.metCallersChanges() == null) {
                if (changed == null) {
                    List<EntityManagerHolder> sessions = bound();
                    if (sessions.isEmpty()) {
                        return;
                    }
                    changed = any(sessions, UnsavedChanges::in);
                }
                call.metCallersChanges(changed);
            }
        }
    }

    static boolean allSavedOrDropped() {
        return !any(bound(), UnsavedChanges::in);
    }

    private static boolean isRetried(CallScope call) {
        boolean observed = call.site().owner() instanceof MethodContext method && method.observes(RetryPolicy.RETRY);
        return (call.site().idempotency() != null || observed) && !call.ended();
    }

    private static List<EntityManagerHolder> bound() {
        List<EntityManagerHolder> holders = new ArrayList<>();
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof EntityManagerHolder holder) {
                holders.add(holder);
            }
        }
        return holders;
    }

    private static boolean any(List<EntityManagerHolder> holders, Predicate<SessionImplementor> changed) {
        try {
            return holders.stream()
                    .map(EntityManagerHolder::getEntityManager)
                    .anyMatch(entities -> entities.isOpen()
                            && entities.getDelegate() instanceof SessionImplementor session
                            && !session.isDefaultReadOnly()
                            && changed.test(session));
        } catch (RuntimeException | LinkageError cannotTell) {
            return true;
        }
    }
}
