package dev.ballast.resilience.internal.policy.fallback;

import static dev.ballast.resilience.internal.settings.ValueRange.EXCEPTIONS;

import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.EntryStage;
import dev.ballast.resilience.internal.pipeline.MeterSink;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.ValueRange;
import java.util.List;

/** Answers a failure with a reduced value, and counts the response as degraded. */
public final class FallbackPolicy extends Policy {

    private static final SettingGroup SETTINGS =
            new SettingGroup("degradable", "Fallbacks of methods with Degradable.");
    public static final Setting<List<Class<?>>> DEGRADE_EXCEPT =
            SETTINGS.perMethod("except", EXCEPTIONS, List.of(), "Exceptions that propagate instead of being replaced.");
    public static final Setting<Boolean> TRANSLATES = SETTINGS.perMethod(
            "translates",
            ValueRange.FLAG,
            false,
            "Whether whatever the fallback throws reaches the caller. The method is then not optional.");

    public static final Policy DEGRADABLE = new FallbackPolicy();
    public static final String BROKEN_FALLBACKS = "brokenFallbacks";

    private FallbackPolicy() {
        super(SETTINGS);
    }

    @Override
    public void validateWithDependency(ResolvedMethod method, Settings shared, List<String> problems) {
        if (DependencySettings.isDeclared(shared, "optional")
                && !method.declaration().policies().contains(this)) {
            problems.add("it has no fallback, although " + shared.describe(DependencySettings.CRITICALITY)
                    + ". Add @Degradable, or declare the dependency critical.");
        }
        if (DependencySettings.isDeclared(shared, "optional")
                && method.uses(this)
                && method.settings().get(TRANSLATES)) {
            problems.add(method.settings().describe(TRANSLATES) + " lets its fallback fail the caller, although "
                    + shared.describe(DependencySettings.CRITICALITY) + ". Set " + TRANSLATES
                    + " to false, or declare the dependency critical.");
        }
    }

    @Override
    protected Stage stage(MethodContext method, Stage next) {
        return new FallbackStage(method, next);
    }

    @Override
    public void addMeters(DependencyState dependency, MeterSink meters) {
        meters.rejections(EntryStage.SHED);
        meters.counter(
                "fallbacks.broken",
                "Fallbacks that threw",
                dependency.counters().named(BROKEN_FALLBACKS));
    }
}
