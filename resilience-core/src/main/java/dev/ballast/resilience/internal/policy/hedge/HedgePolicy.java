package dev.ballast.resilience.internal.policy.hedge;

import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE_DURATION;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.MeterSink;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.ObserveMode;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.pipeline.observe.ObservingStage;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import java.time.Duration;
import java.util.List;

/** Starts another attempt beside a slow one. The retry budget pays for it. */
public final class HedgePolicy extends Policy {

    private static final SettingGroup SETTINGS = new SettingGroup("hedge", "Hedges of methods with Hedged.");
    public static final Setting<Duration> HEDGE_AFTER =
            SETTINGS.perMethod("after", POSITIVE_DURATION, null, "Wait before each hedge. Unset, the observed p95.");
    public static final Setting<Integer> MAX_HEDGES =
            SETTINGS.perMethod("max-hedges", POSITIVE, 1, "Most extra calls for one attempt.");

    public static final Policy HEDGE = new HedgePolicy();
    public static final String HEDGES = "hedges";

    private static final ObserveMode OBSERVE_MODE = new ObserveMode(
            ObservingStage.layer(ObservedHedge::new), List.of(ObservedHedge.ACTION), RetryPolicy.BUDGETS);

    private HedgePolicy() {
        super(SETTINGS);
    }

    @Override
    public List<Setting<?>> borrowedSettings() {
        return RetryPolicy.BUDGET_SETTINGS.settings();
    }

    @Override
    public void validate(ResolvedMethod method, List<String> problems) {
        Idempotency idempotency = method.settings().get(RetryPolicy.IDEMPOTENCY);
        if (idempotency == Idempotency.NONE || idempotency == Idempotency.KEYED) {
            problems.add("a hedge repeats a call while it runs, which "
                    + method.settings().describe(RetryPolicy.IDEMPOTENCY) + " does not allow. Remove the hedge.");
        }
    }

    @Override
    protected Stage stage(MethodContext method, Stage next) {
        return new HedgeStage(method, next);
    }

    @Override
    public ObserveMode observeMode() {
        return OBSERVE_MODE;
    }

    @Override
    public void addMeters(DependencyState dependency, MeterSink meters) {
        RetryPolicy.addBudgetMeter(dependency, meters);
        meters.rejections(MethodContext.POOL_FULL);
        meters.counter(
                "hedges",
                "Second copies of slow attempts",
                dependency.counters().named(HEDGES));
    }

    @Override
    public void addStatus(DependencyState dependency, StatusSink status) {
        RetryPolicy.RETRY.addStatus(dependency, status);
    }

    @Override
    public Runnable prepareForDrill(DependencyState dependency) {
        return RetryPolicy.RETRY.prepareForDrill(dependency);
    }
}
