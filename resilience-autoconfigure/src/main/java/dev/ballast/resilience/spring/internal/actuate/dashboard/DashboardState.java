package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.DependencyHealth;
import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.spring.internal.actuate.drill.Drills;
import dev.ballast.resilience.spring.internal.actuate.drill.DrillsEndpoint;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import dev.ballast.resilience.spring.internal.actuate.status.CompletenessEndpoint;
import dev.ballast.resilience.spring.internal.actuate.status.LiveState;
import dev.ballast.resilience.spring.internal.actuate.status.ResilienceEndpoint;
import dev.ballast.resilience.spring.internal.actuate.status.SettingsView;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the page shows at each refresh, in one response, so that it needs no other endpoint to be exposed. */
record DashboardState(
        Engine engine,
        Drills drills,
        @Nullable Shedder shedder,
        DashboardLinks links,
        @Nullable String application) {

    private static final int MAX_REASONS = 3;
    private static final int MAX_FINDINGS = 30;

    JsonFields take() {
        Ledger ledger = engine.ledger();
        long now = ledger.clock().nanoTime();
        Instant time = ledger.clock().now();
        // First, since reading them ends those that are over.
        Episodes episodes = new Episodes(engine, time);
        List<Finding> findings = engine.findings().all();
        return new JsonFields()
                .with("application", application)
                .with("now", time)
                .with("degradations", episodes.describe())
                .with("hurtRoutes", RouteView.hurt(ledger, now))
                .with("slo", new CompletenessEndpoint(ledger).summary(commonest(ledger.byReason())))
                .with(
                        "lastMinute",
                        CompletenessEndpoint.describe(ledger.responses().lastMinute(now))
                                .with(
                                        "since",
                                        time.minusNanos(
                                                now - ledger.responses().steps().minuteStart(now))))
                .with(
                        "lastHour",
                        ledger.responses().lastHourByMinute(now).stream()
                                .map(CompletenessEndpoint::describe)
                                .toList())
                .with(
                        "dependencies",
                        DependencyProfile.all(engine).stream()
                                .map(profile -> describe(profile, episodes, now))
                                .toList())
                .with("shedding", shedder == null ? null : describe(shedder))
                .with("drills", drills.list().with("href", links.writesOf(DrillsEndpoint.ID)))
                .with("overridesHref", links.writesOf(ResilienceEndpoint.ID))
                .with(
                        "findings",
                        findings.stream()
                                .sorted(Comparator.comparing(
                                        finding -> !finding.code().equals("change-refused")))
                                .limit(MAX_FINDINGS)
                                .map(ResilienceEndpoint::describe)
                                .toList())
                .with("allFindings", findings.size());
    }

    private static Map<String, Long> commonest(Map<String, Long> byReason) {
        return byReason.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MAX_REASONS)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private JsonFields describe(DependencyProfile profile, Episodes episodes, long now) {
        DependencyHealth health = engine.ledger().health(profile.name());
        List<JsonFields> overrides = new SettingsView(engine, profile.state()).overrides();
        return profile.describe(new JsonFields().with("name", profile.name()))
                .with("condition", episodes.conditionOf(profile.state(), health.status(now)))
                .with("noCallsSince", health.noCallsSince())
                .with("waitingSince", health.waitingSince())
                // Before the calls, which it is a part of.
                .with("saidNo", profile.state().counters().saidNo().sum())
                .with("criticality", profile.criticality())
                .with("hasFallback", profile.withoutFallback().isEmpty())
                .with("overrides", overrides.isEmpty() ? null : overrides)
                .with("state", LiveState.of(profile.state(), now));
    }

    private static JsonFields describe(Shedder shedder) {
        return new JsonFields()
                .with("limit", shedder.limit())
                .with("unlimited", shedder.isUnlimited())
                .with("inFlight", shedder.inFlight())
                .with("queued", shedder.queued())
                .with(
                        "shed",
                        Stream.of(Importance.values()).mapToLong(shedder::shed).sum())
                .with(
                        "wouldHaveShed",
                        shedder.observes()
                                ? Stream.of(Importance.values())
                                        .mapToLong(shedder::wouldHaveShed)
                                        .sum()
                                : null);
    }
}
