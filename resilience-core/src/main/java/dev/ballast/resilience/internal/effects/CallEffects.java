package dev.ballast.resilience.internal.effects;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.failure.proof.WriteOutcome;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.RepeatableScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one call may have changed elsewhere, over all its attempts. It tracks up to 1,024 keys. */
public final class CallEffects {

    static final int MAX_KEYS = 1024;

    private final RequestKeys keys = new RequestKeys();
    private final Map<String, Keyed> keyed = new LinkedHashMap<>();
    private int unkeyed;
    private int unkeyedRequests;
    private long unrepeatable;
    private volatile boolean repeatableWrite;

    /** The effects in and below a call, or null if there have been none. */
    public static @Nullable CallEffects of(CallScope call) {
        return (CallEffects) call.attachment();
    }

    /** The same, created if need be. */
    static CallEffects open(CallScope call) {
        return (CallEffects) call.attachIfAbsent(CallEffects::new);
    }

    /**
     * Notes a write that its protocol allows to be repeated, such as a replacement, for the calls around it that may repeat nothing. A
     * failure to connect later in the same attempt must not make them send it again.
     */
    public static void noteRepeatableWrite(Scope at) {
        for (Scope scope = at; scope != null && !(scope instanceof RepeatableScope); scope = scope.parent()) {
            if (scope instanceof CallScope call
                    && (call.site().idempotency() == Idempotency.NONE
                            || call.site().retriesOff())) {
                CallEffects.open(call).repeatableWrite = true;
            }
        }
    }

    /** Whether a retry would send again what {@link Idempotency#NONE} forbids to repeat. */
    public boolean anySent() {
        return repeatableWrite || anyUnrepeatable() || any();
    }

    /** Whether a call within this one has made an {@link UnrepeatableAttempt} that may have sent something. */
    public synchronized boolean anyUnrepeatable() {
        return unrepeatable > 0;
    }

    /** Whether anything may have happened. */
    public synchronized boolean any() {
        return unkeyed > 0 || keyed.values().stream().anyMatch(Keyed::possible);
    }

    /** How many writes may have happened. Those under one key count as one. */
    public synchronized int count() {
        return unkeyed + possibleKeys().size();
    }

    /** Whether something may have happened that no key protects from happening twice. */
    public synchronized boolean anyUnkeyed() {
        return unkeyed > 0 || (keys.overflowed() && any());
    }

    /** The same if every request had been given a key, which an observed retry does not do. */
    public synchronized boolean anyThatTakesNoKey() {
        return unkeyed > unkeyedRequests;
    }

    /** Whether some write may have happened although its latest request did not end in a whole success. */
    public synchronized boolean anyOpen() {
        return anyUnkeyed() || keyed.values().stream().anyMatch(Keyed::unconfirmed);
    }

    /** Whether a server said that it is still working on one of the keys. */
    public synchronized boolean inProgress() {
        return keyed.values().stream().anyMatch(state -> state.inProgress);
    }

    public synchronized List<String> possibleKeys() {
        return keyed.entrySet().stream()
                .filter(entry -> entry.getValue().possible())
                .map(Map.Entry::getKey)
                .toList();
    }

    RequestKeys keys() {
        return keys;
    }

    synchronized void countUnrepeatable(int change) {
        unrepeatable += change;
    }

    synchronized void begun(@Nullable String key, boolean request) {
        if (key == null || (keyed.size() >= MAX_KEYS && !keyed.containsKey(key))) {
            unkeyed++;
            unkeyedRequests += request && key == null ? 1 : 0;
        } else {
            keyed.computeIfAbsent(key, unused -> new Keyed()).open++;
        }
    }

    synchronized void answered(@Nullable String key, boolean request, WriteOutcome answer) {
        Keyed state = key == null ? null : keyed.get(key);
        if (state != null) {
            state.answered(answer);
        } else if (answer == WriteOutcome.REFUSED || answer == WriteOutcome.DECLINED) {
            unkeyed--;
            unkeyedRequests -= request && key == null ? 1 : 0;
        }
    }

    /** The requests under one key. */
    private static final class Keyed {
        /** How many of them may have taken effect without saying so. */
        int open;
        /** Whether one of them succeeded. */
        boolean done;
        /** Whether the latest answer was a success. */
        boolean confirmed;

        boolean inProgress;

        boolean possible() {
            return done || open > 0;
        }

        /** A failure of a repeat must not pass for the outcome of a write that an earlier attempt has made. */
        boolean unconfirmed() {
            return open > 0 || (done && !confirmed);
        }

        void answered(WriteOutcome answer) {
            inProgress = answer == WriteOutcome.IN_PROGRESS || (answer == WriteOutcome.CONFLICT && open > 1);
            confirmed = answer == WriteOutcome.DONE;
            done |= confirmed;
            if (answer == WriteOutcome.REFUSED) {
                open = Math.max(0, open - 1);
            } else if (!inProgress && answer != WriteOutcome.UNCLEAR) {
                open = 0;
            }
        }
    }
}
