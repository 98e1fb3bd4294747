package dev.ballast.resilience.internal.policy.breaker;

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
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.pipeline.TwinStates;
import dev.ballast.resilience.internal.pipeline.gate.GateStage;
import dev.ballast.resilience.internal.pipeline.observe.ObservedGate;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.ValueRange;
import dev.ballast.resilience.internal.time.Platform;
import java.time.Duration;
import java.util.List;

/** Stops calling a dependency while most of its calls fail. */
public final class BreakerPolicy extends Policy {

    private static final int MAX_WINDOW_CALLS = 100_000;

    private static final SettingGroup SETTINGS =
            new SettingGroup("breaker", "The breaker of methods with CircuitBreaker.");
    public static final Setting<Double> FAILURE_RATE =
            SETTINGS.shared("failure-rate", ValueRange.share("0.5"), 0.5, "Share of failed calls at which it opens.");
    public static final Setting<Integer> MINIMUM_CALLS =
            SETTINGS.shared("minimum-calls", POSITIVE, 20, "Fewest calls from which a rate is taken.");
    public static final Setting<Duration> BREAKER_WINDOW =
            SETTINGS.shared("window", POSITIVE_DURATION, Duration.ofSeconds(30), "How far back calls count.");
    public static final Setting<Integer> WINDOW_CALLS = SETTINGS.shared(
            "window-calls",
            ValueRange.of(
                    Integer.class,
                    n -> n >= 1 && n <= MAX_WINDOW_CALLS,
                    "a whole number from 1 to " + MAX_WINDOW_CALLS),
            null,
            "Makes the window the last so many calls, instead of a time. It caps minimum-calls.");
    public static final Setting<Duration> OPEN_FOR = SETTINGS.shared(
            "open-for",
            POSITIVE_DURATION,
            Duration.ofSeconds(10),
            "How long it stays open. Jitter takes off up to a fifth.");
    public static final Setting<Integer> PROBES =
            SETTINGS.shared("probes", POSITIVE, 3, "Trial calls that must pass for it to close.");
    public static final Setting<Duration> SLOW_CALL =
            SETTINGS.shared("slow-call", POSITIVE_DURATION, null, "A success that takes longer counts as a failure.");
    public static final Setting<Integer> BREAKER_MAX_KEYS =
            SETTINGS.shared("max-keys", POSITIVE, 1000, "Most keys that have a breaker of their own.");

    public static final Policy BREAKER = new BreakerPolicy();
    public static final SharedState<KeyedBreakers> STATE = new SharedState<>(
            SETTINGS,
            each -> create(each, new Announcer(each)),
            (old, each) -> old.changedTo(each.settings()).heardBy(new Announcer(each)));

    /** The breakers of the methods that only observe. No listener, gauge or health detail hears of them. */
    public static final SharedState<KeyedBreakers> OBSERVED = new SharedState<>(
            SETTINGS,
            each -> create(each, Announcer.ofObserved(each)),
            (old, each) -> old.changedTo(each.settings()).heardBy(Announcer.ofObserved(each)));

    private static final ObserveMode OBSERVE_MODE =
            ObservedGate.observeMode(BREAKER, new TwinStates<>(STATE, OBSERVED), Breaker.REASON);

    private BreakerPolicy() {
        super(SETTINGS);
    }

    @Override
    public void validate(ResolvedMethod method, List<String> problems) {
        Settings settings = method.settings();
        if (settings.chosenTogether(WINDOW_CALLS, BREAKER_WINDOW)) {
            problems.add("a window is a number of calls or a time, but it has both " + settings.describe(WINDOW_CALLS)
                    + " and " + settings.describe(BREAKER_WINDOW) + ". Remove one.");
        }
    }

    @Override
    public boolean isReplaced(Setting<?> setting, Settings settings) {
        return setting.equals(BREAKER_WINDOW) && settings.find(WINDOW_CALLS) != null;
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
        meters.rejections(Breaker.REASON);
        meters.gauge(
                "breaker.state",
                "0 closed, 1 half-open, 2 open",
                each -> STATE.of(each).state().ordinal());
        meters.gauge(
                "breaker.open.keys",
                "Keys whose own breaker is open",
                each -> STATE.of(each).openKeys());
    }

    @Override
    public void addStatus(DependencyState dependency, StatusSink status) {
        describe(STATE.of(dependency), status.section("breaker"));
    }

    /** Shows the observed breaker in that place, marked as such, if no method enforces one. */
    public static void addStatusIfOnlyObserved(DependencyState dependency, StatusSink status) {
        if (dependency.observed().contains(BREAKER) && !dependency.uses(BREAKER)) {
            describe(OBSERVED.of(dependency), status.section("breaker").with("observed", true));
        }
    }

    private static void describe(KeyedBreakers breakers, StatusSink breaker) {
        breaker.with("state", breakers.state().tag())
                .with("keys", breakers.keys())
                .with("openKeys", breakers.openKeys());
        breakers.addWindowStatus(breaker);
    }

    /** Closes the breaker and those of all keys, and tells the listeners. */
    @Override
    public void resetByOperator(DependencyState dependency) {
        STATE.reset(dependency);
    }

    /** A breaker that had tripped before the drill had a cause of its own, and is left alone. */
    @Override
    public Runnable prepareForDrill(DependencyState dependency) {
        return STATE.of(dependency).state() == BreakerState.CLOSED ? super.prepareForDrill(dependency) : () -> {};
    }

    private static KeyedBreakers create(DependencyState dependency, KeyedBreakers.Changes changes) {
        Platform platform = dependency.services().platform();
        KeyedBreakers.Changes heard = dependency.isShadow() ? (from, to) -> {} : changes;
        return new KeyedBreakers(dependency.settings(), platform.clock(), platform.random(), heard);
    }
}
