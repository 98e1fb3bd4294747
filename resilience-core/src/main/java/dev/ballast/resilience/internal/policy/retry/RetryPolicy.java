package dev.ballast.resilience.internal.policy.retry;

import static dev.ballast.resilience.internal.settings.ValueRange.COUNT;
import static dev.ballast.resilience.internal.settings.ValueRange.DURATION;
import static dev.ballast.resilience.internal.settings.ValueRange.EXCEPTIONS;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE_DURATION;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.failure.Verdict;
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
import dev.ballast.resilience.internal.pipeline.observe.ObservingStage;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.ValueRange;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Repeats a call that failed transiently, where that is safe and the budget allows it. */
public final class RetryPolicy extends Policy {

    private static final SettingGroup SETTINGS = new SettingGroup("retry", "Retries of methods with Retryable.");
    public static final SettingGroup BUDGET_SETTINGS =
            new SettingGroup("budget", "The budget that pays for retries and hedges.");
    public static final Setting<Integer> MAX_ATTEMPTS =
            SETTINGS.perMethod("max-attempts", POSITIVE, 3, "Most attempts, the first call included.");
    public static final Setting<Duration> BASE_DELAY = SETTINGS.perMethod(
            "base-delay",
            DURATION,
            Duration.ofMillis(100),
            "Longest pause before the first retry. It grows by the multiplier for each further one.");
    public static final Setting<Duration> MAX_DELAY =
            SETTINGS.perMethod("max-delay", DURATION, Duration.ofSeconds(5), "Longest that a pause grows to.");
    public static final Setting<Double> MULTIPLIER = SETTINGS.perMethod(
            "multiplier",
            ValueRange.of(Double.class, x -> x >= 1 && Double.isFinite(x), "a number of 1 or more, such as 2"),
            2.0,
            "Factor by which the longest pause grows with each retry. With 1 it stays the same.");
    public static final Setting<Double> JITTER = SETTINGS.perMethod(
            "jitter",
            ValueRange.of(Double.class, x -> x >= 0 && x <= 1, "a ratio from 0 to 1, such as 0.5"),
            1.0,
            "Share of a pause that chance may take off. With 0 pauses are exact.");
    public static final Setting<Duration> MAX_RETRY_AFTER = SETTINGS.perMethod(
            "max-retry-after",
            DURATION,
            Duration.ofSeconds(30),
            "Longest Retry-After that is waited for. A longer one stops the retries.");
    public static final Setting<List<Integer>> STATUSES = SETTINGS.perMethod(
            "statuses",
            ValueRange.of(
                    Integer.class,
                    codes -> codes.stream().allMatch(code -> code >= 400 && code <= 599),
                    "statuses from 400 to 599"),
            Verdict.TRANSIENT_STATUSES,
            "HTTP statuses to retry.");
    public static final Setting<List<Class<?>>> RETRY_ON =
            SETTINGS.perMethod("on", EXCEPTIONS, List.of(), "Exceptions to retry besides the transient ones.");
    public static final Setting<List<Class<?>>> RETRY_ONLY = SETTINGS.perMethod(
            "only", EXCEPTIONS, List.of(), "Exceptions to retry instead of the transient ones and of any status.");
    public static final Setting<List<Class<?>>> RETRY_EXCEPT =
            SETTINGS.perMethod("except", EXCEPTIONS, List.of(), "Exceptions never to retry.");
    public static final Setting<Idempotency> IDEMPOTENCY = SETTINGS.startUpOnly(SETTINGS.perMethod(
            "idempotency",
            ValueRange.of(Idempotency.class, any -> true, "auto, natural, keyed or none"),
            Idempotency.AUTO,
            "When a call that may have taken effect can be repeated: auto, natural, keyed or none."));
    public static final Setting<Boolean> ASSUME_SDK_RETRIES = SETTINGS.perMethod(
            "assume-sdk-retries",
            ValueRange.FLAG,
            true,
            "Whether an SDK that retries by default is taken to have done so. Set it to false if its retries are off.");
    public static final Setting<Boolean> BUDGET_ENABLED = BUDGET_SETTINGS.shared(
            "enabled",
            ValueRange.FLAG,
            true,
            "Whether retries and hedges need the budget. Set it to false for batch work.");
    public static final Setting<Double> BUDGET_RATIO = BUDGET_SETTINGS.shared(
            "ratio",
            ValueRange.of(Double.class, x -> x >= 0 && x <= 1, "a ratio from 0 to 1, such as 0.1"),
            0.1,
            "Retries allowed for each first attempt.");
    public static final Setting<Duration> BUDGET_WINDOW =
            BUDGET_SETTINGS.shared("window", POSITIVE_DURATION, Duration.ofSeconds(10), "How far back attempts count.");
    public static final Setting<Integer> BUDGET_RESERVE = BUDGET_SETTINGS.shared(
            "reserve",
            COUNT,
            10,
            "Retries allowed in a window beyond the ratio. Unless it is set, a lone call gets all its attempts.");

    public static final Policy RETRY = new RetryPolicy();
    public static final SharedState<RetryBudget> BUDGET = new SharedState<>(
            BUDGET_SETTINGS,
            each -> new RetryBudget(each.settings(), each.clock()),
            (old, each) -> old.changedTo(each.settings()));

    /** What observed retries and hedges spend. */
    public static final TwinStates<RetryBudget> BUDGETS = TwinStates.of(BUDGET);

    private static final ObserveMode OBSERVE_MODE =
            new ObserveMode(ObservingStage.layer(ObservedRetry::new), List.of(ObservedRetry.ACTION), BUDGETS);

    private RetryPolicy() {
        super(SETTINGS, BUDGET_SETTINGS);
    }

    @Override
    public List<Setting<?>> borrowedSettings() {
        return List.of(TimeLimitPolicy.MIN_REMAINING);
    }

    @Override
    public boolean isReplaced(Setting<?> setting, Settings settings) {
        if (setting.equals(RETRY_ON) || setting.equals(STATUSES)) {
            return !settings.get(RETRY_ONLY).isEmpty();
        }
        return List.of(BUDGET_RATIO, BUDGET_WINDOW, BUDGET_RESERVE).contains(setting) && !settings.get(BUDGET_ENABLED);
    }

    @Override
    public void validate(ResolvedMethod method, List<String> problems) {
        if (method.settings().chosen().contains(BASE_DELAY)) {
            method.checkAtMost(BASE_DELAY, MAX_DELAY, problems);
        }
        Settings settings = method.settings();
        for (Setting<? extends List<?>> other : List.of(RETRY_ON, STATUSES)) {
            if (settings.chosenTogether(RETRY_ONLY, other)
                    && !settings.get(RETRY_ONLY).isEmpty()
                    && !settings.get(other).isEmpty()) {
                problems.add(settings.describe(RETRY_ONLY) + " retries nothing else, so " + settings.describe(other)
                        + " cannot hold. List all that is to be retried in " + RETRY_ONLY + ", or remove that.");
            }
        }
    }

    @Override
    protected Stage stage(MethodContext method, Stage next) {
        reportCutPauses(method);
        boolean unrepeatable = method.site.idempotency() == Idempotency.NONE;
        return new RetryStage(method, unrepeatable ? new UnrepeatableStage(method, next) : next);
    }

    @Override
    public ObserveMode observeMode() {
        return OBSERVE_MODE;
    }

    @Override
    public void addMeters(DependencyState dependency, MeterSink meters) {
        addBudgetMeter(dependency, meters);
        meters.counter(
                "retries", "Attempts after the first", dependency.counters().retries());
        for (StopReason reason : StopReason.values()) {
            meters.counter(
                    "retries.stopped",
                    "Failed calls, by why they were not tried again",
                    dependency.counters().stops(reason),
                    "reason",
                    reason.tag());
        }
    }

    @Override
    public void addStatus(DependencyState dependency, StatusSink status) {
        StatusSink budget = status.section("budget");
        if (hasBudget(dependency)) {
            budget.with("left", budgetLeft(dependency));
        } else {
            budget.with("enabled", false);
        }
    }

    @Override
    public Runnable prepareForDrill(DependencyState dependency) {
        return () -> BUDGET.reset(dependency);
    }

    /** For every policy that spends the budget. */
    public static void addBudgetMeter(DependencyState dependency, MeterSink meters) {
        if (hasBudget(dependency)) {
            // A guard that is built later may still switch the budget off.
            meters.gauge(
                    "budget.left",
                    "Retries and hedges that the budget allows now",
                    each -> hasBudget(each) ? (double) budgetLeft(each) : Double.NaN);
        }
    }

    /** Whoever shapes the pauses expects to get them, and may not know of a bound that was written elsewhere. */
    private static void reportCutPauses(MethodContext method) {
        Settings settings = method.settings;
        Set<Setting<?>> chosen = settings.chosen();
        int retries = settings.get(MAX_ATTEMPTS) - 1;
        Backoff backoff = Backoff.of(settings);
        boolean firstIsCut = (chosen.contains(MULTIPLIER) || chosen.contains(JITTER))
                && chosen.contains(BASE_DELAY)
                && backoff.cuts(1);
        boolean growthIsCut = chosen.contains(MULTIPLIER) && !chosen.contains(MAX_DELAY) && backoff.cuts(retries);
        if (retries > 0 && (firstIsCut || growthIsCut)) {
            method.report(
                    "pause-cut",
                    settings.describe(BASE_DELAY) + " and " + settings.describe(MULTIPLIER)
                            + " ask for longer pauses than " + settings.describe(MAX_DELAY) + " allows.",
                    firstIsCut
                            ? "Lengthen " + MAX_DELAY + ", or give the method a " + BASE_DELAY + " of its own."
                            : "Set " + MAX_DELAY + " to the longest pause that you want.");
        }
    }

    private static boolean hasBudget(DependencyState dependency) {
        return dependency.settings().get(BUDGET_ENABLED);
    }

    private static long budgetLeft(DependencyState dependency) {
        return BUDGET.of(dependency).left(dependency.clock().nanoTime());
    }
}
