package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.spring.internal.actuate.drill.Drills;
import dev.ballast.resilience.spring.internal.actuate.drill.DrillsEndpoint;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import dev.ballast.resilience.spring.internal.actuate.status.CompletenessEndpoint;
import dev.ballast.resilience.spring.internal.actuate.status.DegradationsEndpoint;
import dev.ballast.resilience.spring.internal.actuate.status.LiveState;
import dev.ballast.resilience.spring.internal.actuate.status.ResilienceEndpoint;
import dev.ballast.resilience.spring.internal.actuate.status.SettingsView;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the page shows at each refresh, in one response, so that it needs no other endpoint to be exposed. */
record DashboardState(
        Engine engine,
        Drills drills,
        @Nullable Shedder shedder,
        DashboardLinks links,
        @Nullable String application) {

    JsonFields take() {
        Ledger ledger = engine.ledger();
        long now = ledger.clock().nanoTime();
        return new JsonFields()
                .with("application", application)
                .with("now", ledger.clock().now())
                .with("degradations", new DegradationsEndpoint(engine).degradations())
                .with("slo", new CompletenessEndpoint(ledger).completeness())
                .with(
                        "lastMinute",
                        CompletenessEndpoint.describe(ledger.responses().lastMinute(now)))
                .with(
                        "lastHour",
                        ledger.responses().lastHourByMinute(now).stream()
                                .map(CompletenessEndpoint::describe)
                                .toList())
                .with(
                        "dependencies",
                        DependencyProfile.all(engine).stream()
                                .map(profile -> describe(profile, now))
                                .toList())
                .with("shedding", shedder == null ? null : describe(shedder))
                .with("drills", drills.list().with("href", links.writesOf(DrillsEndpoint.ID)))
                .with("overridesHref", links.writesOf(ResilienceEndpoint.ID))
                .with(
                        "findings",
                        engine.findings().all().stream()
                                .map(ResilienceEndpoint::describe)
                                .toList());
    }

    private JsonFields describe(DependencyProfile profile, long now) {
        List<JsonFields> overrides = new SettingsView(engine, profile.state()).overrides();
        return profile.describe(new JsonFields().with("name", profile.name()))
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
