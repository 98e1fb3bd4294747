package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.ledger.observation.Findings;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the findings of {@link IgnoredSettings} true while guards are added and settings change. The engine's lock guards it. */
final class SettingsReview {

    private final Findings findings;

    // At most one entry for each dependency.
    private final Map<String, List<Finding>> byDependency = new HashMap<>();
    private List<Finding> ofDefaults = List.of();
    private boolean begun;

    SettingsReview(Findings findings, boolean begun) {
        this.findings = findings;
        this.begun = begun;
    }

    /** Until this is called methods are still being declared, and a setting may yet find one. */
    void begin(Engine engine) {
        begun = true;
        engine.dependencies().forEach(dependency -> reviewDependency(engine, dependency.name()));
        reviewDefaults(engine);
    }

    void gainedMethod(Engine engine, String dependency) {
        if (begun) {
            reviewDependency(engine, dependency);
            if (!ofDefaults.isEmpty()) {
                reviewDefaults(engine);
            }
        }
    }

    void settingsChanged(Engine engine, List<DependencyState> changed) {
        if (begun) {
            changed.forEach(dependency -> reviewDependency(engine, dependency.name()));
            reviewDefaults(engine);
        }
    }

    private void reviewDependency(Engine engine, String dependency) {
        List<Finding> now = IgnoredSettings.ofDependency(
                engine.pipelines(dependency), engine.settings().defaults());
        findings.replace(byDependency.getOrDefault(dependency, List.of()), now);
        byDependency.put(dependency, now);
    }

    private void reviewDefaults(Engine engine) {
        List<Finding> now = IgnoredSettings.ofDefaults(
                engine.dependencies().stream()
                        .flatMap(dependency -> engine.pipelines(dependency.name()).stream())
                        .toList(),
                engine.settings().defaults());
        findings.replace(ofDefaults, now);
        ofDefaults = now;
    }
}
