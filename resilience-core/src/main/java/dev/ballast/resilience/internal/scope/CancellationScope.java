package dev.ballast.resilience.internal.scope;

import dev.ballast.resilience.Registration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Work that can be cancelled: an attempt under a time limit, one leg of a hedged call, or an asynchronous call. Of
 * {@link #cancel()} and {@link #finish()} the first wins, and that alone decides whether the work was cancelled.
 */
public final class CancellationScope extends Scope {

    private static final int RUNNING = 0;
    private static final int FINISHED = 1;
    private static final int CANCELLED = 2;

    private final Executor cancellations;
    private final boolean timed;
    private final @Nullable AtomicReference<@Nullable CancellationScope> writer;
    private volatile int state;
    private volatile boolean writesForbidden;
    private volatile boolean endsWithCall;
    private volatile @Nullable ThreadInterrupter interruption;
    private @Nullable List<CancellationHook> hooks;
    // Set before the scope is shared.
    private @Nullable CallersCancellation byCaller;

    private CancellationScope(
            Scope parent,
            @Nullable Deadline deadline,
            Executor cancellations,
            boolean timed,
            @Nullable AtomicReference<@Nullable CancellationScope> writer) {
        super(parent, deadline);
        this.cancellations = cancellations;
        this.timed = timed;
        this.writer = writer;
    }

    public static CancellationScope of(Scope parent, Executor cancellations) {
        return new CancellationScope(parent, parent.deadline(), cancellations, false, null);
    }

    /** Makes this the scope of a whole asynchronous call, which its caller gives up through the result. */
    public CallersCancellation cancellableByCaller() {
        CallersCancellation created = new CallersCancellation(this);
        byCaller = created;
        return created;
    }

    /** Null unless this is the scope of a whole asynchronous call. */
    public @Nullable CallersCancellation byCaller() {
        return byCaller;
    }

    /** Until the result is closed, {@code cancel(false)} on a call around this work does not reach it. */
    public Registration deferGentleCancellation() {
        List<Registration> deferrals = new ArrayList<>(2);
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope instanceof CancellationScope work && work.byCaller != null) {
                deferrals.add(work.byCaller.defer());
            }
        }
        return () -> deferrals.forEach(Registration::close);
    }

    /** For a fallback, which is held to the deadline that its call inherited, not to the one that it has used up. */
    public static CancellationScope forFallback(Scope parent, CallScope call, Executor cancellations) {
        CancellationScope work = new CancellationScope(
                parent, call.parent == null ? null : call.parent.deadline(), cancellations, false, null);
        work.endsWithCall = true;
        return work;
    }

    public static CancellationScope withDeadline(Scope parent, Deadline limit, Executor cancellations) {
        return new CancellationScope(parent, limit, cancellations, true, null);
    }

    /** For one of several copies of an attempt. The first to write takes the shared reference, and no other may write. */
    public static CancellationScope forHedgeLeg(
            Scope parent, Executor cancellations, @Nullable AtomicReference<@Nullable CancellationScope> writer) {
        return new CancellationScope(parent, parent.deadline(), cancellations, false, writer);
    }

    /** Never blocks. Returns false if the work had finished or was cancelled before. */
    public boolean cancel() {
        List<CancellationHook> pending;
        synchronized (this) {
            if (state != RUNNING) {
                return false;
            }
            state = CANCELLED;
            pending = takeHooks();
        }
        ThreadInterrupter running = interruption;
        if (running != null) {
            cancellations.execute(running::deliver);
        }
        pending.forEach(this::fire);
        return true;
    }

    /** The caller has stopped waiting for this work and may repeat it, so it must begin no more effects. */
    public void forbidWrites() {
        writesForbidden = true;
    }

    /** Returns false if the work was cancelled first. */
    public boolean finish() {
        List<CancellationHook> left;
        synchronized (this) {
            if (state == CANCELLED) {
                // What the work handed to other threads stays cancelled, but only for as long as the call lasts.
                endsWithCall = true;
                return false;
            }
            state = FINISHED;
            left = takeHooks();
        }
        // The cancellation of an enclosing scope may still be on its way to these hooks.
        if (!left.isEmpty() && !cancelled()) {
            // Work that was started here and runs on keeps its own hooks.
            left.stream().filter(hook -> hook.belongsTo(this)).forEach(CancellationHook::close);
        }
        return true;
    }

    /** Whether this very scope was cancelled. */
    public boolean wasCancelled() {
        return state == CANCELLED;
    }

    /** Until {@link #detachThread()}, the cancellation of this scope interrupts the current thread. */
    public void attachThread() {
        ThreadInterrupter mine = new ThreadInterrupter();
        interruption = mine;
        if (wasCancelled()) {
            mine.deliver();
        }
    }

    /** Clears the interrupt that this scope caused. If an enclosing scope has interrupted the thread too, it stays set. */
    public void detachThread() {
        ThreadInterrupter mine = interruption;
        if (mine == null || !mine.withdraw()) {
            return;
        }
        for (Scope scope = parent; scope != null; scope = scope.parent) {
            ThreadInterrupter outer = scope instanceof CancellationScope work ? work.interruption : null;
            if (outer != null) {
                outer.renew();
            }
        }
    }

    boolean timerRuns() {
        return timed && state == RUNNING;
    }

    boolean limitPassed(long now) {
        return timerRuns() && timeLeft(now) <= 0;
    }

    @Nullable
    ThreadInterrupter interruption() {
        return interruption;
    }

    @Override
    public boolean givenUp() {
        return writesForbidden;
    }

    /** False if this is a leg of a hedged call, and another leg has written. */
    public boolean claimWriting() {
        // Two legs may reach their first unsafe request together.
        return writer == null || writer.compareAndSet(null, this) || writer.get() == this;
    }

    void add(CancellationHook hook) {
        synchronized (this) {
            if (state == RUNNING) {
                if (hooks == null) {
                    hooks = new ArrayList<>(2);
                }
                hooks.add(hook);
            }
            if (state != CANCELLED) {
                return;
            }
        }
        fire(hook);
    }

    private void fire(CancellationHook hook) {
        if (hook.quick && !timed) {
            hook.run();
        } else {
            // One task each: a hook that blocks must not hold up the others.
            cancellations.execute(hook::run);
        }
    }

    synchronized void remove(CancellationHook hook) {
        if (hooks != null) {
            hooks.remove(hook);
        }
    }

    @Override
    public boolean ended() {
        if (state == FINISHED) {
            return true;
        }
        CallScope call = endsWithCall ? call() : null;
        return call != null && call.ended();
    }

    private List<CancellationHook> takeHooks() {
        List<CancellationHook> taken = hooks;
        hooks = null;
        return taken == null ? List.of() : taken;
    }
}
