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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.ConfigurableEnvironment;

/** The checks that can run only once every method has its pipeline. */
public final class EngineCheck {

    private final Engine engine;
    private final PropertySettings settings;
    private final ConfigurableListableBeanFactory beans;
    private final ConfigurableEnvironment environment;
    // One for each key that nothing reads.
    private final Set<Finding> unknown = ConcurrentHashMap.newKeySet();

    EngineCheck(
            Engine engine,
            PropertySettings settings,
            ConfigurableListableBeanFactory beans,
            ConfigurableEnvironment environment) {
        this.engine = engine;
        this.settings = settings;
        this.beans = beans;
        this.environment = environment;
    }

    /** Returns what must stop the application, and reports the properties that nothing reads. */
    public List<String> problems() {
        Collection<LateDependencies> late = late();
        List<String> problems = new ArrayList<>();
        late.forEach(each -> problems.addAll(each.declare()));
        PropertyKeyCheck keys = keysOf(settings);
        problems.addAll(keys.problems(name -> late.stream().anyMatch(each -> each.created(name))));
        boolean namedByCallers = beans.getBeanNamesForType(ListedPolicies.NamedByCallers.class, true, false).length > 0;
        problems.addAll(beans.getBean(ListedPolicies.class).problems(namedByCallers));
        settings.everyValueOf(DependencySettings.CLASSIFIER)
                .forEach(named -> problems.addAll(engine.classifierProblems(named)));
        try {
            engine.verify();
        } catch (InvalidSettingsException invalid) {
            problems.addAll(invalid.problems());
        }
        reportUnknown(keys);
        engine.watch(this::withdrawKeysOf);
        FeatureProperties.ignored(settings, environment, beans.getBeanClassLoader())
                .forEach(engine.findings()::report);
        return problems;
    }

    /** What these properties would do wrong to a dependency that a call has yet to create. */
    public List<String> problemsOfLaterDependencies(PropertySettings changed) {
        List<String> names = new ListedPolicies(changed).namesUnknownTo(engine);
        return late().stream()
                .flatMap(each -> each.problemsWith(changed, names).stream())
                .distinct()
                .toList();
    }

    /** Reports those of the properties that nothing reads, in place of the ones that were reported before. */
    public void reportUnknown(PropertySettings changed) {
        reportUnknown(keysOf(changed));
    }

    private void reportUnknown(PropertyKeyCheck keys) {
        boolean anyNameMayCome = late().stream().anyMatch(LateDependencies::mayCreateAny);
        // A key that is added at run time is most likely meant for a dependency that is being called.
        List<Finding> now = keys.unknown(key -> anyNameMayCome && settings.has(key));
        engine.findings().replace(List.copyOf(unknown), now);
        unknown.clear();
        unknown.addAll(now);
    }

    /** A guard or a lazy bean that comes later may bring the name that a key has. */
    private void withdrawKeysOf(DependencyState dependency) {
        for (Finding finding : unknown) {
            if (PropertyKeyCheck.isSettingOf(finding.place(), dependency.name(), methodsOf(dependency))) {
                unknown.remove(finding);
                engine.findings().withdraw(finding);
            }
        }
    }

    private PropertyKeyCheck keysOf(PropertySettings properties) {
        Map<String, List<String>> methods = new LinkedHashMap<>();
        engine.dependencies().forEach(dependency -> methods.put(dependency.name(), methodsOf(dependency)));
        // One whose bean is lazy, or whose declaration has a mistake, has no method yet. Its keys are not misspelt.
        beans.getBean(ListedPolicies.class).all().stream()
                .filter(ListedPolicies.Listing::hasTargets)
                .forEach(listing ->
                        methods.putIfAbsent(ListedPolicies.spellingIn(engine, listing.dependency()), List.of()));
        return new PropertyKeyCheck(properties, beans, environment, methods);
    }

    private Collection<LateDependencies> late() {
        return beans.getBeansOfType(LateDependencies.class, false, false).values();
    }

    private List<String> methodsOf(DependencyState dependency) {
        return engine.pipelines(dependency.name()).stream()
                .map(each -> each.site().method())
                .toList();
    }
}
