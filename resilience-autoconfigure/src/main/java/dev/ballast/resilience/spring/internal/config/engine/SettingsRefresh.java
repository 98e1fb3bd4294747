package dev.ballast.resilience.spring.internal.config.engine;

import static dev.ballast.resilience.internal.engine.RuntimeSettings.LOG;

import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.scope.CallerIdentity;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.spring.internal.config.properties.AnnotationPlaceholders;
import dev.ballast.resilience.spring.internal.config.properties.PropertyChange;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Puts changed properties in force. A change is the keys that differ from the refresh before. One that is refused stays in
 * the environment, and must not hold up those after it. So a refresh tries, until one is valid: all that differs from the
 * settings in force; the change together with the refused ones that share a key with it; and the change alone.
 */
final class SettingsRefresh implements ApplicationListener<EnvironmentChangeEvent> {

    private static final String REFUSED = "change-refused";
    private static final int MOST_KEYS_SHOWN = 10;

    private final Engine engine;
    private final EngineCheck check;
    private final AnnotationPlaceholders placeholders;
    private final ConfigurableEnvironment environment;
    private final CallerIdentity identity;
    private final ReentrantLock refreshing = new ReentrantLock();
    // No key is in two of them.
    private final List<Refusal> refusals = new ArrayList<>();
    private List<Finding> findings = List.of();
    private PropertySettings inForce;
    private PropertySettings seen;

    SettingsRefresh(
            Engine engine,
            PropertySettings atStartUp,
            EngineCheck check,
            AnnotationPlaceholders placeholders,
            ConfigurableEnvironment environment,
            CallerIdentity identity) {
        this.engine = engine;
        this.check = check;
        this.placeholders = placeholders;
        this.environment = environment;
        this.identity = identity;
        inForce = PropertyChange.freeze(atStartUp);
        seen = inForce;
    }

    @Override
    public void onApplicationEvent(EnvironmentChangeEvent event) {
        refreshing.lock();
        try {
            refresh();
        } finally {
            refreshing.unlock();
        }
    }

    private void refresh() {
        PropertySettings latest = PropertyChange.read(environment, inForce);
        Set<String> changed = PropertyChange.differences(seen, latest);
        seen = latest;
        if (apply(PropertyChange.differences(inForce, latest)).isEmpty()) {
            refusals.clear();
        } else if (!changed.isEmpty()) {
            applyBesideRefused(changed);
        }
        if (!changed.isEmpty()) {
            check.reportUnknown(latest);
        }
        report();
    }

    private void applyBesideRefused(Set<String> changed) {
        Set<String> related = new HashSet<>(changed);
        for (Refusal earlier : List.copyOf(refusals)) {
            if (!Collections.disjoint(earlier.change.names(), changed)) {
                related.addAll(earlier.change.names());
                refusals.remove(earlier);
                // So that it is logged again if it is refused again.
                engine.findings().withdraw(earlier.finding());
            }
        }
        List<String> problems = apply(related);
        if (problems.isEmpty()) {
            return;
        }
        if (!related.equals(changed)) {
            apply(changed);
        }
        PropertyChange refused = PropertyChange.of(inForce, related, seen);
        if (!refused.names().isEmpty()) {
            refusals.add(new Refusal(refused, problems));
            LOG.warn("Change refused: properties={} by={}", OneLine.of(listed(refused)), caller());
        }
    }

    /** Returns why nothing has changed, or no sentence if all has. */
    private List<String> apply(Set<String> names) {
        PropertyChange change = PropertyChange.of(inForce, names, seen);
        try {
            InvalidSettingsException.throwIfAny(change.problems());
            InvalidSettingsException.throwIfAny(check.problemsOfLaterDependencies(change.result()));
            engine.runtimeSettings().replaceProperties(change.result());
        } catch (InvalidSettingsException invalid) {
            return invalid.problems();
        }
        inForce = change.result();
        change.describe().forEach(line -> LOG.warn("Setting changed: {} by={}", line, caller()));
        return List.of();
    }

    private void report() {
        List<Finding> now = new ArrayList<>();
        refusals.forEach(refusal -> now.add(refusal.finding()));
        placeholders
                .changed()
                .forEach((place, attributes) -> now.add(new Finding(
                        REFUSED,
                        null,
                        place,
                        "A property in " + String.join(" and ", attributes)
                                + " has changed, but annotations are read only once.",
                        "Set the value below resilience.dependencies, which follows a refresh, or restart.")));
        engine.findings().replace(findings, now);
        findings = now;
    }

    private String caller() {
        String principal = identity.principal();
        return principal == null ? "refresh" : "refresh of " + OneLine.of(principal);
    }

    private static String listed(PropertyChange change) {
        List<String> keys = change.keys();
        return keys.size() <= MOST_KEYS_SHOWN
                ? String.join(", ", keys)
                : String.join(", ", keys.subList(0, MOST_KEYS_SHOWN)) + " and " + (keys.size() - MOST_KEYS_SHOWN)
                        + " more";
    }

    private record Refusal(PropertyChange change, List<String> problems) {

        Finding finding() {
            String culprit = change.keys().stream()
                    .filter(problems.get(0)::contains)
                    .max(Comparator.comparingInt(String::length))
                    .orElse(change.keys().get(0));
            return new Finding(
                    REFUSED,
                    null,
                    culprit,
                    "Nothing of the change to " + listed(change) + " is in force. "
                            + problems.stream().limit(MOST_KEYS_SHOWN).collect(Collectors.joining(" ")),
                    "Correct it or take it back, and refresh again. A value that is not valid also stops the next start-up.");
        }
    }
}
