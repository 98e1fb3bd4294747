package dev.ballast.resilience.internal.scope;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Work that can be cut short: an attempt under a time limit, one leg of a hedged call, or an asynchronous call. Of
 * {@link #abort()} and {@link #finish()} the first wins, and that alone decides whether the work was cut short.
 */
public final class Abortable extends Frame {

    private static final int RUNNING = 0;
    private static final int FINISHED = 1;
    private static final int CUT = 2;

    private final Executor aborts;
    private final boolean timed;
    private final @Nullable AtomicReference<@Nullable Abortable> writer;
    private volatile int state;
    private volatile boolean disowned;
    private volatile boolean endsWithCall;
    private volatile @Nullable Interruption interruption;
    private @Nullable List<Hook> hooks;

    private Abortable(
            Frame parent,
            @Nullable Deadline deadline,
            Executor aborts,
            boolean timed,
            @Nullable AtomicReference<@Nullable Abortable> writer) {
        super(parent, deadline);
        this.aborts = aborts;
        this.timed = timed;
        this.writer = writer;
    }

    public static Abortable cancellable(Frame parent, Executor aborts) {
        return new Abortable(parent, parent.deadline(), aborts, false, null);
    }

    /** For a fallback, which is held to the deadline that its call inherited, not to the one that it has used up. */
    public static Abortable afterwards(Frame parent, Call call, Executor aborts) {
        Abortable work =
                new Abortable(parent, call.parent == null ? null : call.parent.deadline(), aborts, false, null);
        work.endsWithCall = true;
        return work;
    }

    public static Abortable limited(Frame parent, Deadline limit, Executor aborts) {
        return new Abortable(parent, limit, aborts, true, null);
    }

    /** One of several that run side by side. Of the legs that share a writer, only one may have effects. */
    public static Abortable leg(Frame parent, Executor aborts, @Nullable AtomicReference<@Nullable Abortable> writer) {
        return new Abortable(parent, parent.deadline(), aborts, false, writer);
    }

    /** Never blocks. Returns false if the work had finished or was cut short before. */
    public boolean abort() {
        List<Hook> pending;
        synchronized (this) {
            if (state != RUNNING) {
                return false;
            }
            state = CUT;
            pending = takeHooks();
        }
        Interruption running = interruption;
        if (running != null) {
            aborts.execute(running::deliver);
        }
        pending.forEach(this::fire);
        return true;
    }

    /** The caller has stopped waiting for this work and may repeat it, so it must begin no more effects. */
    public void disown() {
        disowned = true;
    }

    /** Returns false if the work was cut short first. */
    public boolean finish() {
        List<Hook> left;
        synchronized (this) {
            if (state == CUT) {
                // What the work handed to other threads stays cut short, but only for as long as the call lasts.
                endsWithCall = true;
                return false;
            }
            state = FINISHED;
            left = takeHooks();
        }
        // An enclosing abort may still be on its way to these hooks.
        if (!left.isEmpty() && !aborted()) {
            // Work that was started here and runs on keeps its own hooks.
            left.stream().filter(hook -> hook.belongsTo(this)).forEach(Hook::close);
        }
        return true;
    }

    /** Whether this very frame was aborted. */
    public boolean cut() {
        return state == CUT;
    }

    /** Until {@link #detach()}, an abort of this frame interrupts the current thread. */
    public void attach() {
        Interruption mine = new Interruption();
        interruption = mine;
        if (cut()) {
            mine.deliver();
        }
    }

    /** Takes back this frame's interrupt, and leaves that of an enclosing one standing. */
    public void detach() {
        Interruption mine = interruption;
        if (mine == null || !mine.withdraw()) {
            return;
        }
        for (Frame frame = parent; frame != null; frame = frame.parent) {
            Interruption outer = frame instanceof Abortable work ? work.interruption : null;
            if (outer != null) {
                outer.renew();
            }
        }
    }

    boolean limitPassed(long now) {
        return timed && state == RUNNING && left(now) <= 0;
    }

    @Nullable
    Interruption interruption() {
        return interruption;
    }

    @Override
    boolean givenUp() {
        return disowned;
    }

    /** False if this is a leg of a hedged call, and another leg has written. */
    boolean claimWriting() {
        // Two legs may reach their first unsafe request together.
        return writer == null || writer.compareAndSet(null, this) || writer.get() == this;
    }

    void add(Hook hook) {
        synchronized (this) {
            if (state == RUNNING) {
                if (hooks == null) {
                    hooks = new ArrayList<>(2);
                }
                hooks.add(hook);
            }
            if (state != CUT) {
                return;
            }
        }
        fire(hook);
    }

    private void fire(Hook hook) {
        if (hook.quick && !timed) {
            hook.run();
        } else {
            // One task each: a hook that blocks must not hold up the others.
            aborts.execute(hook::run);
        }
    }

    synchronized void remove(Hook hook) {
        if (hooks != null) {
            hooks.remove(hook);
        }
    }

    @Override
    boolean ended() {
        if (state == FINISHED) {
            return true;
        }
        Call call = endsWithCall ? call() : null;
        return call != null && call.ended();
    }

    private List<Hook> takeHooks() {
        List<Hook> taken = hooks;
        hooks = null;
        return taken == null ? List.of() : taken;
    }
}
