package dev.ballast.resilience.internal.scope;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * What a thread is working for. Scopes form a chain from the innermost piece of work out to the request. A thread holds
 * only the innermost one, so carrying that one to another thread carries them all. A chain may look like this:
 *
 * <pre>
 * RequestScope               the incoming request: its deadline, its caller, its calls and its degradations
 *   CallScope                a protected call, over all its attempts: its total limit, and its writes
 *     AttemptScope           one attempt of a call that may be retried
 *       CancellationScope    the attempt's time limit, a leg of a hedge, or an asynchronous call
 *         RepeatableScope    work whose writes do not count, such as fetching a token
 *           CallScope        a protected call inside that, and so on
 * </pre>
 *
 * <p><b>Down the chain goes the deadline.</b> Each scope stores the earliest of its own and its parent's, so reading it
 * walks nothing. Cancellation goes down too: work is cancelled if any scope around it is. <b>Up the chain go the
 * records.</b> A degradation is added to every call around it and to the request. A write is added to every call around
 * it, but only as far as the next {@link RepeatableScope}.
 *
 * <p><b>Lifetimes.</b> A parent is fixed when its child is created, and whoever opens a scope ends it. A request ends
 * with its response, and a call when its caller has the outcome. An attempt ends with its call. A cancellation scope
 * ends when its work finishes in time; if it was cancelled, it lasts until its call ends, so that the tasks which it
 * started see the cancellation. A repeatable scope ends when it is closed, or with its parent.
 *
 * <p><b>Work can outlive its scope,</b> as a task on an executor does. Nothing takes an ended scope off such a thread.
 * Instead {@link #current()} skips what has ended, so that the task is not held to an old deadline for ever. One thing
 * survives. If a skipped attempt was <i>given up</i>, its caller was told that it failed and may have repeated it, so a
 * {@link GivenUpScope} takes its place and forbids every write.
 *
 * <p>Three words are kept apart. A scope is <i>cancelled</i> to stop its work. A client's hook may then <i>abort</i>
 * the I/O of a request. An attempt is <i>given up</i> when its caller no longer waits for it, whether or not it stopped.
 *
 * <p>Whoever calls {@link #swap} puts the previous scope back in a {@code finally}. Any thread may read a scope.
 */
public abstract sealed class Scope
        permits RequestScope, CallScope, AttemptScope, CancellationScope, RepeatableScope, GivenUpScope, ObservedScope {

    /** The key in a Reactor context, and in context-propagation. */
    public static final String KEY = "dev.ballast.frame";

    // An array, so that one lookup serves entry and exit, and an idle thread holds no class of ours.
    private static final ThreadLocal<@Nullable Object[]> SLOT = ThreadLocal.withInitial(() -> new Object[1]);

    final @Nullable Scope parent;
    private final @Nullable Deadline deadline;

    Scope(@Nullable Scope parent, @Nullable Deadline deadline) {
        this.parent = parent;
        this.deadline = deadline;
    }

    /** The innermost scope of this thread that is still in force. */
    public static @Nullable Scope current() {
        return innermostLive((Scope) slot()[0]);
    }

    /** The {@link #current()} scope, or null if this thread is outside protected calls. */
    public static @Nullable Scope currentInCall() {
        Scope scope = current();
        return scope == null || scope.call() == null ? null : scope;
    }

    /** Makes a scope this thread's, and returns the one to put back in a {@code finally}. */
    public static @Nullable Scope swap(@Nullable Scope scope) {
        @Nullable Object[] slot = slot();
        Scope previous = (Scope) slot[0];
        slot[0] = scope;
        return previous;
    }

    /** Runs the task on this thread as work for that scope, or for none. */
    public static void runIn(@Nullable Scope scope, Runnable task) {
        Scope before = swap(scope);
        try {
            task.run();
        } finally {
            swap(before);
        }
    }

    /** For the hot path: element 0 is this thread's scope. */
    public static @Nullable Object[] slot() {
        return SLOT.get();
    }

    /**
     * Skips what has ended, so that work which outlives a request or call is not held to its deadline for ever. Only the
     * ban on writing that a given-up attempt is under outlasts its scope.
     */
    public static @Nullable Scope innermostLive(@Nullable Scope scope) {
        return scope == null || !scope.ended() ? scope : survivorOf(scope);
    }

    private static @Nullable Scope survivorOf(Scope ended) {
        Scope live = ended;
        boolean repeatable = false;
        boolean givenUp = false;
        while (live != null && live.ended()) {
            repeatable |= live instanceof RepeatableScope;
            givenUp |= !repeatable && live.givenUp();
            live = live.parent;
        }
        return givenUp ? new GivenUpScope(live, ended.call()) : live;
    }

    /**
     * Keeps Ballast from interrupting this thread until the result is closed, which any thread may do. An interrupt that
     * falls due meanwhile is delivered then, and one that has been delivered is lifted until then.
     */
    public static Registration deferInterrupts() {
        List<ThreadInterrupter> deferred = new ArrayList<>(2);
        for (Scope scope = (Scope) slot()[0]; scope != null; scope = scope.parent) {
            ThreadInterrupter interruption = scope instanceof CancellationScope work ? work.interruption() : null;
            if (interruption != null && interruption.defer()) {
                deferred.add(interruption);
            }
        }
        AtomicBoolean closed = new AtomicBoolean();
        return () -> {
            if (closed.compareAndSet(false, true)) {
                deferred.forEach(ThreadInterrupter::resume);
            }
        };
    }

    /** The scope around this one, or null at the root. */
    public final @Nullable Scope parent() {
        return parent;
    }

    /** Whether this scope is the other one, or lies inside it. */
    public final boolean isWithin(Scope outer) {
        Scope scope = this;
        while (scope != null && scope != outer) {
            scope = scope.parent;
        }
        return scope != null;
    }

    /** Whether the work of this scope is over, so that a thread which still carries it no longer works for it. */
    public abstract boolean ended();

    /** Whether the caller has stopped waiting for this very scope's work, and may repeat it. */
    public boolean givenUp() {
        return false;
    }

    /** The earliest deadline of this scope and those around it. */
    public final @Nullable Deadline deadline() {
        return deadline;
    }

    /** Nanoseconds until the deadline, or {@link Nanos#FOREVER}. */
    public final long timeLeft(long now) {
        return deadline == null ? Nanos.FOREVER : deadline.timeLeft(now);
    }

    /** The innermost call around this point that is retried or hedged, if any. */
    public final @Nullable CallScope retriedCall() {
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope instanceof CallScope call && call.site().idempotency() != null && !call.ended()) {
                return call;
            }
        }
        return null;
    }

    /** The innermost protected call, or null outside of any. */
    public final @Nullable CallScope call() {
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope instanceof CallScope call) {
                return call;
            }
            if (scope instanceof GivenUpScope remains) {
                return remains.call;
            }
        }
        return null;
    }

    /** The outermost scope of this chain, which may be this one. */
    public final Scope root() {
        Scope root = this;
        while (root.parent != null) {
            root = root.parent;
        }
        return root;
    }

    public final @Nullable RequestScope request() {
        return root() instanceof RequestScope request ? request : null;
    }

    /** Whether this is work for a request that takes part in a marked drill. */
    public final boolean marked() {
        RequestScope request = request();
        return request != null && request.mark() != null;
    }

    /** Whether a deadline or a cancellation can end this work early. */
    public final boolean cancellable() {
        Scope scope = this;
        while (scope != null && !(scope instanceof CancellationScope)) {
            scope = scope.parent;
        }
        return scope != null || deadline != null;
    }

    /** Whether the time limit of the innermost call has a timer running that cancels this work at its deadline. */
    public final boolean cancelledAtItsDeadline() {
        for (Scope scope = this; scope != null && !(scope instanceof CallScope); scope = scope.parent) {
            if (scope instanceof CancellationScope work && work.timerRuns()) {
                return Objects.equals(work.deadline(), deadline);
            }
        }
        return false;
    }

    /** Whether this work, or work around it, was cancelled: by a time limit, its caller or a faster hedge. */
    public final boolean cancelled() {
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope instanceof CancellationScope work && work.wasCancelled()) {
                return true;
            }
        }
        return false;
    }

    /** As {@link #cancelled()}, and also true when a time limit has passed that the timer has yet to notice. */
    public final boolean overdue(long now) {
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope instanceof CancellationScope work && (work.wasCancelled() || work.limitPassed(now))) {
                return true;
            }
        }
        return false;
    }

    /** Runs the hook once, on some other thread, when this work is cancelled; at once if it has been. It may block. */
    public final Registration onCancel(Runnable action) {
        return register(new CancellationHook(this, action, false));
    }

    /** The same for a hook that never blocks. It runs on the thread that cancels, unless that is the timer. */
    public final Registration onCancelInPlace(Runnable action) {
        return register(new CancellationHook(this, action, true));
    }

    private Registration register(CancellationHook hook) {
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope instanceof CancellationScope work) {
                work.add(hook);
            }
        }
        return hook;
    }

    /** Adds it to every call around this point, and to the request. Returns whether a response will be counted with it. */
    public final boolean recordDegradation(Degradation degradation, boolean callsAreResponses) {
        boolean taken = false;
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope instanceof CallScope call) {
                taken = call.add(degradation) && callsAreResponses;
            } else if (scope instanceof RequestScope request) {
                taken = request.add(degradation);
            }
        }
        return taken;
    }

    /** Undoes one {@link #recordDegradation} of what another service has reported. */
    final void withdrawDegradation(Degradation reported) {
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope instanceof CallScope call) {
                call.withdraw(reported);
            } else if (scope instanceof RequestScope request) {
                request.withdraw(reported);
            }
        }
    }
}
