package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.setting;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/** The circuit breaker, and what it counts. */
final class BreakerChecks {
    private static final Class<?> BREAKER = Services.WithBreaker.class;
    private static final String OPEN = "breaker-open";

    private BreakerChecks() {}

    static List<Check> all() {
        return List.of(
                setting("breaker.failure-rate", "0.2", BREAKER).changes(BreakerChecks::afterAQuarterFailed, "ok", OPEN),
                setting("breaker.minimum-calls", "5", BREAKER)
                        .changes(subject -> subject.calls(30, Subject.OUTAGE).indexOf(OPEN), 20, 5),
                setting("breaker.window", "5m", BREAKER)
                        .changes(BreakerChecks::afterTwoBadSpellsAMinuteApart, "ok", OPEN),
                setting("breaker.window-calls", "4", BREAKER)
                        .changes(subject -> subject.calls(30, Subject.OUTAGE).indexOf(OPEN), 20, 4),
                setting("breaker.open-for", "1m", BREAKER).changes(BreakerChecks::halfAMinuteAfterItOpened, "ok", OPEN),
                setting("breaker.probes", "1", BREAKER)
                        .changes(BreakerChecks::afterOneGoodProbeAndAFailure, OPEN, "ok"),
                setting("breaker.slow-call", "1s", BREAKER)
                        .changes(subject -> afterTwenty(subject, subject.taking(ofSeconds(2))), "ok", OPEN),
                setting("breaker.max-keys", "2", BREAKER).changes(BreakerChecks::keysThatStayOpenOfFive, 5L, 2L),
                setting("breaker.enabled", "false", BREAKER)
                        .changes(subject -> afterTwenty(subject, Subject.OUTAGE), OPEN, "ok"),
                setting("classifier", "nullIsAFailure", BREAKER)
                        .changes(subject -> afterTwenty(subject, () -> null), "ok", OPEN),
                setting("ignore", List.of("java.io.UncheckedIOException"), BREAKER)
                        .changes(subject -> afterTwenty(subject, Subject.OUTAGE), OPEN, "ok"));
    }

    /** Only a dependency that names it offers it null. */
    @Component("nullIsAFailure")
    static class NullIsAFailure implements FailureClassifier {
        @Override
        public FailureKind classify(Throwable failure) {
            return null;
        }

        @Override
        public FailureKind classifyResult(Object result) {
            return result == null ? FailureKind.FAILED : null;
        }
    }

    private static String afterTwenty(Subject subject, Callable<String> work) {
        subject.calls(20, work);
        return subject.call(Subject.SUCCESS);
    }

    private static String afterAQuarterFailed(Subject subject) {
        subject.calls(15, Subject.SUCCESS);
        subject.calls(5, Subject.OUTAGE);
        return subject.call(Subject.SUCCESS);
    }

    private static String afterTwoBadSpellsAMinuteApart(Subject subject) {
        subject.calls(10, Subject.OUTAGE);
        subject.advance(ofMinutes(1));
        subject.call(Subject.SUCCESS);
        subject.calls(10, Subject.OUTAGE);
        return subject.call(Subject.SUCCESS);
    }

    private static String halfAMinuteAfterItOpened(Subject subject) {
        subject.calls(20, Subject.OUTAGE);
        subject.advance(ofSeconds(30));
        return subject.call(Subject.SUCCESS);
    }

    private static String afterOneGoodProbeAndAFailure(Subject subject) {
        halfAMinuteAfterItOpened(subject);
        subject.call(Subject.OUTAGE);
        return subject.call(Subject.SUCCESS);
    }

    private static long keysThatStayOpenOfFive(Subject subject) {
        List<String> keys = List.of("a", "b", "c", "d", "e");
        keys.forEach(key -> IntStream.range(0, 20).forEach(call -> subject.call(key, Subject.OUTAGE)));
        return keys.stream()
                .filter(key -> subject.call(key, Subject.SUCCESS).equals(OPEN))
                .count();
    }
}
