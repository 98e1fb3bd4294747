package dev.ballast.resilience.spring.internal.actuate.health;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import dev.ballast.resilience.spring.internal.server.idempotency.IdempotencyStatus;
import dev.ballast.resilience.spring.internal.server.idempotency.KeyClaims;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the contributor says. A restart does not mend a dependency, so its status is never anything but UP. */
final class HealthDetails {

    private HealthDetails() {}

    static Map<String, Object> of(Engine engine, @Nullable KeyClaims claims) {
        long now = engine.platform().clock().nanoTime();
        List<Episode> active = engine.ledger().active();
        Set<String> degraded = active.stream()
                .map(Episode::dependency)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        List<String> failing = engine.ledger().failing().active().stream()
                .map(Episode::dependency)
                .filter(Objects::nonNull)
                .toList();
        JsonFields dependencies = new JsonFields();
        for (DependencyState dependency : engine.dependencies()) {
            dependencies.with(
                    dependency.name(),
                    new JsonFields()
                            .with("degraded", degraded.contains(dependency.name()))
                            .with("failing", failing.contains(dependency.name()) ? true : null)
                            .with(
                                    "breaker",
                                    dependency.uses(BreakerPolicy.BREAKER)
                                            ? BreakerPolicy.STATE
                                                    .of(dependency)
                                                    .state()
                                                    .tag()
                                            : null)
                            .with("drill", dependency.drillRunning(now) ? true : null));
        }
        return new JsonFields()
                .with(
                        "degraded",
                        active.stream().map(Episode::reason).distinct().toList())
                .with("failing", failing)
                .with("dependencies", dependencies)
                .with("idempotency", claims != null && claims.status().isInUse() ? describe(claims.status()) : null);
    }

    private static JsonFields describe(IdempotencyStatus status) {
        double usage = status.usage();
        return new JsonFields()
                .with("store", status.storeName())
                .with("state", status.state().tag())
                .with("usage", Double.isNaN(usage) ? null : Math.round(usage * 1000) / 1000.0)
                .with("unsavedResponses", status.unsavedResponses());
    }
}
