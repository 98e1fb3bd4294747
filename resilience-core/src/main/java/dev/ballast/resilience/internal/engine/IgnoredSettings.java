package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.engine.SettingEffects.Obstacle;
import dev.ballast.resilience.internal.engine.SettingEffects.Reach;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the attributes, options and properties that have no effect on any method that they reach. One that a value of
 * higher precedence replaces is not among them: that is what properties are for.
 */
final class IgnoredSettings {

    private static final String CODE = "setting-ignored";

    private final Map<Choice, Ignored> ignored = new LinkedHashMap<>();
    private final Set<Choice> effective = new HashSet<>();

    private final Settings defaultValues;

    private IgnoredSettings(Settings defaultValues) {
        this.defaultValues = defaultValues;
    }

    /** Of what was chosen for one dependency or its methods. The list holds all of those. */
    static List<Finding> ofDependency(List<Pipeline<?>> methods, Settings defaults) {
        IgnoredSettings search = new IgnoredSettings(defaults);
        methods.forEach(method -> search.examine(method, methods, false));
        return search.findings();
    }

    /** Of the defaults. The list holds the methods of all dependencies. */
    static List<Finding> ofDefaults(List<Pipeline<?>> methods, Settings defaults) {
        IgnoredSettings search = new IgnoredSettings(defaults);
        methods.forEach(method -> search.examine(method, methods, true));
        search.ignored.values().removeIf(each -> each.obstacle().reach() != Reach.EVEN_AS_DEFAULT);
        return search.findings();
    }

    private void examine(Pipeline<?> method, List<Pipeline<?>> methods, boolean defaults) {
        Settings settings = method.settings();
        SettingEffects effects = new SettingEffects(method.resolved(), settings);
        for (Setting<?> setting : settings.chosen()) {
            String source = settings.source(setting);
            if (source.equals(defaultValues.source(setting)) != defaults) {
                continue;
            }
            boolean inCode = !effects.isProperty(setting);
            // A shared setting in the code serves all methods, and needs an effect on only one of them.
            Choice choice = new Choice(setting, !inCode ? source : setting.shared() ? "" : method.place());
            Obstacle obstacle = setting.equals(DependencySettings.OBSERVE) && !defaults
                    ? SettingEffects.ofObserve(settings, inCode ? List.of(method) : reachedBy(source, setting, methods))
                    : effects.obstacle(setting);
            if (obstacle == null) {
                effective.add(choice);
                continue;
            }
            if (inCode && !method.resolved().declaration().settings().chosen().contains(setting)) {
                continue;
            }
            Ignored found = new Ignored(
                    setting, defaults ? null : method.dependency().name(), inCode ? method.place() : source, obstacle);
            ignored.merge(
                    choice,
                    found,
                    (first, later) ->
                            later.obstacle().reach().compareTo(first.obstacle().reach()) > 0 ? later : first);
        }
    }

    private static List<Pipeline<?>> reachedBy(String source, Setting<?> setting, List<Pipeline<?>> methods) {
        return methods.stream()
                .filter(each -> each.resolved().settings().source(setting).equals(source))
                .toList();
    }

    /** One for each place, since a later one there would replace the first. */
    private List<Finding> findings() {
        ignored.keySet().removeAll(effective);
        Map<String, Finding> byPlace = new LinkedHashMap<>();
        for (Ignored each : ignored.values()) {
            byPlace.merge(
                    each.place(),
                    each.finding(),
                    (first, later) -> new Finding(
                            CODE,
                            first.dependency(),
                            first.place(),
                            first.problem() + " " + later.problem(),
                            first.fix() + " " + later.fix()));
        }
        return List.copyOf(byPlace.values());
    }

    private record Choice(Setting<?> setting, String by) {}

    private record Ignored(Setting<?> setting, @Nullable String dependency, String place, Obstacle obstacle) {

        Finding finding() {
            return new Finding(
                    CODE, dependency, place, setting + " is ignored: " + obstacle.cause() + ".", obstacle.fix());
        }
    }
}
