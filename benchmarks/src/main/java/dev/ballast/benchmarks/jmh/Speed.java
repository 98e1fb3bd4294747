package dev.ballast.benchmarks.jmh;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * Measures every call beside its peers, and prints the ratios. With the argument {@code quick}, it makes one
 * short round of the main pairs. With {@code annotated}, it measures only the annotated calls.
 */
public final class Speed {

    private static final int ROUNDS = 3;
    private static final Pattern NOT_QUICK = Pattern.compile("WithoutTrace|ScaledCalls");
    private static final List<Pair> PAIRS = List.of(
            new Pair("Annotated stack", "BallastCalls.stack", "Resilience4j", "Resilience4jCalls.stack"),
            new Pair("Annotated stack", "BallastCalls.stack", "Sentinel, which has no retry", "SentinelCalls.stack"),
            new Pair("Annotated stack, timer off", "UntimedCalls.stack", "Resilience4j", "Resilience4jCalls.stack"),
            new Pair("Annotated stack, timer off", "UntimedCalls.stack", "empty proxy", "FloorCalls.emptyProxy"),
            new Pair("Annotated retry", "BallastCalls.retry", "Spring Retry", "SpringRetryCalls.retry"),
            new Pair("Annotated retry", "BallastCalls.retry", "Resilience4j", "Resilience4jCalls.retry"),
            new Pair(
                    "Annotated retry, timer off",
                    "UntimedCalls.retry",
                    "Spring Retry without metrics",
                    "SpringRetryCalls.retryWithoutMetrics"),
            new Pair("Open breaker to fallback", "BallastCalls.open", "Resilience4j", "Resilience4jCalls.open"),
            new Pair(
                    "Open breaker to fallback",
                    "BallastCalls.open",
                    "Resilience4j without stack traces",
                    "Resilience4jCalls.openWithoutTrace"),
            new Pair("Open breaker to fallback", "BallastCalls.open", "Sentinel", "SentinelCalls.open"),
            new Pair(
                    "Programmatic stack",
                    "ProgrammaticCalls.ballast",
                    "Resilience4j",
                    "ProgrammaticCalls.resilience4j"),
            new Pair("Programmatic stack", "ProgrammaticCalls.ballast", "Failsafe", "ProgrammaticCalls.failsafe"),
            new Pair("Time limit", "TimeLimitCalls.ballast", "Resilience4j", "TimeLimitCalls.resilience4j"));

    private Speed() {}

    public static void main(String[] arguments) throws RunnerException {
        boolean quick = List.of(arguments).contains("quick");
        int cores = Runtime.getRuntime().availableProcessors();
        boolean annotated = List.of(arguments).contains("annotated");
        String calls = annotated ? "(?<!Programmatic|TimeLimit|Scaled)Calls\\." : "Calls\\.";
        Map<String, Cost> alone = measure(calls, 1, quick);
        Map<String, Cost> together = measure("(?<!Scaled)" + calls, cores, quick);

        print("One thread", alone);
        print(cores + " threads", together);
        if (quick || annotated) {
            return;
        }
        System.out.printf("%n| Scale | Ballast |%n|---|---|%n");
        for (String scale : List.of("1", "10", "100")) {
            System.out.printf("| %s | %s |%n", scale, alone.get("ScaledCalls.call" + scale));
        }
    }

    /** In rounds, so that a slow spell of the machine does not fall on one benchmark alone. */
    private static Map<String, Cost> measure(String names, int threads, boolean quick) throws RunnerException {
        Map<String, List<Cost>> iterations = new HashMap<>();
        for (int round = 0; round < (quick ? 1 : ROUNDS); round++) {
            for (RunResult result : run(names, threads, quick)) {
                String name = result.getParams()
                                .getBenchmark()
                                .substring(Speed.class.getPackageName().length() + 1)
                        + Objects.toString(result.getParams().getParam("scale"), "");
                for (IterationResult each : result.getAggregatedResult().getIterationResults()) {
                    Result<?> bytes =
                            Objects.requireNonNull(each.getSecondaryResults().get("gc.alloc.rate.norm"));
                    iterations
                            .computeIfAbsent(name, unused -> new ArrayList<>())
                            .add(new Cost(each.getPrimaryResult().getScore(), bytes.getScore()));
                }
            }
        }
        Map<String, Cost> medians = new HashMap<>();
        iterations.forEach((name, costs) -> {
            costs.sort(Comparator.comparingDouble(Cost::nanos));
            medians.put(name, costs.get(costs.size() / 2));
        });
        return medians;
    }

    private static Collection<RunResult> run(String names, int threads, boolean quick) throws RunnerException {
        OptionsBuilder options = new OptionsBuilder();
        if (quick) {
            options.exclude(NOT_QUICK.pattern());
        }
        return new Runner(options.include(names)
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.NANOSECONDS)
                        .threads(threads)
                        .forks(1)
                        .warmupIterations(quick ? 3 : 7)
                        .warmupTime(TimeValue.seconds(1))
                        .measurementIterations(5)
                        .measurementTime(TimeValue.milliseconds(quick ? 200 : 400))
                        .jvmArgsAppend("-Xms1g", "-Xmx1g")
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .build())
                .run();
    }

    private static void print(String title, Map<String, Cost> costs) {
        System.out.printf(
                "%n| %s | Ballast | Beside | Its cost | Time | Allocation |%n|---|---|---|---|---|---|%n", title);
        for (Pair pair : PAIRS) {
            if (!costs.containsKey(pair.theirs)) {
                continue;
            }
            Cost ours = Objects.requireNonNull(costs.get(pair.ours));
            Cost theirs = Objects.requireNonNull(costs.get(pair.theirs));
            System.out.printf(
                    "| %s | %s | %s | %s | %s | %s |%n",
                    pair.title,
                    ours,
                    pair.peer,
                    theirs,
                    ratio(ours.nanos, theirs.nanos),
                    ratio(Math.rint(ours.bytes), Math.rint(theirs.bytes)));
        }
    }

    private static String ratio(double ours, double theirs) {
        if (ours == 0 || theirs == 0) {
            return "–";
        }
        return ours < theirs
                ? String.format(Locale.ROOT, "1/%.1f", theirs / ours)
                : String.format(Locale.ROOT, "× %.1f", ours / theirs);
    }

    private record Pair(String title, String ours, String peer, String theirs) {}

    private record Cost(double nanos, double bytes) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%,.0f ns, %,.0f B", nanos, bytes);
        }
    }
}
