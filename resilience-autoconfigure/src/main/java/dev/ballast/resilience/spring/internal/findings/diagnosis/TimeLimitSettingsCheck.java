package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.latency.Advice;
import dev.ballast.resilience.internal.ledger.latency.AttemptTimes;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.retry.Backoff;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.ListingSettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds time limits that are missing, or that leave no room for the retries. */
final class TimeLimitSettingsCheck {

    /** With a multiplier just above 1, pauses grow almost for ever. */
    private static final int MAX_STEPS = 1000;

    private static final String NO_LIMIT = "no-time-limit";

    private final Engine engine;
    // One entry for each dependency. The engine calls its watchers under one lock.
    private final Map<String, Checked> checked = new HashMap<>();

    private TimeLimitSettingsCheck(Engine engine) {
        this.engine = engine;
    }

    /** Checks now, and again when a guard is added or settings change. */
    static void follow(Engine engine) {
        TimeLimitSettingsCheck check = new TimeLimitSettingsCheck(engine);
        Set<DependencyState> atStartUp = new HashSet<>(engine.dependencies());
        engine.findings().amend(NO_LIMIT, check::withSuggestions);
        engine.watch(dependency -> check.examine(dependency.name(), atStartUp.remove(dependency)));
    }

    private void examine(String dependency, boolean atStartUp) {
        List<Pipeline<?>> pipelines = engine.pipelines(dependency);
        Checked before = checked.getOrDefault(dependency, new Checked(List.of(), false, List.of()));
        List<Finding> found = new ArrayList<>();
        pipelines.forEach(pipeline -> tooTight(pipeline).ifPresent(found::add));
        Optional<Finding> missing = missing(dependency, pipelines);
        // A new guard brings no such finding: one more guard may be about to bring the limit.
        boolean lostByChange = !before.unlimited() && before.pipelines().equals(pipelines);
        if (atStartUp
                || lostByChange
                || before.found().stream().anyMatch(each -> each.code().equals(NO_LIMIT))) {
            missing.ifPresent(found::add);
        }
        engine.findings().replace(before.found(), found);
        checked.put(dependency, new Checked(pipelines, missing.isPresent(), found));
    }

    private Finding withSuggestions(Finding finding) {
        DependencyState dependency = finding.dependency() == null ? null : engine.dependency(finding.dependency());
        AttemptTimes times = dependency == null ? null : dependency.counters().times();
        Advice advice =
                times == null ? null : times.advice(engine.platform().clock().nanoTime());
        if (!(advice instanceof Advice.Suggestion suggestion)) {
            return finding;
        }
        return new Finding(
                finding.code(),
                finding.dependency(),
                finding.place(),
                finding.problem(),
                finding.fix() + " Its " + suggestion.samples() + " healthy attempts suggest a time limit of "
                        + suggestion.timeLimit() + ", and a bulkhead of " + suggestion.maxConcurrent() + ".");
    }

    /** The pipelines are all those of one dependency. */
    static Optional<Finding> missing(String dependency, List<Pipeline<?>> pipelines) {
        List<Pipeline<?>> active = pipelines.stream()
                .filter(each -> !each.resolved().withAllEnforced().policies().isEmpty())
                .toList();
        if (active.isEmpty()
                || active.stream().anyMatch(each -> each.policies().contains(TimeLimitPolicy.TIME_LIMIT))) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                NO_LIMIT,
                dependency,
                active.get(0).place(),
                "No method of '" + dependency
                        + "' has a time limit. A call that hangs never fails, so no other policy reacts to it.",
                onlyObserved(active)
                        .or(() -> switchedOff(active))
                        .orElseGet(() -> fixFor(active.get(0)) + ", a little above the dependency's healthy p99.")));
    }

    private static Optional<String> onlyObserved(List<Pipeline<?>> methods) {
        return methods.stream()
                .filter(each -> each.resolved().observed().contains(TimeLimitPolicy.TIME_LIMIT))
                .map(each -> "Its time limit is only observed. To enforce it, change "
                        + each.settings().describe(DependencySettings.OBSERVE) + ".")
                .findFirst();
    }

    private static Optional<String> switchedOff(List<Pipeline<?>> methods) {
        Setting<Boolean> enabled = TimeLimitPolicy.TIME_LIMIT.enabled();
        return methods.stream()
                .map(Pipeline::settings)
                .filter(settings -> !settings.get(enabled))
                .map(settings -> "Its time limit is off: remove " + settings.describe(enabled) + ".")
                .findFirst();
    }

    /** A listed bean, a host and one of Spring Cloud's breakers have no method to annotate. */
    private static String fixFor(Pipeline<?> method) {
        Settings settings = method.settings();
        boolean listed = method.place().startsWith("requests to ")
                || !settings.get(ListingSettings.BEANS).isEmpty();
        if (!listed && !method.place().startsWith("breaker ")) {
            return "Add @TimeLimit";
        }
        return (listed || settings.chosen().contains(ListingSettings.POLICIES) ? "List time-limit, and set " : "Set ")
                + TimeLimitPolicy.ATTEMPT_LIMIT.propertyOf(method.dependency().name());
    }

    /** Reports when the last attempt cannot start once the others have timed out, with pauses of average length. */
    static Optional<Finding> tooTight(Pipeline<?> pipeline) {
        Settings settings = pipeline.resolved().settings();
        long total = settings.nanos(TimeLimitPolicy.TOTAL_LIMIT);
        if (!pipeline.policies().containsAll(List.of(RetryPolicy.RETRY, TimeLimitPolicy.TIME_LIMIT))
                || total == Nanos.FOREVER) {
            return Optional.empty();
        }
        int wanted = settings.get(RetryPolicy.MAX_ATTEMPTS);
        int fitting = attemptsWithin(total, wanted, settings);
        if (fitting >= wanted) {
            return Optional.empty();
        }
        boolean limited = settings.find(TimeLimitPolicy.ATTEMPT_LIMIT) != null;
        return Optional.of(new Finding(
                "attempts-do-not-fit",
                pipeline.dependency().name(),
                pipeline.place(),
                "Only " + fitting + " of its " + wanted + " attempts can start within "
                        + settings.describe(TimeLimitPolicy.TOTAL_LIMIT)
                        + ", with "
                        + (limited ? "attempts of " + settings.text(TimeLimitPolicy.ATTEMPT_LIMIT) + " and " : "")
                        + "a base delay of " + settings.text(RetryPolicy.BASE_DELAY) + ".",
                "Raise the total, shorten the " + (limited ? "attempts or the " : "") + "pauses, or set maxAttempts to "
                        + fitting + "."));
    }

    private static int attemptsWithin(long total, int wanted, Settings settings) {
        double attempt = settings.find(TimeLimitPolicy.ATTEMPT_LIMIT) == null
                ? 0
                : settings.nanos(TimeLimitPolicy.ATTEMPT_LIMIT);
        Backoff backoff = Backoff.of(settings);
        double left = (double) total - settings.nanos(TimeLimitPolicy.MIN_REMAINING);
        int started = 1;
        while (started < MAX_STEPS && backoff.growsAfter(started) && left >= attempt + backoff.average(started)) {
            left -= attempt + backoff.average(started);
            started++;
        }
        // From here on every retry takes the same time, which may be none.
        double each = attempt + backoff.average(started);
        double more = left < 0 ? 0 : each == 0 ? wanted : Math.floor(left / each);
        return (int) Math.min(wanted, started + more);
    }

    /** What the latest look at a dependency saw and reported. */
    private record Checked(List<Pipeline<?>> pipelines, boolean unlimited, List<Finding> found) {}
}
