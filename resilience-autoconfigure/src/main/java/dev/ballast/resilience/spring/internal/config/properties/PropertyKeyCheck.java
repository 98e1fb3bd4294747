package dev.ballast.resilience.spring.internal.config.properties;

import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.settings.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.ConfigurableEnvironment;

/** Looks over every key under {@code resilience} once the dependencies are known. */
public final class PropertyKeyCheck {
    private static final Set<String> ENDINGS =
            uniform(Policies.SETTINGS.stream().map(Setting::name).toList());

    private final PropertySettings settings;
    private final ConfigurableListableBeanFactory beans;
    private final ConfigurableEnvironment environment;
    private final List<WrittenKeys.Key> others = new ArrayList<>();
    private final BoundProperties bound = new BoundProperties();
    private final Map<String, ? extends Collection<String>> methods;

    /** The map holds each dependency's name, and the names of its methods. */
    public PropertyKeyCheck(
            PropertySettings settings,
            ConfigurableListableBeanFactory beans,
            ConfigurableEnvironment environment,
            Map<String, ? extends Collection<String>> methods) {
        this.settings = settings;
        this.beans = beans;
        this.environment = environment;
        this.methods = methods;
        if (!settings.keys().all().isEmpty()) {
            sortKeys();
        }
    }

    /**
     * What must stop the application.
     *
     * @param unchosen whether a dependency has a name that the application cannot change, as a host has
     */
    public List<String> problems(Predicate<String> unchosen) {
        List<String> problems = new ArrayList<>(settings.problems());
        Map<String, String> names = new HashMap<>();
        for (String name : methods.keySet()) {
            String other = unchosen.test(name) ? null : names.putIfAbsent(RelaxedNames.uniform(name), name);
            if (other != null) {
                problems.add(
                        "The dependencies \"" + other + "\" and \"" + name + "\" differ only in case or punctuation, so"
                                + " properties cannot tell them apart. Give them the same name with @Dependency, or names that differ more.");
            }
        }
        for (WrittenKeys.Key key : others.stream().filter(bound::isDuration).toList()) {
            String text = environment.resolvePlaceholders(key.text());
            try {
                // Boot would read a bare number as milliseconds.
                if (!text.isBlank()) {
                    SettingValueParser.duration(text);
                }
            } catch (IllegalArgumentException e) {
                problems.add(SettingValueParser.problem(key.name(), text, e));
            }
        }
        return problems;
    }

    /**
     * A finding for each key that nothing reads. Values stay out of it: a stray one may be a secret.
     *
     * @param mayWait whether the setting with this key is no mistake for an unknown dependency, since a call may create that
     */
    public List<Finding> unknown(Predicate<String> mayWait) {
        List<WrittenKeys.Key> suspects = others.stream()
                .filter(key -> !(mayWait.test(key.name()) && isForUnknownDependency(key.name())))
                .toList();
        if (suspects.stream().allMatch(bound::reads)) {
            return List.of();
        }
        bound.addAllFeatures();
        return suspects.stream()
                .filter(key -> !bound.reads(key) && !isEmptySection(key))
                .map(WrittenKeys.Key::name)
                .map(key ->
                        new Finding("unknown-property", null, key, problem(key), "Did you mean " + nearest(key) + "?"))
                .toList();
    }

    /** A name that is nearly that of a known dependency is more likely a slip than one that will come. */
    private boolean isForUnknownDependency(String key) {
        Setting<?> setting = DependencyKey.settingOf(key);
        String name = setting == null ? "" : RelaxedNames.uniform(DependencyKey.dependencyOf(key, setting));
        return !name.isEmpty()
                && methods.keySet().stream()
                        .noneMatch(
                                known -> RelaxedNames.uniform(known).equals(name) || RelaxedNames.isSlip(name, known));
    }

    /** Whether it is a YAML heading whose lines are all commented out, which Boot loads as a key without a value. */
    private boolean isEmptySection(WrittenKeys.Key key) {
        if (!key.text().isEmpty()) {
            return false;
        }
        String heading = RelaxedNames.uniform(key.name());
        Stream<String> settingNames = prefixes().stream()
                .flatMap(prefix -> Policies.SETTINGS.stream().map(setting -> prefix + setting.name()));
        return Stream.concat(bound.names().stream(), settingNames)
                .anyMatch(name -> RelaxedNames.uniform(name).startsWith(heading));
    }

    /** Whether the key is a setting of this dependency, or of one of these methods of it. */
    public static boolean isSettingOf(String key, String dependency, Collection<String> methods) {
        return isSetting(key, uniform(prefixesOf(dependency, methods)));
    }

    private void sortKeys() {
        Set<String> uniformPrefixes = uniform(prefixes());
        settings.keys().all().stream()
                .filter(key -> !isSetting(key.name(), uniformPrefixes))
                .forEach(others::add);
        if (!others.isEmpty()) {
            bound.addBeans(beans);
        }
    }

    private static boolean isSetting(String key, Set<String> uniformPrefixes) {
        String name = RelaxedNames.uniform(key);
        return ENDINGS.stream()
                .anyMatch(end -> name.endsWith(end)
                        && uniformPrefixes.contains(name.substring(0, name.length() - end.length())));
    }

    private static Set<String> uniform(List<String> names) {
        return names.stream().map(RelaxedNames::uniform).collect(Collectors.toSet());
    }

    private List<String> prefixes() {
        List<String> prefixes = new ArrayList<>(List.of(PropertySettings.DEFAULTS));
        methods.forEach((dependency, names) -> prefixes.addAll(prefixesOf(dependency, names)));
        return prefixes;
    }

    private static List<String> prefixesOf(String dependency, Collection<String> methods) {
        String prefix = PropertySettings.prefix(dependency);
        return Stream.concat(Stream.of(prefix), methods.stream().map(method -> prefix + "methods." + method + "."))
                .toList();
    }

    private String nearest(String key) {
        List<String> names = Policies.SETTINGS.stream().map(Setting::name).toList();
        Setting<?> exact = DependencyKey.settingOf(key);
        List<String> candidates = new ArrayList<>(bound.names());
        List<String> prefixes = new ArrayList<>(prefixes());
        if (exact == null) {
            // The mistake is in the setting, so the dependency may be right although it is not known yet.
            prefixes.addAll(DependencyKey.possiblePrefixes(key));
        }
        for (String name : exact == null ? names : List.of(exact.name())) {
            RelaxedNames.nearest(
                            key, prefixes.stream().map(prefix -> prefix + name).toList())
                    .ifPresent(candidates::add);
        }
        return RelaxedNames.nearest(key, candidates).orElse(PropertySettings.ENABLED);
    }

    private static String problem(String key) {
        return DependencyKey.settingOf(key) == null
                ? "Ballast has no such property, so it has no effect."
                : "No dependency or method of this name is known, so it has no effect unless code creates one later.";
    }
}
