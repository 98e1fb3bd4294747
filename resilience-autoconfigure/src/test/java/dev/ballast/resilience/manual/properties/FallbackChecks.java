package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.setting;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** Stale values in memory, and fallbacks. */
final class FallbackChecks {
    private static final Class<?> STALE = Services.StaleForAMinute.class;
    private static final Class<?> FALLBACK = Services.WithFallback.class;
    private static final String FAILURE = "UncheckedIOException";

    private FallbackChecks() {}

    static List<Check> all() {
        return List.of(
                setting("stale.if-error", "1h", STALE)
                        .changes(subject -> later(subject, ofMinutes(10), Subject.OUTAGE), FAILURE, "old"),
                setting("stale.enabled", "false", STALE)
                        .changes(subject -> later(subject, ofSeconds(10), Subject.OUTAGE), "old", FAILURE),
                setting("stale.fresh-for", "30s", STALE)
                        .changes(subject -> later(subject, ofSeconds(10), () -> "new"), "new", "old"),
                setting("stale.while-revalidating", "30s", STALE)
                        .changes(
                                subject -> List.of(
                                        later(subject, ofSeconds(10), () -> "new"), subject.call(() -> "newer")),
                                List.of("new", "newer"),
                                List.of("old", "new")),
                setting("stale.max-entries", "2", STALE).changes(FallbackChecks::servedOfFiveValues, 5L, 2L),
                Check.property("resilience.memory.stale-values", "1MB")
                        .on(STALE)
                        .changes(FallbackChecks::servedOfFiveLargeValues, 5L, 2L),
                setting("degradable.except", List.of("java.io.UncheckedIOException"), FALLBACK)
                        .changes(subject -> subject.call(Subject.OUTAGE), "fallback", FAILURE),
                setting("degradable.translates", "true", Services.WithThrowingFallback.class)
                        .changes(subject -> subject.call(Subject.OUTAGE), FAILURE, "IllegalStateException"),
                setting("degradable.enabled", "false", FALLBACK)
                        .changes(subject -> subject.call(Subject.OUTAGE), "fallback", FAILURE));
    }

    /** The outcome of the work, some time after a call that returned "old". */
    private static String later(Subject subject, Duration time, Callable<String> work) {
        subject.call(() -> "old");
        subject.advance(time);
        return subject.call(work);
    }

    private static long servedOfFiveValues(Subject subject) {
        storeFiveValues(subject);
        return servedOfFiveInAnOutage(subject);
    }

    /** Each counts as 400 KB. The other checks share the bound, and their small values must stay. */
    private static long servedOfFiveLargeValues(Subject subject) {
        String large = "x".repeat(200_000);
        IntStream.range(0, 5).forEach(key -> subject.call("key" + key, () -> large));
        return IntStream.range(0, 5)
                .filter(key -> subject.call("key" + key, Subject.OUTAGE).equals(large))
                .count();
    }

    static void storeFiveValues(Subject subject) {
        IntStream.range(0, 5).forEach(key -> subject.call("key" + key, () -> "old"));
    }

    static long servedOfFiveInAnOutage(Subject subject) {
        return IntStream.range(0, 5)
                .filter(key -> subject.call("key" + key, Subject.OUTAGE).equals("old"))
                .count();
    }
}
