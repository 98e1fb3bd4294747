package dev.ballast.resilience.internal.pipeline;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The policies that some method of one dependency only observes, and the counts of what they would have done. */
public final class ObservedPolicies {

    private final DependencyState dependency;
    private final Set<Policy> policies = ConcurrentHashMap.newKeySet();
    // The actions are constants of the policies, which bounds them.
    private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
    private volatile ObservationPeriod period = new ObservationPeriod();

    ObservedPolicies(DependencyState dependency) {
        this.dependency = dependency;
    }

    public boolean contains(Policy policy) {
        return policies.contains(policy);
    }

    public ObservationPeriod period() {
        return period;
    }

    public LongAdder count(String action) {
        LongAdder known = counts.get(action);
        return known == null ? counts.computeIfAbsent(action, unused -> new LongAdder()) : known;
    }

    /** By action, of every policy that has ever been observed. They only grow. */
    public SortedMap<String, LongAdder> counts() {
        return new TreeMap<>(counts);
    }

    public void addMeters(MeterSink meters) {
        counts().forEach((action, count) -> meters.counter("observed", ObserveMode.METER, count, "action", action));
    }

    /** Starts each of them afresh. */
    public void reset() {
        policies.forEach(this::reset);
    }

    Set<Policy> all() {
        return policies;
    }

    void add(Set<Policy> more) {
        more.forEach(policy -> modeOf(policy).actions().forEach(this::count));
        policies.addAll(more);
    }

    void switchTo(Set<Policy> next) {
        if (!next.containsAll(policies)) {
            ObservationPeriod over = period;
            period = new ObservationPeriod();
            over.end();
        }
        add(next);
        for (Policy policy : policies) {
            if (!next.contains(policy)) {
                policies.remove(policy);
                reset(policy);
            }
        }
    }

    private void reset(Policy policy) {
        TwinStates<?> states = modeOf(policy).states();
        if (states != null) {
            states.observed().reset(dependency);
        }
    }

    private static ObserveMode modeOf(Policy policy) {
        return Objects.requireNonNull(policy.observeMode(), policy.name());
    }
}
