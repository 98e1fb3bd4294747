package dev.ballast.resilience.spring.internal.config.engine;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.spring.internal.config.properties.FeatureProperties;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.config.properties.PropertyKeyCheck;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.ConfigurableEnvironment;

/** The checks that can run only once every method has its pipeline. */
public record EngineCheck(
        Engine engine,
        PropertySettings settings,
        ConfigurableListableBeanFactory beans,
        ConfigurableEnvironment environment) {

    /** Returns what must stop the application, and reports the properties that nothing reads. */
    public List<String> problems() {
        Collection<LateDependencies> late =
                beans.getBeansOfType(LateDependencies.class, false, false).values();
        List<String> problems = new ArrayList<>();
        late.forEach(each -> problems.addAll(each.declare()));
        Map<String, List<String>> methods = new LinkedHashMap<>();
        engine.dependencies().forEach(dependency -> methods.put(dependency.name(), methodsOf(dependency)));
        ListedPolicies listed = beans.getBean(ListedPolicies.class);
        // One whose bean is lazy, or whose declaration has a mistake, has no method yet. Its keys are not misspelt.
        listed.all().stream()
                .filter(ListedPolicies.Listing::hasTargets)
                .forEach(listing ->
                        methods.putIfAbsent(ListedPolicies.spellingIn(engine, listing.dependency()), List.of()));
        PropertyKeyCheck keys = new PropertyKeyCheck(settings, beans, environment, methods);
        problems.addAll(keys.problems(name -> late.stream().anyMatch(each -> each.created(name))));
        boolean namedByCallers = beans.getBeanNamesForType(ListedPolicies.NamedByCallers.class, true, false).length > 0;
        problems.addAll(listed.problems(namedByCallers));
        settings.everyValueOf(DependencySettings.CLASSIFIER)
                .forEach(named -> problems.addAll(engine.classifierProblems(named)));
        try {
            engine.verify();
        } catch (InvalidSettingsException invalid) {
            problems.addAll(invalid.problems());
        }
        reportUntilUsed(keys.unknown(late.stream().anyMatch(LateDependencies::mayCreateAny)));
        FeatureProperties.ignored(settings, environment, beans.getBeanClassLoader())
                .forEach(engine.findings()::report);
        return problems;
    }

    /** A guard or a lazy bean that comes later may bring the name that a key has. */
    private void reportUntilUsed(List<Finding> unknown) {
        unknown.forEach(engine.findings()::report);
        // The engine calls its watchers under one lock.
        List<Finding> standing = new ArrayList<>(unknown);
        engine.watch(dependency -> {
            for (Finding finding : List.copyOf(standing)) {
                if (PropertyKeyCheck.isSettingOf(finding.place(), dependency.name(), methodsOf(dependency))) {
                    standing.remove(finding);
                    engine.findings().withdraw(finding);
                }
            }
        });
    }

    private List<String> methodsOf(DependencyState dependency) {
        return engine.pipelines(dependency.name()).stream()
                .map(each -> each.site().method())
                .toList();
    }
}
