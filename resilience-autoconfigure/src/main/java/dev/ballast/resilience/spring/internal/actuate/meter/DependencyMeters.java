package dev.ballast.resilience.spring.internal.actuate.meter;

import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.ledger.DependencyHealth;
import dev.ballast.resilience.internal.ledger.latency.AttemptTimes;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.MeterSink;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.policy.drill.DrillStage;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToDoubleFunction;

/** The meters of one dependency in one registry: those that all have, and those that its policies declare. */
final class DependencyMeters implements MeterSink {
    private final DependencyState dependency;
    private final MeterRegistry registry;
    private final Tags tags;

    // Micrometer warns when a meter is registered twice. The engine calls this class on one thread at a time.
    private final Set<List<Object>> registered = new HashSet<>();

    DependencyMeters(DependencyState dependency, MeterRegistry registry) {
        this.dependency = dependency;
        this.registry = registry;
        tags = Tags.of("dependency", dependency.name());
        AttemptTimes times = dependency.counters().times();
        if (times != null) {
            times.addSink(registry, new AttemptTimers(dependency.name(), registry));
        }
    }

    /** Registers those that are still missing. */
    void update() {
        for (CallOutcome outcome : CallOutcome.values()) {
            counter(
                    "calls",
                    "Calls, by how they ended for the caller",
                    dependency.counters().calls(outcome),
                    "outcome",
                    outcome.tag());
        }
        rejections(StopReason.DEADLINE_EXHAUSTED.tag());
        rejections(DrillStage.REASON);
        rejections(MethodContext.BLOCKED);
        DependencyHealth health = dependency.services().ledger().health(dependency.name());
        gauge("failing", "1 while the dependency is listed as failing responses", each -> health.isFailing() ? 1 : 0);
        gauge("blocked", "1 while the dependency is blocked", each -> each.blocked() ? 1 : 0);
        gauge(
                "drill.active",
                "1 while a drill runs",
                each -> each.drillRunning(each.clock().nanoTime()) ? 1 : 0);
        Policies.usedBy(dependency).forEach(policy -> policy.addMeters(dependency, this));
        dependency.observed().addMeters(this);
    }

    @Override
    public void counter(String name, String description, LongAdder count, String... more) {
        if (registered.add(List.of(name, List.of(more)))) {
            FunctionCounter.builder("resilience." + name, count, LongAdder::doubleValue)
                    .description(description)
                    .tags(tags.and(more))
                    .register(registry);
        }
    }

    @Override
    public void gauge(String name, String description, ToDoubleFunction<DependencyState> reading) {
        if (registered.add(List.of(name))) {
            Gauge.builder("resilience." + name, dependency, reading)
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }
    }

    @Override
    public void rejections(String reason) {
        counter(
                "rejections",
                "Attempts that were not made",
                dependency.counters().rejections(reason),
                "reason",
                reason);
    }
}
