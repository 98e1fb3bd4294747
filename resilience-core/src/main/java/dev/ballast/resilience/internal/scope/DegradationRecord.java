package dev.ballast.resilience.internal.scope;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** The degradations of one request or call: at most 64 distinct ones. Once it is closed it takes no more. */
class DegradationRecord {

    private static final int MAX_DEGRADATIONS = 64;
    private static final AtomicReferenceFieldUpdater<DegradationRecord, State> STATE =
            AtomicReferenceFieldUpdater.newUpdater(DegradationRecord.class, State.class, "state");

    /** Null while it is open and empty, since even a volatile field's first value costs a fence. */
    private volatile @Nullable State state;

    /** How many replies have reported each of its degradations that came from another service. */
    private @Nullable Map<Degradation, Integer> replies;

    /** Returns false if it has been closed. */
    boolean add(Degradation degradation) {
        return degradation.downstream() ? addReported(degradation) : addDistinct(degradation);
    }

    /** Takes back what one reply has reported. A full record keeps all, since it may have turned others away. */
    synchronized void withdraw(Degradation reported) {
        if (replies == null || !replies.containsKey(reported) || replies.merge(reported, -1, Integer::sum) > 0) {
            return;
        }
        replies.remove(reported);
        for (State seen = state; seen != null && !seen.closed; seen = state) {
            List<Degradation> rest = seen.degradations.stream()
                    .filter(other -> !other.equals(reported))
                    .toList();
            if (seen.degradations.size() == MAX_DEGRADATIONS
                    || STATE.compareAndSet(this, seen, new State(rest, false))) {
                return;
            }
        }
    }

    private synchronized boolean addReported(Degradation reported) {
        boolean open = addDistinct(reported);
        if (open && degradations().contains(reported)) {
            replies = Objects.requireNonNullElseGet(replies, HashMap::new);
            replies.merge(reported, 1, Integer::sum);
        }
        return open;
    }

    private boolean addDistinct(Degradation degradation) {
        while (true) {
            State seen = state;
            if (seen != null && seen.closed) {
                return false;
            }
            List<Degradation> known = degradationsOf(seen);
            // Parallel calls may add together, and it may be closed meanwhile.
            if (known.size() == MAX_DEGRADATIONS
                    || known.contains(degradation)
                    || STATE.compareAndSet(this, seen, new State(append(known, degradation), false))) {
                return true;
            }
        }
    }

    List<Degradation> degradations() {
        return degradationsOf(state);
    }

    /** Returns true the first time. */
    boolean close() {
        for (State seen = state; seen == null || !seen.closed; seen = state) {
            // A degradation that was accepted must be among those that it is closed with.
            if (STATE.compareAndSet(this, seen, new State(degradationsOf(seen), true))) {
                return true;
            }
        }
        return false;
    }

    boolean closed() {
        State seen = state;
        return seen != null && seen.closed;
    }

    private static List<Degradation> degradationsOf(@Nullable State state) {
        return state == null ? List.of() : state.degradations;
    }

    private static List<Degradation> append(List<Degradation> known, Degradation degradation) {
        if (known.isEmpty()) {
            return List.of(degradation);
        }
        Degradation[] longer = known.toArray(new Degradation[known.size() + 1]);
        longer[known.size()] = degradation;
        return List.of(longer);
    }

    private record State(List<Degradation> degradations, boolean closed) {}
}
