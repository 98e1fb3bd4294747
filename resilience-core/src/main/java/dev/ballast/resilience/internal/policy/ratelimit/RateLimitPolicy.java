package dev.ballast.resilience.internal.policy.ratelimit;

import static dev.ballast.resilience.internal.settings.ValueRange.DURATION;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE_DURATION;

import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.MeterSink;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.ObserveMode;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.gate.GateStage;
import dev.ballast.resilience.internal.pipeline.observe.ObservedGate;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import java.time.Duration;
import java.util.List;

/** Keeps the calls of this instance within a rate. */
public final class RateLimitPolicy extends Policy {

    private static final SettingGroup SETTINGS = new SettingGroup("rate-limit", "The rate of methods with RateLimit.");
    public static final Setting<Integer> PERMITS =
            SETTINGS.shared("permits", POSITIVE, null, "Calls allowed in each period.");
    public static final Setting<Duration> PER =
            SETTINGS.shared("per", POSITIVE_DURATION, Duration.ofSeconds(1), "The period.");
    public static final Setting<Integer> BURST = SETTINGS.shared(
            "burst", POSITIVE, null, "Most calls that pass at once after a quiet time. Unset, as many as permits.");
    public static final Setting<Duration> RATE_MAX_WAIT =
            SETTINGS.shared("max-wait", DURATION, Duration.ZERO, "How long a call waits for its turn.");
    public static final Setting<Integer> RATE_MAX_KEYS =
            SETTINGS.shared("max-keys", POSITIVE, 10_000, "Most keys that have a rate of their own.");

    public static final Policy RATE_LIMIT = new RateLimitPolicy();
    public static final SharedState<RateLimiter> STATE = new SharedState<>(
            SETTINGS,
            each -> new RateLimiter(each.settings(), each.clock()),
            (old, each) -> old.changedTo(each.settings()));

    private static final ObserveMode OBSERVE_MODE =
            ObservedGate.observeMode(RATE_LIMIT, STATE.twin(), RateLimiter.REASON);

    private RateLimitPolicy() {
        super(SETTINGS);
    }

    @Override
    public void validateWithDependency(ResolvedMethod method, Settings shared, List<String> problems) {
        if (method.uses(this) && shared.find(PERMITS) == null) {
            problems.add(
                    "its rate limit has no rate. Set permits, or " + PERMITS.propertyOf(method.dependency()) + ".");
        }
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
        meters.rejections(RateLimiter.REASON);
    }
}
