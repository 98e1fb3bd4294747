package dev.ballast.resilience.spring.internal.findings.timeout;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.ledger.observation.RecentLatencies;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Compares each time limit with its two bounds. Above concurrency / arrival rate, a hung dependency takes every thread
 * (Little's law). Below the p99, healthy attempts time out.
 */
final class TimeoutCheck {
    static final String TOO_LONG = "timeout-above-capacity";
    static final String TOO_SHORT = "timeout-below-p99";

    private static final int FEWEST_SAMPLES = 100;
    private static final int LASTING_SAMPLES = 1024;
    private static final long NANOS_A_MILLI = 1_000_000;

    private final Engine engine;
    private final @Nullable Integer concurrency;
    // Bounded by the methods that the engine lists.
    private final Map<List<String>, History> histories = new HashMap<>();
    private final ReentrantLock checking = new ReentrantLock();

    TimeoutCheck(Engine engine, @Nullable Integer concurrency) {
        this.engine = engine;
        this.concurrency = concurrency;
    }

    /** Measures the rates since the last run, and judges every limit. */
    void run() {
        engine.dependencies().forEach(dependency -> check(dependency, true));
    }

    /** Judges the limits of one dependency again, by the traffic that has been measured. */
    void settingsChanged(DependencyState dependency) {
        check(dependency, false);
    }

    private void check(DependencyState dependency, boolean measure) {
        checking.lock();
        try {
            long now = engine.platform().clock().nanoTime();
            for (Pipeline<?> method : engine.pipelines(dependency.name())) {
                List<String> key = List.of(dependency.name(), method.place());
                if (method.policies().contains(TimeLimitPolicy.TIME_LIMIT)) {
                    History history = measure ? measured(key, method, now) : histories.get(key);
                    // The engine also tells of each new guard, which is no reason to sort samples.
                    if (history != null && (measure || history.judgedUnder != engine.settings())) {
                        history.judgedUnder = engine.settings();
                        check(method, history, now);
                    }
                } else if (histories.remove(key) != null) {
                    withdraw(TOO_LONG, method);
                    withdraw(TOO_SHORT, method);
                }
            }
        } finally {
            checking.unlock();
        }
    }

    private History measured(List<String> key, Pipeline<?> method, long now) {
        long count = TimeLimitPolicy.latenciesOf(method).count();
        History history = histories.computeIfAbsent(key, any -> new History(count, now));
        history.measure(count, now);
        return history;
    }

    private void check(Pipeline<?> method, History history, long now) {
        Settings settings = method.settings();
        Setting<Duration> limit = settings.find(TimeLimitPolicy.ATTEMPT_LIMIT) == null
                ? TimeLimitPolicy.TOTAL_LIMIT
                : TimeLimitPolicy.ATTEMPT_LIMIT;
        double rate = history.highestRate;
        if (concurrency != null
                && !isContained(method, concurrency)
                && rate * settings.nanos(limit) / Nanos.SECOND > concurrency) {
            report(
                    TOO_LONG,
                    method,
                    threadsRunOut(settings.describe(limit), rate, concurrency),
                    remedy(method, concurrency / rate));
        } else {
            withdraw(TOO_LONG, method);
        }
        if (TimeLimitPolicy.latenciesOf(method).count() >= FEWEST_SAMPLES) {
            checkTail(method, history, limit, now);
        }
    }

    /**
     * An outage also fills the samples with timeouts, but then most attempts time out, or it is soon over. So the limit
     * is reported only if the median is below it, and the p99 has been at it for twice as many attempts as the
     * percentiles remember. A limit that has been raised starts afresh.
     */
    private void checkTail(Pipeline<?> method, History history, Setting<Duration> limit, long now) {
        RecentLatencies latencies = TimeLimitPolicy.latenciesOf(method);
        long nanos = method.settings().nanos(limit);
        boolean raised = nanos > history.limit;
        history.limit = nanos;
        if (raised || latencies.percentile(0.99) < nanos) {
            history.timingOutSince = -1;
            withdraw(TOO_SHORT, method);
        } else if (latencies.percentile(0.5) >= nanos || method.dependency().drillRunning(now)) {
            history.timingOutSince = -1;
        } else if (history.timingOutSince < 0) {
            history.timingOutSince = latencies.count();
        } else if (latencies.count() - history.timingOutSince >= LASTING_SAMPLES) {
            report(
                    TOO_SHORT,
                    method,
                    "More than 1% of its attempts keep running into "
                            + method.settings().describe(limit) + ", while their median is "
                            + latencies.percentile(0.5) / NANOS_A_MILLI + "ms.",
                    "Raise the limit above the dependency's healthy p99, or hedge the slow calls.");
        }
    }

    private void withdraw(String code, Pipeline<?> method) {
        engine.findings().withdraw(code, method.dependency().name(), method.place());
    }

    private void report(String code, Pipeline<?> method, String problem, String fix) {
        engine.findings().report(new Finding(code, method.dependency().name(), method.place(), problem, fix));
    }

    private static boolean isContained(Pipeline<?> method, int threads) {
        return method.policies().contains(BulkheadPolicy.BULKHEAD)
                && method.settings().get(BulkheadPolicy.MAX_CONCURRENT) < threads;
    }

    private static String threadsRunOut(String limit, double rate, int threads) {
        return "At " + Math.round(rate) + " calls a second, a hang would take all " + threads + " threads before "
                + limit + " frees one.";
    }

    private static String remedy(Pipeline<?> method, double safeSeconds) {
        long safe = Math.round(safeSeconds * 1000);
        long p99 = TimeLimitPolicy.latenciesOf(method).percentile(0.99) / NANOS_A_MILLI;
        return p99 < safe
                ? "Add a @Bulkhead below that number, or lower the limit to " + safe + "ms; the p99 is " + p99 + "ms."
                : "Add a @Bulkhead below that number. No time limit alone is enough: the longest safe one is " + safe
                        + "ms, and the p99 is " + p99 + "ms.";
    }

    private static final class History {
        private long count;
        private long at;
        private double rate;

        @Nullable
        SettingsSource judgedUnder;

        double highestRate;
        long limit = Nanos.FOREVER;
        long timingOutSince = -1;

        History(long count, long at) {
            this.count = count;
            this.at = at;
        }

        /** A rate counts once it has lasted for two periods, so that a burst does not. */
        void measure(long countNow, long now) {
            double before = rate;
            rate = now == at ? 0 : (double) (countNow - count) * Nanos.SECOND / (now - at);
            count = countNow;
            at = now;
            highestRate = Math.max(highestRate, Math.min(before, rate));
        }
    }
}
