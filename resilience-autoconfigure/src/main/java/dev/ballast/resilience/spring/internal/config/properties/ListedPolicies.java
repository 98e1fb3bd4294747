package dev.ballast.resilience.spring.internal.config.properties;

import static dev.ballast.resilience.internal.settings.ListingSettings.BEANS;
import static dev.ballast.resilience.internal.settings.ListingSettings.HOSTS;
import static dev.ballast.resilience.internal.settings.ListingSettings.POLICIES;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The dependencies that properties declare, with {@code policies}, {@code hosts} or {@code beans}. */
public final class ListedPolicies {

    private static final List<Setting<List<String>>> DECLARING = List.of(POLICIES, HOSTS, BEANS);

    private final PropertySettings settings;
    private final List<Listing> listings;

    public ListedPolicies(PropertySettings settings) {
        this.settings = settings;
        Map<String, String> names = new TreeMap<>();
        for (WrittenKeys.Key key : settings.keys().all()) {
            Setting<?> setting = DependencyKey.settingOf(key.name());
            if (settings.enabled() && setting != null && DECLARING.contains(setting)) {
                String name = DependencyKey.dependencyOf(key.name(), setting);
                names.merge(RelaxedNames.uniform(name), name, (first, later) -> key.isVariable() ? first : later);
            }
        }
        listings = names.values().stream()
                .map(name -> new Listing(name, valid(settings.dependency(name))))
                .toList();
    }

    /** By name. */
    public List<Listing> all() {
        return listings;
    }

    /** The names below {@code resilience.dependencies} that have a setting but no dependency so far, as their keys spell them. */
    public List<String> namesUnknownTo(Engine engine) {
        Map<String, String> names = new TreeMap<>();
        for (WrittenKeys.Key key : settings.keys().all()) {
            Setting<?> setting = DependencyKey.settingOf(key.name());
            String name = setting == null ? "" : DependencyKey.dependencyOf(key.name(), setting);
            if (!name.isBlank()) {
                names.putIfAbsent(RelaxedNames.uniform(name), name);
            }
        }
        return names.values().stream().filter(name -> isUnknownTo(engine, name)).toList();
    }

    /** What is listed for the method, else for its dependency, else as a default. An empty set is a choice too. */
    public Optional<Set<Policy>> policiesOf(String dependency, String method) {
        Settings chosen = settings.method(dependency, method)
                .over(settings.dependency(dependency))
                .over(settings.defaults());
        return chosen.chosen().contains(POLICIES)
                ? Optional.of(Policies.named(valid(chosen).get(POLICIES)))
                : Optional.empty();
    }

    /** Whether the engine has no dependency of that name, in any spelling. */
    public static boolean isUnknownTo(Engine engine, String dependency) {
        return engine.dependency(spellingIn(engine, dependency)) == null;
    }

    /** The name as the engine has it, if that knows the dependency in another spelling. */
    public static String spellingIn(Engine engine, String dependency) {
        String uniform = RelaxedNames.uniform(dependency);
        return engine.dependencies().stream()
                .map(DependencyState::name)
                .filter(known -> RelaxedNames.uniform(known).equals(uniform))
                .findFirst()
                .orElse(dependency);
    }

    /**
     * What must stop the application. Values that are not valid are {@linkplain PropertySettings#problems() found
     * elsewhere}.
     *
     * @param namedByCallers whether there is a {@link NamedByCallers}
     */
    public List<String> problems(boolean namedByCallers) {
        List<String> problems = new ArrayList<>();
        Settings defaults = settings.defaults();
        for (Setting<List<String>> targets : List.of(HOSTS, BEANS)) {
            if (!defaults.get(targets).isEmpty()) {
                problems.add(defaults.describe(targets) + " names no dependency. Set it as "
                        + targets.propertyOf("NAME") + ".");
            }
        }
        boolean anyTargets = namedByCallers;
        for (Listing listing : listings) {
            String name = listing.dependency();
            Settings own = settings.dependency(name);
            Setting<List<String>> targets = own.get(HOSTS).isEmpty() ? BEANS : HOSTS;
            boolean hasTargets = !own.get(targets).isEmpty();
            anyTargets |= hasTargets;
            Settings policies = policiesAtAnyLevel(name);
            if (hasTargets && !policies.over(defaults).chosen().contains(POLICIES)) {
                problems.add(own.describe(targets) + " gets no policy. Set " + POLICIES.propertyOf(name) + " to "
                        + POLICIES.expected() + ".");
            } else if (!hasTargets && !namedByCallers && !policies.get(POLICIES).isEmpty()) {
                problems.add(nothingToApplyTo(policies, name));
            }
        }
        if (!anyTargets && !defaults.get(POLICIES).isEmpty()) {
            problems.add(nothingToApplyTo(defaults, "NAME"));
        }
        return problems;
    }

    /** Those of the dependency, or else those of one of its methods. */
    private Settings policiesAtAnyLevel(String dependency) {
        Settings found = settings.dependency(dependency).only(POLICIES::equals);
        for (WrittenKeys.Key key : settings.keys().all()) {
            if (POLICIES.equals(DependencyKey.settingOf(key.name()))
                    && RelaxedNames.uniform(DependencyKey.dependencyOf(key.name(), POLICIES))
                            .equals(RelaxedNames.uniform(dependency))) {
                found = found.over(settings.with(Settings.NONE, POLICIES, key));
            }
        }
        return found;
    }

    private static String nothingToApplyTo(Settings policies, String dependency) {
        return policies.describe(POLICIES) + " has nothing to apply to. Set " + HOSTS.propertyOf(dependency) + " or "
                + BEANS.propertyOf(dependency) + ". For all outgoing HTTP, set resilience.client.policies."
                + " Annotated methods and guards choose their policies in the code.";
    }

    private static Settings valid(Settings settings) {
        return settings.only(
                setting -> settings.only(setting::equals).problems().isEmpty());
    }

    /**
     * One declared dependency.
     *
     * @param dependency its name as the key spells it; see {@link #spellingIn}
     * @param settings its own valid values, which name their keys
     */
    public record Listing(String dependency, Settings settings) {
        public List<String> hosts() {
            return settings.get(HOSTS);
        }

        public List<String> beans() {
            return settings.get(BEANS);
        }

        /** Whether it lists any host or bean. */
        public boolean hasTargets() {
            return !hosts().isEmpty() || !beans().isEmpty();
        }
    }

    /**
     * Marks a bean that gives {@code policies} to dependencies which its callers name at run time. With one, policies
     * need neither hosts nor beans.
     */
    public interface NamedByCallers {}
}
