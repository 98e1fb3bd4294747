package dev.ballast.resilience.internal.scope;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of a call that may be retried. Work that the attempt hands to another thread keeps this scope, and so can
 * be told apart from the work of the next attempt.
 */
public final class AttemptScope extends Scope {

    /** Stands for whichever session may have sent a statement outside a transaction. */
    public static final Object AUTO_COMMIT = new Object();

    private static final int MAX_SESSIONS = 16;
    private static final AtomicIntegerFieldUpdater<AttemptScope> UNCOMMITTED =
            AtomicIntegerFieldUpdater.newUpdater(AttemptScope.class, "uncommitted");

    private final Thread thread = Thread.currentThread();
    private volatile int uncommitted;
    private volatile boolean givenUp;
    // No initial value: writing a volatile field would cost every attempt a memory fence.
    private volatile @Nullable List<Object> sessions;

    public AttemptScope(Scope parent) {
        super(parent, parent.deadline());
    }

    /** Notes that the attempts around a scope have read from an ORM session of this thread, and so may hold its entities. */
    public static void noteRead(@Nullable Scope at, Object session) {
        for (Scope scope = at; scope != null; scope = scope.parent) {
            if (scope instanceof AttemptScope attempt && attempt.beganOnThisThread() && !attempt.readFrom(session)) {
                List<Object> more = new ArrayList<>(Objects.requireNonNullElse(attempt.sessions, List.of()));
                more.add(session);
                attempt.sessions = more;
            }
        }
    }

    /** See {@link #noteRead}. An attempt that has used too many sessions to list is taken to have read from all. */
    public boolean readFrom(Object session) {
        List<Object> known = sessions;
        return known != null && (known.size() == MAX_SESSIONS || known.contains(session));
    }

    /** From now on no thread that works for this attempt may write. Call it before looking at what was written. */
    public void giveUp() {
        givenUp = true;
    }

    /** Whether a transaction holds writes of this attempt and can still commit them, so that a retry would add more. */
    public boolean leftUncommittedWrites() {
        return uncommitted > 0;
    }

    public boolean beganOnThisThread() {
        return thread == Thread.currentThread();
    }

    public void countUncommitted(int change) {
        UNCOMMITTED.addAndGet(this, change);
    }

    @Override
    public boolean givenUp() {
        return givenUp;
    }

    @Override
    public boolean ended() {
        return parent == null || parent.ended();
    }
}
