package dev.ballast.resilience.internal.policy.throttle;

import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE_DURATION;

import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.MeterSink;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.ObserveMode;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.pipeline.TwinStates;
import dev.ballast.resilience.internal.pipeline.gate.GateStage;
import dev.ballast.resilience.internal.pipeline.observe.ObservedGate;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.ValueRange;
import java.time.Duration;

/** Sends a struggling dependency little more than it accepts. */
public final class ThrottlePolicy extends Policy {

    private static final SettingGroup SETTINGS =
            new SettingGroup("throttle", "The throttle of methods with Throttled.");
    public static final Setting<Double> THROTTLE_K = SETTINGS.shared(
            "k",
            ValueRange.of(Double.class, k -> k >= 1 && Double.isFinite(k), "a number of 1 or more, such as 2.0"),
            2.0,
            "Calls sent for each that is accepted. Lower is stricter.");
    // snippet: setting
    public static final Setting<Duration> HALF_LIFE =
            SETTINGS.shared("half-life", POSITIVE_DURATION, Duration.ofSeconds(60), "Age at which a call counts half.");
    // end snippet

    public static final Policy THROTTLE = new ThrottlePolicy();
    public static final SharedState<Throttle> STATE = new SharedState<>(
            SETTINGS,
            each -> new Throttle(
                    each.settings(), each.clock(), each.services().platform().random()),
            (old, each) -> old.changedTo(each.settings()));

    private static final ObserveMode OBSERVE_MODE =
            ObservedGate.observeMode(THROTTLE, TwinStates.of(STATE), Throttle.THROTTLED.reason());

    private ThrottlePolicy() {
        super(SETTINGS);
    }

    @Override
    protected Stage stage(MethodContext method, Stage next) {
        return new GateStage(this, STATE, method, next);
    }

    @Override
    public ObserveMode observeMode() {
        return OBSERVE_MODE;
    }

    @Override
    public void addMeters(DependencyState dependency, MeterSink meters) {
        meters.rejections(Throttle.THROTTLED.reason());
        meters.gauge(
                "throttle.probability",
                "Chance that the throttle rejects the next call",
                each -> STATE.of(each).rejectionProbability());
    }

    @Override
    public void addStatus(DependencyState dependency, StatusSink status) {
        status.section("throttle").with("probability", STATE.of(dependency).rejectionProbability());
    }

    @Override
    public void resetByOperator(DependencyState dependency) {
        STATE.reset(dependency);
    }
}
