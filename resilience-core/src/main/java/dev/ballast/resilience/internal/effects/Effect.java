package dev.ballast.resilience.internal.effects;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.failure.proof.WriteAnswer;
import dev.ballast.resilience.internal.failure.proof.WriteOutcome;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.RepeatableScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An action that is unsafe to repeat, such as sending an order or a commit. Its client reports only what it saw. What that
 * proves is decided by a {@link WriteAnswer}, and what follows for a retry by the {@link CallEffects} of each call around
 * it. The rule is that <b>a write counts as made from just before it is sent, until something proves that it was
 * not</b>.
 *
 * <pre>
 * begin --+-- no report, or UNCLEAR -- open: it may have happened
 *         +-- DONE ------------------- it has happened
 *         +-- notSent, or REFUSED ---- this request did nothing
 *         +-- DECLINED --------------- nothing has happened under its key
 *         +-- IN_PROGRESS, CONFLICT -- open while an earlier request under its key is
 * </pre>
 *
 * <p>Only the first report counts, and none has to come: a timeout or a lost connection leaves the effect open.
 *
 * <p><b>Without a key,</b> an effect that is open or done stops the retries of every call around it that is not {@code
 * NATURAL}. If such a call fails, its caller is told that the outcome is unknown.
 *
 * <p><b>With a key,</b> the requests under that key share one state across attempts, and a {@code KEYED} call may send
 * them again. A refusal clears only its own request, because the server may have refused it for repeating one that it
 * carried out. A success or a decline settles all of them. A call that fails after a success has a known outcome only if
 * that success was the latest answer under the key.
 *
 * <p><b>A write and a retry can race,</b> when the write is on another thread. The writer records its effect and then
 * checks that its attempt has not been given up. The retry gives the attempt up and then reads the effects. So at least
 * one sees the other: the write is refused, or there is no retry.
 *
 * <p>Writes in a database transaction are no effect until its commit begins; see {@link OpenTransaction}.
 */
public final class Effect {

    private final List<CallEffects> calls;
    private final @Nullable String key;
    private final boolean request;
    private final AtomicBoolean reported = new AtomicBoolean();

    private Effect(List<CallEffects> calls, @Nullable String key, boolean request) {
        this.calls = calls;
        this.request = request;
        this.key = key;
    }

    /**
     * Call this just before sending.
     *
     * @throws CancellationException if it must not be sent: a hedge or a retry has taken over the call
     */
    public static Effect begin(Scope at, @Nullable String idempotencyKey) {
        return checked(open(at, idempotencyKey, false), at);
    }

    /** The same for a request, whose key is that of {@link #keyFor}. */
    public static Effect beginRequest(Scope at, @Nullable String idempotencyKey) {
        return checked(open(at, idempotencyKey, true), at);
    }

    private static Effect checked(Effect effect, Scope at) {
        // Checked last: either a caller that gives up sees this effect, or this sees that the caller gave up.
        if (!mayWrite(at)) {
            effect.notSent();
            throw refusal();
        }
        return effect;
    }

    /** For a write that comes to light only when it has taken effect. */
    public static void happened(Scope at) {
        open(at, null, false).report(WriteOutcome.DONE);
    }

    private static Effect open(Scope at, @Nullable String idempotencyKey, boolean request) {
        List<CallEffects> calls = new ArrayList<>(2);
        for (Scope scope = at; scope != null && !(scope instanceof RepeatableScope); scope = scope.parent()) {
            if (scope instanceof CallScope call) {
                calls.add(CallEffects.open(call));
            }
        }
        calls.forEach(effects -> effects.begun(idempotencyKey, request));
        return new Effect(calls, idempotencyKey, request);
    }

    /** Whether a write here would keep some call around it from being retried or hedged. */
    public static boolean limitsRetries(Scope at) {
        return retrying(at).stream().anyMatch(call -> call.site().idempotency() != Idempotency.NATURAL);
    }

    static void checkMayWrite(@Nullable Scope at) {
        if (!mayWrite(at)) {
            throw refusal();
        }
    }

    static CancellationException refusal() {
        return new CancellationException(
                "The attempt that this work belongs to was given up, so it may not write. Wrap work that should outlive its attempt in Ballast.detached.");
    }

    static boolean mayWrite(@Nullable Scope at) {
        for (Scope scope = at; scope != null && !(scope instanceof RepeatableScope); scope = scope.parent()) {
            if (scope.givenUp() || (scope instanceof CancellationScope work && !work.claimWriting())) {
                return false;
            }
        }
        return true;
    }

    /** For a request of which only its route is known. */
    public static @Nullable String keyFor(Scope at, String route, @Nullable String own) {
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
    public static @Nullable String keyFor(Scope at, String route, String detail, @Nullable String own) {
        String fresh = own;
        for (CallScope call : retrying(at)) {
            if (call.site().idempotency() == Idempotency.KEYED) {
                fresh = fresh == null ? RandomKeys.next() : fresh;
                String key = CallEffects.open(call).keys().key(route, detail, fresh, at);
                if (key != null) {
                    return key;
                }
            }
        }
        return fresh;
    }

    /** Whether {@link #keyFor} chooses the key here. */
    public static boolean keyed(Scope at) {
        return retrying(at).stream().anyMatch(call -> call.site().idempotency() == Idempotency.KEYED);
    }

    /** A number, at first zero, that a request shares with its retries: the client notes there what it has read. */
    public static AtomicLong uploadFor(Scope at, String route, String detail) {
        for (CallScope call : retrying(at)) {
            AtomicLong known = CallEffects.open(call).keys().upload(route, detail, at);
            if (known != null) {
                return known;
            }
        }
        return new AtomicLong();
    }

    /** Before a retry: the requests of the last attempt will come again, and must get the same keys. */
    public static void rewind(CallScope call) {
        for (CallScope each : UnseenWriteKeys.repeating(call)) {
            CallEffects effects = CallEffects.of(each);
            if (effects != null) {
                effects.keys().release(call);
            }
        }
    }

    /** No byte of it has left this process, or ever will. */
    public void notSent() {
        report(WriteOutcome.REFUSED);
    }

    /** Only the first report counts. */
    public void answered(WriteAnswer answer) {
        report(answer.meaning(key != null));
    }

    private void report(WriteOutcome answer) {
        if (reported.compareAndSet(false, true)) {
            calls.forEach(effects -> effects.answered(key, request, answer));
        }
    }

    /** The calls around a point that may repeat it, outermost first. */
    private static List<CallScope> retrying(Scope at) {
        List<CallScope> calls = new ArrayList<>(2);
        for (Scope scope = at; scope != null && !(scope instanceof RepeatableScope); scope = scope.parent()) {
            if (scope instanceof CallScope call && call.site().idempotency() != null && !call.ended()) {
                calls.add(0, call);
            }
        }
        return calls;
    }
}
