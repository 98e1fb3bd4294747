package dev.ballast.resilience.internal.policy.ratelimit;

import static dev.ballast.resilience.internal.settings.ValueRange.DURATION;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE_DURATION;

import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Layer;
import dev.ballast.resilience.internal.pipeline.MeterSink;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.ObserveMode;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.pipeline.TwinStates;
import dev.ballast.resilience.internal.pipeline.gate.Gate;
import dev.ballast.resilience.internal.pipeline.gate.GateStage;
import dev.ballast.resilience.internal.pipeline.observe.ObservedGate;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.ValueRange;
import java.time.Duration;
import java.util.List;

/** Keeps the calls of this instance, or of all instances, within a rate. */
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
    public static final Setting<String> RATE_STORE = SETTINGS.startUpOnly(SETTINGS.shared(
            "store", ValueRange.oneOf("memory", "redis"), "memory", "With redis, all instances share the rate."));
    public static final Setting<Duration> STORE_TIMEOUT = SETTINGS.shared(
            "store-timeout",
            POSITIVE_DURATION,
            Duration.ofMillis(250),
            "How long a call waits for Redis before this instance keeps to its local share.");
    public static final Setting<Integer> INSTANCES = SETTINGS.shared(
            "instances",
            POSITIVE,
            null,
            "Fewest instances that the rate is divided among while Redis is down. Unset, as many as were counted.");

    public static final Policy RATE_LIMIT = new RateLimitPolicy();
    public static final SharedState<Gate> STATE =
            new SharedState<>(SETTINGS, each -> limiter(each, false), RateLimitPolicy::change);

    private static final SharedState<Gate> OBSERVED =
            new SharedState<>(SETTINGS, each -> limiter(each, true), RateLimitPolicy::change);
    private static final ObserveMode OBSERVE_MODE = observing();

    private RateLimitPolicy() {
        super(SETTINGS);
    }

    public static boolean isShared(Settings settings) {
        return settings.get(RATE_STORE).equalsIgnoreCase("redis");
    }

    /** Joins the instances that share the dependency's rate, if any do. They must count this one before its first call. */
    public static void join(DependencyState dependency) {
        if (!isShared(dependency.settings())) {
            return;
        }
        if (dependency.uses(RATE_LIMIT)) {
            STATE.of(dependency);
        }
        if (dependency.observed().contains(RATE_LIMIT)) {
            OBSERVED.of(dependency);
        }
    }

    @Override
    public boolean isReplaced(Setting<?> setting, Settings settings) {
        return (setting.equals(STORE_TIMEOUT) || setting.equals(INSTANCES)) && !isShared(settings);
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
        prepareStore(method);
        return new GateStage(this, STATE, method, next);
    }

    @Override
    public ObserveMode observeMode() {
        return OBSERVE_MODE;
    }

    @Override
    public void addMeters(DependencyState dependency, MeterSink meters) {
        meters.rejections(RateLimiter.REASON);
        if (isShared(dependency.settings())) {
            meters.gauge(
                    "rate.local",
                    "1 while this instance keeps to its local share of a shared rate",
                    each -> STATE.of(each) instanceof SharedRateLimiter shared
                                    && shared.link.mode() != StoreLink.Mode.SHARED
                            ? 1
                            : 0);
        }
    }

    @Override
    public void addStatus(DependencyState dependency, StatusSink status) {
        if (STATE.of(dependency) instanceof SharedRateLimiter shared) {
            shared.link.addStatus(status.section("rateLimit").with("store", "redis"));
        }
    }

    private static ObserveMode observing() {
        // In Redis each mode has buckets of its own, which other instances go on using.
        TwinStates<Gate> states = new TwinStates<>(STATE, OBSERVED, settings -> !isShared(settings));
        ObserveMode ofGate = ObservedGate.observeMode(RATE_LIMIT, states, RateLimiter.REASON);
        Layer layer = (method, next) -> {
            prepareStore(method);
            return ofGate.layer().wrap(method, next);
        };
        return new ObserveMode(layer, ofGate.actions(), states);
    }

    private static Gate limiter(DependencyState dependency, boolean observed) {
        return isShared(dependency.settings()) && !dependency.isShadow()
                ? SharedRateLimiter.start(
                        dependency, preparedStore(dependency, dependency.settings(), dependency.name()), observed)
                : new RateLimiter(dependency.settings(), dependency.clock());
    }

    private static Gate change(Gate old, DependencyState dependency) {
        return old instanceof SharedRateLimiter shared
                ? shared.changedTo(dependency.settings())
                : ((RateLimiter) old).changedTo(dependency.settings());
    }

    private static void prepareStore(MethodContext method) {
        if (isShared(method.settings)) {
            preparedStore(method.dependency, method.settings, method.place);
        }
    }

    private static RateStore preparedStore(DependencyState dependency, Settings settings, String place) {
        String subject = place + ": " + settings.describe(RATE_STORE);
        String orInMemory =
                " Or give each instance a rate of its own: " + RATE_STORE.propertyOf(dependency.name()) + "=memory.";
        RateStore store = dependency.services().integration(RateStore.class);
        if (store == null) {
            throw new InvalidSettingsException(List.of(subject
                    + " needs Redis and Bucket4j. Add spring-boot-starter-data-redis, with Lettuce and not Jedis, and"
                    + " com.bucket4j:bucket4j_jdk17-core and com.bucket4j:bucket4j_jdk17-lettuce 8.14.0, and do not"
                    + " exclude RedisRateStoreAutoConfiguration." + orInMemory));
        }
        try {
            store.prepare();
            return store;
        } catch (IllegalArgumentException unfit) {
            throw new InvalidSettingsException(
                    List.of(subject + " cannot be used. " + unfit.getMessage() + orInMemory));
        }
    }
}
