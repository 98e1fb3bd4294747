package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.ledger.latency.AttemptTimes;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.ledger.observation.DependencyCounters;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The state of a dependency's policies and its counts. Its size does not depend on the number of keys. */
public final class LiveState {

    private LiveState() {}

    public static JsonFields of(DependencyState dependency, long now) {
        JsonFields state = new JsonFields();
        Policies.usedBy(dependency).forEach(policy -> policy.addStatus(dependency, state));
        state.with("drill", dependency.drillRunning(now)).with("blocked", dependency.blocked());
        DependencyCounters counters = dependency.counters();
        AttemptTimes times = counters.times();
        if (times != null) {
            state.with("latency", LatencyView.describe(times.recent(now)));
        }
        JsonFields calls = state.section("calls");
        for (CallOutcome outcome : CallOutcome.values()) {
            calls.with(outcome.tag(), counters.calls(outcome).sum());
        }
        JsonFields stops = state.with("retries", counters.retries().sum()).section("retriesStopped");
        for (StopReason reason : StopReason.values()) {
            stops.with(reason.tag(), ifAny(counters.stops(reason)));
        }
        JsonFields rejections = state.section("rejections");
        counters.allRejections().forEach((reason, count) -> rejections.with(reason, ifAny(count)));
        counters.allNamed().forEach((name, count) -> state.with(name, ifAny(count)));
        addObserved(dependency, state);
        return state;
    }

    /** The same with the settings that its latency suggests. */
    public static JsonFields withSuggestions(DependencyState dependency, long now) {
        AttemptTimes times = dependency.counters().times();
        return of(dependency, now).with("suggested", times == null ? null : LatencyView.describe(times.advice(now)));
    }

    private static void addObserved(DependencyState dependency, JsonFields state) {
        List<Policy> observing = Policies.observedBy(dependency);
        if (!observing.isEmpty()) {
            state.with("observing", observing.stream().map(Policy::name).toList());
        }
        if (observing.contains(BreakerPolicy.BREAKER)) {
            state.with(
                    "observedBreaker",
                    BreakerPolicy.OBSERVED.of(dependency).state().tag());
        }
        SortedMap<String, LongAdder> counts = dependency.observed().counts();
        if (!counts.isEmpty()) {
            JsonFields observed = state.section("observed");
            counts.forEach((action, count) -> observed.with(action, count.sum()));
        }
    }

    private static @Nullable Long ifAny(LongAdder count) {
        long sum = count.sum();
        return sum == 0 ? null : sum;
    }
}
