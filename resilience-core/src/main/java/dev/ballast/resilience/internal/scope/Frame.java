package dev.ballast.resilience.internal.scope;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One link in the chain of what a thread is working for: a {@link RequestScope} at the root, a {@link Call} for each
 * protected call, and an {@link Abortable} for work that can be cut short. Carrying the innermost frame to another
 * thread carries them all.
 */
public abstract sealed class Frame permits RequestScope, Call, AttemptScope, Abortable, RepeatableScope, GivenUpScope {

    /** The key in a Reactor context, and in context-propagation. */
    public static final String KEY = "dev.ballast.frame";

    // An array, so that one lookup serves entry and exit, and an idle thread holds no class of ours.
    private static final ThreadLocal<@Nullable Object[]> SLOT = ThreadLocal.withInitial(() -> new Object[1]);

    final @Nullable Frame parent;
    private final @Nullable Deadline deadline;

    Frame(@Nullable Frame parent, @Nullable Deadline deadline) {
        this.parent = parent;
        this.deadline = deadline;
    }

    /** The innermost frame of this thread that is still in force. */
    public static @Nullable Frame current() {
        return live((Frame) slot()[0]);
    }

    /** The {@link #current()} frame, or null if this thread is outside protected calls. */
    public static @Nullable Frame currentInCall() {
        Frame frame = current();
        return frame == null || frame.call() == null ? null : frame;
    }

    /** Makes a frame this thread's, and returns the one to put back in a {@code finally}. */
    public static @Nullable Frame swap(@Nullable Frame frame) {
        @Nullable Object[] slot = slot();
        Frame previous = (Frame) slot[0];
        slot[0] = frame;
        return previous;
    }

    /** For the hot path: element 0 is this thread's frame. */
    public static @Nullable Object[] slot() {
        return SLOT.get();
    }

    /**
     * Skips what has ended, so that work which outlives a request or call is not held to its deadline for ever. Only the
     * ban on writing that a given-up attempt is under outlasts its frame.
     */
    public static @Nullable Frame live(@Nullable Frame frame) {
        return frame == null || !frame.ended() ? frame : survivorOf(frame);
    }

    private static @Nullable Frame survivorOf(Frame ended) {
        Frame live = ended;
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
        List<Interruption> deferred = new ArrayList<>(2);
        for (Frame frame = (Frame) slot()[0]; frame != null; frame = frame.parent) {
            Interruption interruption = frame instanceof Abortable work ? work.interruption() : null;
            if (interruption != null && interruption.defer()) {
                deferred.add(interruption);
            }
        }
        AtomicBoolean closed = new AtomicBoolean();
        return () -> {
            if (closed.compareAndSet(false, true)) {
                deferred.forEach(Interruption::resume);
            }
        };
    }

    abstract boolean ended();

    /** Whether the caller has stopped waiting for this very frame's work, and may repeat it. */
    boolean givenUp() {
        return false;
    }

    /** The earliest deadline of this frame and those around it. */
    public final @Nullable Deadline deadline() {
        return deadline;
    }

    /** Nanoseconds until the deadline, or {@link Nanos#FOREVER}. */
    public final long left(long now) {
        return deadline == null ? Nanos.FOREVER : deadline.left(now);
    }

    /** The innermost protected call, or null outside of any. */
    public final @Nullable Call call() {
        for (Frame frame = this; frame != null; frame = frame.parent) {
            if (frame instanceof Call call) {
                return call;
            }
            if (frame instanceof GivenUpScope remains) {
                return remains.call;
            }
        }
        return null;
    }

    public final @Nullable RequestScope request() {
        Frame root = this;
        while (root.parent != null) {
            root = root.parent;
        }
        return root instanceof RequestScope request ? request : null;
    }

    /** Whether a deadline or a cancellation can end this work early. */
    public final boolean stoppable() {
        Frame frame = this;
        while (frame != null && !(frame instanceof Abortable)) {
            frame = frame.parent;
        }
        return frame != null || deadline != null;
    }

    /** Whether this work, or work around it, was cut short: by a time limit, a cancellation or a faster hedge. */
    public final boolean aborted() {
        for (Frame frame = this; frame != null; frame = frame.parent) {
            if (frame instanceof Abortable work && work.cut()) {
                return true;
            }
        }
        return false;
    }

    /** As {@link #aborted()}, and also true when a time limit has passed that the timer has yet to notice. */
    public final boolean overdue(long now) {
        for (Frame frame = this; frame != null; frame = frame.parent) {
            if (frame instanceof Abortable work && (work.cut() || work.limitPassed(now))) {
                return true;
            }
        }
        return false;
    }

    /** Runs the hook once, on some other thread, when this work is cut short; at once if it has been. It may block. */
    public final Registration onAbort(Runnable action) {
        return register(new Hook(this, action, false));
    }

    /** For a hook that never blocks: a cancellation runs it in place, though a time limit never does. */
    public final Registration onAbortInPlace(Runnable action) {
        return register(new Hook(this, action, true));
    }

    private Registration register(Hook hook) {
        for (Frame frame = this; frame != null; frame = frame.parent) {
            if (frame instanceof Abortable work) {
                work.add(hook);
            }
        }
        return hook;
    }

    /** Marks every call around this point, and the request. Returns false if none of them takes it into account. */
    public final boolean note(Degradation degradation, boolean callsAreUnits) {
        boolean taken = false;
        for (Frame frame = this; frame != null; frame = frame.parent) {
            if (frame instanceof Call call) {
                taken = call.add(degradation) && callsAreUnits;
            } else if (frame instanceof RequestScope request) {
                taken = request.add(degradation);
            }
        }
        return taken;
    }
}
