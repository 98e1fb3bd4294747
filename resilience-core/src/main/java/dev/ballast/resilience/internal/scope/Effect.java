package dev.ballast.resilience.internal.scope;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.proof.Answer;
import dev.ballast.resilience.internal.proof.Meaning;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An action that is unsafe to repeat, such as a POST or a commit. From {@link #begin} on, every call around it may have
 * taken effect, until it is reported as {@link #notSent()} or an {@link Answer} proves otherwise.
 */
public final class Effect {

    private final List<Effects> calls;
    private final @Nullable String key;
    private final AtomicBoolean reported = new AtomicBoolean();

    private Effect(List<Effects> calls, @Nullable String key) {
        this.calls = calls;
        this.key = key;
    }

    /**
     * Call this just before sending.
     *
     * @throws CancellationException if it must not be sent: a hedge or a retry has taken over the call
     */
    public static Effect begin(Frame at, @Nullable String idempotencyKey) {
        Effect effect = open(at, idempotencyKey);
        // Checked last: either a caller that gives up sees this effect, or this sees that the caller gave up.
        if (!mayWrite(at)) {
            effect.notSent();
            throw refusal();
        }
        return effect;
    }

    /** For a write that comes to light only when it has taken effect. */
    public static void happened(Frame at) {
        open(at, null).report(Meaning.DONE);
    }

    private static Effect open(Frame at, @Nullable String idempotencyKey) {
        List<Effects> calls = new ArrayList<>(2);
        for (Frame frame = at; frame != null && !(frame instanceof RepeatableScope); frame = frame.parent) {
            if (frame instanceof Call call) {
                calls.add(call.openEffects());
            }
        }
        calls.forEach(effects -> effects.begun(idempotencyKey));
        return new Effect(calls, idempotencyKey);
    }

    /** Whether a write here would keep some call around it from being retried or hedged. */
    public static boolean limitsRetries(Frame at) {
        return retrying(at).stream().anyMatch(call -> call.site().idempotency() != Idempotency.NATURAL);
    }

    static void checkMayWrite(@Nullable Frame at) {
        if (!mayWrite(at)) {
            throw refusal();
        }
    }

    static CancellationException refusal() {
        return new CancellationException(
                "The attempt that this work belongs to was given up, so it may not write. Wrap work that should outlive its attempt in Ballast.detached.");
    }

    private static boolean mayWrite(@Nullable Frame at) {
        for (Frame frame = at; frame != null && !(frame instanceof RepeatableScope); frame = frame.parent) {
            if (frame.givenUp() || (frame instanceof Abortable work && !work.claimWriting())) {
                return false;
            }
        }
        return true;
    }

    /** For a request of which only its route is known. */
    public static @Nullable String keyFor(Frame at, String route, @Nullable String own) {
        return keyFor(at, route, "", own);
    }

    /**
     * The {@code Idempotency-Key} for an unsafe request: within a {@code KEYED} call, one that is stable across
     * attempts; elsewhere the application's own.
     *
     * @param route what a retry of this request has in common with it for certain, such as its method and path
     * @param detail what tells it from others on that route; equal requests are told apart by their order
     * @param own the key that the application set, if any
     */
    public static @Nullable String keyFor(Frame at, String route, String detail, @Nullable String own) {
        String fresh = own;
        for (Call call : retrying(at)) {
            if (call.site().idempotency() == Idempotency.KEYED) {
                fresh = fresh == null ? RandomKeys.next() : fresh;
                String key = call.openEffects().keys().key(route, detail, fresh, at);
                if (key != null) {
                    return key;
                }
            }
        }
        return fresh;
    }

    /** Whether {@link #keyFor} chooses the key here. */
    public static boolean keyed(Frame at) {
        return retrying(at).stream().anyMatch(call -> call.site().idempotency() == Idempotency.KEYED);
    }

    /** A number, at first zero, that a request shares with its retries: the client notes there what it has read. */
    public static AtomicLong uploadFor(Frame at, String route, String detail) {
        for (Call call : retrying(at)) {
            AtomicLong known = call.openEffects().keys().upload(route, detail, at);
            if (known != null) {
                return known;
            }
        }
        return new AtomicLong();
    }

    /** Before a retry: the requests of the last attempt will come again, and must get the same keys. */
    public static void rewind(Call call) {
        for (Call each : retrying(call)) {
            Effects effects = each.effects();
            if (effects != null) {
                effects.keys().release(call);
            }
        }
    }

    /** Whether one frame is the other, or lies inside it. */
    public static boolean within(Frame inner, Frame outer) {
        Frame frame = inner;
        while (frame != null && frame != outer) {
            frame = frame.parent;
        }
        return frame != null;
    }

    /** No byte of it has left this process, or ever will. */
    public void notSent() {
        report(Meaning.REFUSED);
    }

    /** Only the first report counts. */
    public void answered(Answer answer) {
        report(answer.meaning(key != null));
    }

    private void report(Meaning answer) {
        if (reported.compareAndSet(false, true)) {
            calls.forEach(effects -> effects.answered(key, answer));
        }
    }

    /** The calls around a point that may repeat it, outermost first. */
    private static List<Call> retrying(Frame at) {
        List<Call> calls = new ArrayList<>(2);
        for (Frame frame = at; frame != null && !(frame instanceof RepeatableScope); frame = frame.parent) {
            if (frame instanceof Call call && call.site().idempotency() != null && !call.ended()) {
                calls.add(0, call);
            }
        }
        return calls;
    }
}
