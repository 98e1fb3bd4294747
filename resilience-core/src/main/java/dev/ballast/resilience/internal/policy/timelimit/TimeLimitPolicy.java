package dev.ballast.resilience.internal.policy.timelimit;

import static dev.ballast.resilience.internal.settings.ValueRange.DURATION;
import static dev.ballast.resilience.internal.settings.ValueRange.FLAG;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE_DURATION;

import dev.ballast.resilience.internal.ledger.observation.RecentLatencies;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Layer;
import dev.ballast.resilience.internal.pipeline.MeterSink;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.ObserveMode;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.pipeline.observe.ObservingStage;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Limits the time of a call and of each attempt. The total limit needs no stage: it becomes the deadline of the call's
 * scope, which all stages heed.
 */
public final class TimeLimitPolicy extends Policy {

    private static final SettingGroup SETTINGS = new SettingGroup("time-limit", "Limits of methods with TimeLimit.");
    public static final Setting<Duration> ATTEMPT_LIMIT =
            SETTINGS.perMethod("attempt", POSITIVE_DURATION, null, "Limit of each attempt.");
    public static final Setting<Duration> TOTAL_LIMIT = SETTINGS.perMethod(
            "total", POSITIVE_DURATION, null, "Limit of the whole call, with its retries and pauses.");
    public static final Setting<Boolean> ISOLATE = SETTINGS.startUpOnly(SETTINGS.perMethod(
            "isolate",
            FLAG,
            false,
            "Whether the method runs on another thread, so that the caller always returns on time."));
    public static final Setting<Boolean> INTERRUPT =
            SETTINGS.perMethod("interrupt", FLAG, true, "Whether the thread is interrupted at the limit.");
    public static final Setting<Duration> MIN_REMAINING = SETTINGS.perMethod(
            "min-remaining", DURATION, Duration.ofMillis(50), "Least time that must be left for a retry to start.");

    public static final Policy TIME_LIMIT = new TimeLimitPolicy();
    public static final Layer EACH_ATTEMPT = TimeLimitPolicy::eachAttempt;
    public static final String OVERRUNS = "overruns";

    private static final ObserveMode OBSERVE_MODE =
            new ObserveMode(ObservedTotalStage::wrap, List.of(ObservedTimeLimit.ACTION), null);

    private TimeLimitPolicy() {
        super(SETTINGS);
    }

    @Override
    public void validate(ResolvedMethod method, List<String> problems) {
        if (method.settings().find(ATTEMPT_LIMIT) != null) {
            method.checkAtMost(ATTEMPT_LIMIT, TOTAL_LIMIT, problems);
        } else if (!hasValue(method.settings())) {
            problems.add("its time limit has no value. Set attempt or total, or "
                    + ATTEMPT_LIMIT.propertyOf(method.dependency()) + ".");
        }
    }

    @Override
    protected Stage stage(MethodContext method, Stage next) {
        return next;
    }

    @Override
    public ObserveMode observeMode() {
        return OBSERVE_MODE;
    }

    @Override
    public void addMeters(DependencyState dependency, MeterSink meters) {
        meters.rejections(MethodContext.POOL_FULL);
        meters.counter(
                "overruns",
                "Attempts that could not be stopped and returned late",
                dependency.counters().named(OVERRUNS));
    }

    @Override
    public void addMethodStatus(Pipeline<?> method, StatusSink status) {
        RecentLatencies latencies = latenciesOf(method);
        status.with(
                "p99Millis", latencies.count() == 0 ? null : TimeUnit.NANOSECONDS.toMillis(latencies.percentile(0.99)));
    }

    /** Whether the settings give a limit of either kind. */
    public static boolean hasValue(Settings settings) {
        return settings.find(ATTEMPT_LIMIT) != null || settings.find(TOTAL_LIMIT) != null;
    }

    /** Of the attempts that answered, or timed out after their full limit. There are none while the method does not enforce it. */
    public static RecentLatencies latenciesOf(Pipeline<?> method) {
        TimeLimitStage stage = method.findStage(TimeLimitStage.class);
        return stage == null ? new RecentLatencies() : stage.latencies;
    }

    private static Stage eachAttempt(MethodContext method, Stage next) {
        if (method.observes(TIME_LIMIT)) {
            return ObservingStage.layer(ObservedTimeLimit::new).wrap(method, next);
        }
        return method.uses(TIME_LIMIT) ? new TimeLimitStage(method, next) : next;
    }
}
