package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.spring.internal.config.engine.LateDependencies;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Checks at start-up the settings of breakers, also of those that are only created by a request. */
public final class BreakerStartup implements LateDependencies, ListedPolicies.NamedByCallers {

    /** Stands for the ids that no setting names. */
    private static final BreakerName ANY = new BreakerName("NAME", "run", "any breaker", null);

    private final BreakerRegistry registry;
    private final ListedPolicies listed;
    private final boolean listsUnnamedHosts;
    private final Supplier<List<String>> clients;

    /**
     * @param listsUnnamedHosts whether a name with {@code policies} may be that of a host instead
     * @param clients builds the pipelines of the clients that are known, and returns their mistakes
     */
    public BreakerStartup(
            BreakerRegistry registry,
            ListedPolicies listed,
            boolean listsUnnamedHosts,
            Supplier<List<String>> clients) {
        this.registry = registry;
        this.listed = listed;
        this.listsUnnamedHosts = listsUnnamedHosts;
        this.clients = clients;
    }

    @Override
    public List<String> declare() {
        if (!registry.declarations().enabled()) {
            return List.of();
        }
        Set<String> problems = new LinkedHashSet<>(clients.get());
        problems.addAll(registry.start());
        Engine engine = registry.engine();
        problems.addAll(problemsOfNamed(engine.settings(), listed.namesUnknownTo(engine)));
        if (problems.isEmpty()) {
            problems.addAll(registry.problemsOf(ANY, engine.settings()));
        }
        if (problems.isEmpty() && !listsUnnamedHosts) {
            listed.all().stream()
                    .filter(listing -> !listing.hasTargets())
                    .map(ListedPolicies.Listing::dependency)
                    .filter(name -> ListedPolicies.isUnknownTo(registry.engine(), name))
                    .forEach(this::show);
        }
        return List.copyOf(problems);
    }

    @Override
    public List<String> problemsWith(SettingsSource settings, List<String> names) {
        List<String> problems = problemsOfNamed(settings, names);
        return problems.isEmpty() ? registry.problemsOf(ANY, settings) : problems;
    }

    /** Of the ids that code configures, and of those that only properties name. */
    private List<String> problemsOfNamed(SettingsSource settings, List<String> inProperties) {
        Set<String> names =
                new LinkedHashSet<>(registry.declarations().configured().keySet());
        inProperties.stream()
                // A host gets a time limit of its own if none is set.
                .filter(name ->
                        !listsUnnamedHosts || !registry.declarations().lacksLimit(BreakerName.of(name), settings))
                .forEach(names::add);
        return names.stream()
                .flatMap(name -> registry.problemsOf(BreakerName.of(name), settings).stream())
                .toList();
    }

    @Override
    public boolean mayCreateAny() {
        return true;
    }

    @Override
    public boolean created(String dependency) {
        return false;
    }

    @Override
    public void expect(String dependency) {
        if (registry.declarations().enabled()) {
            show(dependency);
        }
    }

    /** Lists it in the endpoints before its first call. Its real pipeline will take over the row. */
    private void show(String name) {
        registry.pipeline(BreakerName.of(name), BreakerUse.REACTIVE, BreakerTarget.INSTANCE, BreakerTarget.INSTANCE);
    }
}
