package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.ledger.observation.ListenerList;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.Route;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Counts degraded responses by reason, and tells the listeners of each reason as it first appears. */
final class ReasonCounts {
    private final ReasonRegistry registry = new ReasonRegistry();
    private final ListenerList<LedgerListener> listeners;

    ReasonCounts(ListenerList<LedgerListener> listeners) {
        this.listeners = listeners;
    }

    void expect(String reason, Dimension dimension) {
        announce(registry.of(reason, false), dimension);
    }

    void tellKnown(LedgerListener listener) {
        for (DegradationReason reason : registry.all()) {
            Arrays.stream(Dimension.values()).filter(reason::has).forEach(known -> listener.appeared(reason, known));
        }
    }

    SortedMap<String, Long> responses() {
        SortedMap<String, Long> counts = new TreeMap<>();
        registry.all().forEach(reason -> counts.put(reason.name(), reason.responses()));
        counts.values().removeIf(count -> count == 0);
        return counts;
    }

    void reset() {
        registry.all().forEach(DegradationReason::resetCounts);
    }

    /** Adds the route to the episode of each, and returns their reasons. */
    List<String> touched(List<Degradation> degradations, Route route) {
        List<String> names = new ArrayList<>(degradations.size());
        for (Degradation degradation : degradations) {
            if (!degradation.excused()) {
                DegradationReason reason = of(degradation);
                reason.touched(degradation, route);
                names.add(reason.name());
            }
        }
        return names;
    }

    /** Each reason counts once, under the dimension of its first use. Returns false if all are excused. */
    boolean countResponse(List<Degradation> degradations) {
        boolean counted = false;
        for (int i = 0; i < degradations.size(); i++) {
            Degradation degradation = degradations.get(i);
            if (!degradation.excused()) {
                DegradationReason reason = of(degradation);
                if (!occursBefore(reason, degradations, i)) {
                    reason.countResponse(degradation.dimension());
                }
                counted = true;
            }
        }
        return counted;
    }

    private boolean occursBefore(DegradationReason reason, List<Degradation> degradations, int end) {
        for (int i = 0; i < end; i++) {
            if (!degradations.get(i).excused() && of(degradations.get(i)) == reason) {
                return true;
            }
        }
        return false;
    }

    DegradationReason of(Degradation degradation) {
        return announce(registry.of(degradation), degradation.dimension());
    }

    private DegradationReason announce(DegradationReason reason, Dimension dimension) {
        if (reason.add(dimension)) {
            listeners.tell(listener -> listener.appeared(reason, dimension));
        }
        return reason;
    }
}
