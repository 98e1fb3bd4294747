package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.setting;
import static java.time.Duration.ofSeconds;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The bulkhead, the throttle and the rate limit. */
final class LoadLimitChecks {
    private static final Class<?> BULKHEAD = Services.WithBulkhead.class;
    private static final Class<?> THROTTLE = Services.WithThrottle.class;
    private static final Class<?> RATE = Services.FivePermits.class;

    private LoadLimitChecks() {}

    static List<Check> all() {
        return List.of(
                setting("bulkhead.max-concurrent", "3", BULKHEAD).changes(LoadLimitChecks::startedOfSixty, 50, 3),
                setting("bulkhead.enabled", "false", BULKHEAD).changes(LoadLimitChecks::startedOfSixty, 50, 60),
                setting("bulkhead.max-wait", "1s", BULKHEAD).changes(LoadLimitChecks::waitingOfSixty, 0L, 10L),
                setting("bulkhead.max-queue", "3", BULKHEAD)
                        .given("bulkhead.max-wait", "1s")
                        .changes(LoadLimitChecks::waitingOfSixty, 10L, 3L),
                setting("bulkhead.adaptive", "true", BULKHEAD)
                        .changes(LoadLimitChecks::admitsFewerAfterTimeouts, false, true),
                setting("throttle.k", "10", THROTTLE)
                        .changes(LoadLimitChecks::throttlesWhenAQuarterSucceed, true, false),
                setting("throttle.enabled", "false", THROTTLE)
                        .changes(LoadLimitChecks::throttlesWhenAQuarterSucceed, true, false),
                setting("throttle.half-life", "1s", THROTTLE)
                        .changes(LoadLimitChecks::throttlesHalfAMinuteAfterAnOutage, true, false),
                setting("rate-limit.permits", "8", RATE).changes(LoadLimitChecks::admittedOfTwenty, 5L, 8L),
                setting("rate-limit.burst", "2", RATE).changes(LoadLimitChecks::admittedOfTwenty, 5L, 2L),
                setting("rate-limit.max-wait", "1s", RATE).changes(LoadLimitChecks::admittedOfTwenty, 5L, 20L),
                setting("rate-limit.enabled", "false", RATE).changes(LoadLimitChecks::admittedOfTwenty, 5L, 20L),
                setting("rate-limit.per", "5s", RATE).changes(LoadLimitChecks::admittedASecondLater, 5L, 1L),
                setting("rate-limit.max-keys", "2", RATE).changes(LoadLimitChecks::remembersFiveKeys, true, false));
    }

    private static int startedOfSixty(Subject subject) {
        AtomicInteger started = new AtomicInteger();
        IntStream.range(0, 60).forEach(call -> subject.startHanging(started));
        int atOnce = started.get();
        subject.advance(ofSeconds(2));
        return atOnce;
    }

    private static long waitingOfSixty(Subject subject) {
        AtomicInteger started = new AtomicInteger();
        List<CompletableFuture<String>> calls =
                Stream.generate(() -> subject.startHanging(started)).limit(60).toList();
        long waiting = calls.stream().filter(call -> !call.isDone()).count() - started.get();
        subject.advance(ofSeconds(2));
        return waiting;
    }

    private static boolean admitsFewerAfterTimeouts(Subject subject) {
        IntStream.range(0, 4).forEach(round -> startedOfSixty(subject));
        return startedOfSixty(subject) < 50;
    }

    private static boolean throttlesWhenAQuarterSucceed(Subject subject) {
        return IntStream.range(0, 200)
                .mapToObj(call -> subject.call(call % 4 == 0 ? Subject.SUCCESS : Subject.OUTAGE))
                .anyMatch("throttled"::equals);
    }

    private static boolean throttlesHalfAMinuteAfterAnOutage(Subject subject) {
        subject.calls(200, Subject.OUTAGE);
        subject.advance(ofSeconds(30));
        return subject.calls(20, Subject.SUCCESS).contains("throttled");
    }

    private static long admittedOfTwenty(Subject subject) {
        return subject.calls(20, Subject.SUCCESS).stream().filter("ok"::equals).count();
    }

    private static long admittedASecondLater(Subject subject) {
        admittedOfTwenty(subject);
        subject.advance(ofSeconds(1));
        return admittedOfTwenty(subject);
    }

    private static boolean remembersFiveKeys(Subject subject) {
        List<String> keys = List.of("a", "b", "c", "d", "e");
        keys.forEach(key -> IntStream.range(0, 5).forEach(call -> subject.call(key, Subject.SUCCESS)));
        return keys.stream().allMatch(key -> subject.call(key, Subject.SUCCESS).equals("rate-limited"));
    }
}
