package dev.ballast.resilience.internal.ledger.latency;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Passes attempts on to the sinks of one dependency. Meters are bound at the end of start-up, so the first 1,000 attempts
 * before that are kept for them.
 */
final class AttemptSinks {

    static final int MAX_EARLY = 1000;

    // One entry for each meter registry.
    private final Map<Object, AttemptSink> byOwner = new IdentityHashMap<>(2);
    private final List<Attempt> early = new ArrayList<>();
    private volatile boolean keepsEarly = true;
    private volatile @Nullable AttemptSink all;

    void add(Object owner, AttemptSink sink) {
        List<Attempt> missed;
        synchronized (this) {
            if (byOwner.putIfAbsent(owner, sink) != null) {
                return;
            }
            AttemptSink others = all;
            all = others == null ? sink : both(others, sink);
            keepsEarly = false;
            missed = List.copyOf(early);
        }
        missed.forEach(attempt -> sink.record(attempt.outcome(), attempt.nanos()));
    }

    void record(AttemptOutcome outcome, long nanos) {
        if (keepsEarly && kept(outcome, nanos)) {
            return;
        }
        AttemptSink sinks = all;
        if (sinks != null) {
            sinks.record(outcome, nanos);
        }
    }

    private synchronized boolean kept(AttemptOutcome outcome, long nanos) {
        if (!keepsEarly) {
            return false;
        }
        early.add(new Attempt(outcome, nanos));
        keepsEarly = early.size() < MAX_EARLY;
        return true;
    }

    private static AttemptSink both(AttemptSink first, AttemptSink second) {
        return (outcome, nanos) -> {
            first.record(outcome, nanos);
            second.record(outcome, nanos);
        };
    }

    private record Attempt(AttemptOutcome outcome, long nanos) {}
}
