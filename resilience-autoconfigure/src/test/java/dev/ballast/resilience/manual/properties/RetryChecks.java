package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.property;
import static dev.ballast.resilience.manual.properties.Check.setting;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.ai.retry.TransientAiException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.client.HttpServerErrorException;

/** Retries, and the budget that pays for them. */
final class RetryChecks {
    private static final Class<?> RETRIED = Services.Retried.class;

    private RetryChecks() {}

    static List<Check> all() {
        return List.of(
                setting("retry.max-attempts", "5", RETRIED).changes(RetryChecks::attemptsInAnOutage, 3, 5),
                setting("retry.base-delay", "4s", RETRIED)
                        .changes(subject -> longestPauseInSeconds(subject, 1), 1L, 4L),
                setting("retry.max-delay", "2s", RETRIED)
                        .given("retry.base-delay", "2s")
                        .changes(subject -> longestPauseInSeconds(subject, 2), 4L, 2L),
                setting("retry.multiplier", "3", RETRIED)
                        .given("retry.base-delay", "1s")
                        .changes(subject -> longestPauseInSeconds(subject, 2), 2L, 3L),
                setting("retry.jitter", "0", RETRIED).changes(RetryChecks::pausesAreExact, false, true),
                setting("retry.max-retry-after", "2m", RETRIED)
                        .changes(subject -> subject.attempts(response(503, "60")), 1, 3),
                setting("retry.statuses", List.of("503", "500"), RETRIED)
                        .changes(subject -> subject.attempts(response(500, "0")), 1, 3),
                setting(
                                "retry.on",
                                List.of("java.lang.ArithmeticException", "java.util.ConcurrentModificationException"),
                                RETRIED)
                        .changes(subject -> subject.attempts(throwing(ConcurrentModificationException::new)), 1, 3),
                setting("retry.only", List.of("java.lang.ArithmeticException"), RETRIED)
                        .changes(
                                subject -> List.of(
                                        attemptsInAnOutage(subject),
                                        subject.attempts(throwing(ArithmeticException::new))),
                                List.of(3, 1),
                                List.of(1, 3)),
                setting("retry.except", List.of("java.io.UncheckedIOException"), RETRIED)
                        .changes(RetryChecks::attemptsInAnOutage, 3, 1),
                setting("retry.idempotency", "none", RETRIED)
                        .changes(subject -> subject.attempts(throwing(SocketTimeoutException::new)), 3, 1),
                setting("retry.assume-sdk-retries", "false", RETRIED)
                        .changes(subject -> subject.attempts(throwing(() -> new TransientAiException("503 - "))), 1, 3),
                setting("retry.enabled", "false", RETRIED).changes(RetryChecks::attemptsInAnOutage, 3, 1),
                setting("budget.enabled", "false", RETRIED)
                        .given("retry.base-delay", "0")
                        .changes(RetryChecks::retriesOfAHundredCalls, 20, 200),
                setting("budget.ratio", "50%", RETRIED)
                        .given("retry.base-delay", "0")
                        .changes(RetryChecks::retriesOfAHundredCalls, 20, 60),
                setting("budget.reserve", "30", RETRIED)
                        .given("retry.base-delay", "0")
                        .changes(RetryChecks::retriesOfAHundredCalls, 20, 40),
                setting("budget.window", "1m", RETRIED)
                        .given("retry.base-delay", "0")
                        .changes(RetryChecks::attemptsHalfAMinuteAfterTheBudgetWasSpent, 3, 1),
                // A dependency's properties win over its annotation.
                property("resilience.dependencies", "6")
                        .entry("dependencies-service.retry.max-attempts")
                        .on(Services.ThreeAttempts.class)
                        .changes(RetryChecks::attemptsInAnOutage, 3, 6),
                property("resilience.jdbc.enabled", "false")
                        .on(RETRIED)
                        .changes(RetryChecks::rowsOfAnInsertBeforeAFailure, 1, 3),
                property("resilience.enabled", "false")
                        .on(RETRIED)
                        .in(Group.SWITCHED_OFF)
                        .changes(RetryChecks::attemptsInAnOutage, 3, 1));
    }

    private static int attemptsInAnOutage(Subject subject) {
        return subject.attempts(Subject.OUTAGE);
    }

    private static boolean pausesAreExact(Subject subject) {
        return subject.timeOf(() -> subject.call(Subject.OUTAGE)).equals(Duration.ofMillis(100 + 200));
    }

    /** Pauses are random, so this takes the longest of many, and rounds it up. */
    private static long longestPauseInSeconds(Subject subject, int retry) {
        long longest = 0;
        for (int call = 0; call < 50; call++) {
            List<Duration> starts = new ArrayList<>();
            subject.advance(ofMinutes(1));
            subject.call(() -> {
                starts.add(subject.application().time().elapsed());
                return Subject.OUTAGE.call();
            });
            longest = Math.max(
                    longest, starts.get(retry).minus(starts.get(retry - 1)).toSeconds() + 1);
        }
        return longest;
    }

    private static int retriesOfAHundredCalls(Subject subject) {
        return IntStream.range(0, 100)
                .map(call -> attemptsInAnOutage(subject) - 1)
                .sum();
    }

    private static int attemptsHalfAMinuteAfterTheBudgetWasSpent(Subject subject) {
        retriesOfAHundredCalls(subject);
        subject.advance(ofSeconds(30));
        return attemptsInAnOutage(subject);
    }

    private static int rowsOfAnInsertBeforeAFailure(Subject subject) {
        JdbcTemplate database = subject.application().bean(JdbcTemplate.class);
        database.execute("create table orders (id int)");
        subject.call(() -> {
            database.update("insert into orders values (1)");
            return Subject.OUTAGE.call();
        });
        return database.queryForList("select id from orders").size();
    }

    private static Callable<String> response(int status, String retryAfter) {
        HttpHeaders headers = new HttpHeaders();
        headers.set(HttpHeaders.RETRY_AFTER, retryAfter);
        return throwing(
                () -> HttpServerErrorException.create(HttpStatus.valueOf(status), "", headers, new byte[0], null));
    }

    private static Callable<String> throwing(Supplier<Exception> failure) {
        return () -> {
            throw failure.get();
        };
    }
}
