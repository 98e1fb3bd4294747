package dev.ballast.migration;

import static dev.ballast.migration.Breakers.bothOpen;
import static dev.ballast.migration.Breakers.bothOpenAfter;
import static dev.ballast.migration.harness.Answer.*;
import static dev.ballast.migration.harness.Outcome.ends;
import static dev.ballast.migration.harness.Outcome.rejected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.migration.harness.Answer;
import dev.ballast.migration.harness.Crowd;
import dev.ballast.migration.harness.Guide;
import dev.ballast.migration.harness.Library;
import dev.ballast.migration.harness.Outcome;
import dev.ballast.migration.harness.Row;
import dev.ballast.migration.harness.Side;
import dev.ballast.migration.harness.Time;
import dev.ballast.migration.resilience4j.after.StockClient;
import dev.ballast.resilience.test.BallastKit;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.ratelimiter.internal.AtomicRateLimiter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.http.ResponseEntity;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class Resilience4jGuideTest extends RetriesByDefault {

    @RegisterExtension
    static final Guide GUIDE = new Guide("from-resilience4j.md", Library.RESILIENCE4J, Classifiers.class);

    private static final Answer PENDING = () -> "pending";

    @Override
    Outcome exhausted(String result) {
        return ends(result, 500, 500);
    }

    @Override
    Row bare() {
        return GUIDE.row("bareRetry");
    }

    /** Resilience4j has no property for a clock, so the row's breaker and limiter are rebuilt with the virtual one. */
    @BeforeEach
    void useVirtualTime(TestInfo test) {
        test.getTestMethod()
                .filter(method -> method.getParameterCount() > 0)
                .ifPresent(method -> useVirtualTime(GUIDE.row(method.getName())));
    }

    private static void useVirtualTime(Row row) {
        String name = row.old().name();
        CircuitBreakerRegistry breakers = row.old().bean(CircuitBreakerRegistry.class);
        breakers.find(name)
                .ifPresent(breaker -> breakers.replace(
                        name,
                        CircuitBreaker.of(
                                name,
                                CircuitBreakerConfig.from(breaker.getCircuitBreakerConfig())
                                        .clock(Time.clock())
                                        .currentTimestampFunction(clock -> Time.nanoTime(), TimeUnit.NANOSECONDS)
                                        .build())));
        RateLimiterRegistry limiters = row.old().bean(RateLimiterRegistry.class);
        limiters.find(name)
                .ifPresent(limiter -> limiters.replace(
                        name, new AtomicRateLimiter(name, limiter.getRateLimiterConfig(), Time::nanoTime)));
    }

    private static void admits(Row row, long calls) {
        row.differs(
                Map.of("ok", calls, "BulkheadFullException", 3L),
                Map.of("ok", calls, "CallRejectedException", 3L),
                side -> new Crowd(side, (int) calls + 3).releaseWhenRunning((int) calls));
    }

    private static void limitsTo(Row row, long millis) {
        row.same(ends("0").after(millis - 1), items(millis - 1));
        row.differs(
                ends("TimeoutException").after(millis),
                ends("TimeLimitException").after(millis),
                items(millis + 1));
    }

    @Nested
    class Retries {

        @Test
        void theWholeClassBehavesAsBefore() {
            String before = WholeClasses.callInAnOutage(
                    bare().old(),
                    dev.ballast.migration.resilience4j.before.StockClient::new,
                    stock -> stock.stockOf("A-1"));
            String after =
                    WholeClasses.callInAnOutage(bare().ballast(), StockClient::new, stock -> stock.stockOf("A-1"));

            assertThat(after).isEqualTo(before).isEqualTo("unknown after 1000 ms");
        }

        @Test
        void name(Row row) {
            row.same(ends("ConnectException", 2000, 2000, 2000), DOWN);
        }

        @Test
        void baseConfig(Row row) {
            row.same(ends("ConnectException", 2000), DOWN);
        }

        @Test
        void maxAttempts(Row row) {
            row.same(ends("ConnectException", 500, 500, 500, 500), DOWN);
        }

        @Test
        void waitDuration(Row row) {
            row.same(ends("ConnectException", 2000, 2000), DOWN);
        }

        @Test
        void exponential(Row row) {
            row.same(ends("ConnectException", 1000, 1500), DOWN);
        }

        @Test
        void exponentialWithCap(Row row) {
            row.same(ends("ConnectException", 1000, 2000), DOWN);
        }

        @Test
        void randomized(Row row) {
            row.samePauses(1, 400, 1600);
            row.samePauses(2, 400, 1600);
        }

        @Test
        void exponentialRandomized(Row row) {
            row.samePauses(1, 500, 1500);
            row.samePauses(2, 750, 2250);
        }

        @Test
        void exceptionPredicate(Row row) {
            row.same(exhausted("IllegalStateException"), BUSY);
            row.same(ends("ConnectException"), DOWN);
            row.same(ends("ServiceUnavailable"), row.http().get(503));
        }

        @Test
        void resultPredicate(Row row) {
            row.same(ends("ok", 500), PENDING, OK);
            row.same(exhausted("pending"), PENDING);
            row.same(exhausted("IllegalStateException"), BUG);
            row.same(exhausted("InternalServerError"), row.http().get(500));
        }

        @Test
        void retriedTimeout(Row row) {
            row.same(ends("ConnectException"), DOWN);
            // An attempt that hangs ends at the limit of a second, and the pause follows.
            row.same(ends("ok", 1500, 1500), Flux::never, Flux::never, OK);
        }

        @Test
        void retryExceptions(Row row) {
            row.same(exhausted("ConnectException"), DOWN);
            row.same(ends("IllegalStateException"), BUG);
            row.differs(ends("IllegalStateException"), exhausted("IllegalStateException"), BUG_CAUSED_BY_IO);
        }

        @Test
        void retryIgnoreExceptions(Row row) {
            row.same(ends("ConnectException"), DOWN);
            row.same(exhausted("IllegalStateException"), BUG);
            row.differs(exhausted("IllegalStateException"), ends("IllegalStateException"), BUG_CAUSED_BY_IO);
        }

        @Test
        void failAfterMaxAttempts(Row row) {
            row.differs(exhausted("MaxRetriesExceededException"), exhausted("pending"), PENDING);
        }

        @Test
        void intervalFunction(Row row) {
            row.same(ends("ok", 5000), row.http().get(503, 5), OK);
            row.differs(ends("ok", 0), ends("ok", 500), row.http().get(503, 0), OK);
        }

        @Test
        void retryAroundBreaker(Row row) {
            row.differs(
                    ends("CallNotPermittedException", 500).after(1000),
                    ends("ConnectException", 500).after(1000),
                    DOWN);
            row.same("OPEN", Breakers::state);
            row.differs(rejected("CallNotPermittedException").after(1000), rejected("CallRejectedException"), OK);
        }
    }

    @Nested
    class CircuitBreakers {

        @Test
        void bareBreaker(Row row) {
            bothOpenAfter(row, "x".repeat(49) + "o".repeat(150) + "x".repeat(50));
        }

        @Test
        void windowSize(Row row) {
            bothOpenAfter(row, "xxxx" + "oooooo" + "xxxx" + "x");
        }

        @Test
        void minimumCalls(Row row) {
            bothOpenAfter(row, "xxxoo");
        }

        @Test
        void failureRate(Row row) {
            bothOpenAfter(row, "o".repeat(100) + "x".repeat(30));
        }

        @Test
        void recordExceptions(Row row) {
            row.both().forEach(side -> side.calls(100, BUG));

            bothOpenAfter(row, "x".repeat(50));
        }

        @Test
        void recordPredicate(Row row) {
            row.both().forEach(side -> side.calls(100, DOWN));

            opensAtTheFiftieth(row, BUSY);
        }

        @Test
        void recordResult(Row row) {
            row.both().forEach(side -> side.calls(100, OK));

            opensAtTheFiftieth(row, PENDING);
        }

        private static void opensAtTheFiftieth(Row row, Answer failure) {
            row.both().forEach(side -> side.calls(49, failure));
            row.same("CLOSED", Breakers::state);
            row.both().forEach(side -> side.call(failure));
            row.same("OPEN", Breakers::state);
        }

        @Test
        void breakerIgnoreExceptions(Row row) {
            row.both().forEach(side -> side.calls(100, BUG));

            bothOpen(row);
        }

        @Test
        void breakerRejection(Row row) {
            bothOpen(row);

            row.differs(rejected("CallNotPermittedException"), rejected("CallRejectedException"), OK);
        }

        @Test
        void timeWindow(Row row) {
            row.same("xxo", side -> side.play("xxo"));
            Time.sleep(12_000);
            row.same("oooxxx-", side -> side.play("oooxxxo"));

            Time.sleep(61_000);
            row.same("o".repeat(10), side -> side.play("o".repeat(10)));
            for (int i = 0; i < 4; i++) {
                Time.sleep(12_000);
                row.same("x", side -> side.play("x"));
            }
            row.differs("CLOSED", "OPEN", Breakers::state);
        }

        @Test
        void openFor(Row row) {
            bothOpen(row);

            Time.sleep(23_999);
            row.same("-", side -> side.play("o"));
            Time.sleep(6000);
            row.differs("-", "o", side -> side.play("o"));
            Time.sleep(2);
            row.same("o", side -> side.play("o"));
            row.same("HALF_OPEN", Breakers::state);
        }

        @Test
        void growingOpenFor(Row row) {
            bothOpen(row);
            Time.sleep(30_001);
            row.both().forEach(side -> side.calls(10, DOWN));
            row.same("OPEN", Breakers::state);

            Time.sleep(30_001);
            row.differs("-", "o", side -> side.play("o"));
        }

        @Test
        void probes(Row row) {
            bothOpen(row);
            Time.sleep(60_001);
            row.same("ooo", side -> side.play("ooo"));
            row.same("HALF_OPEN", Breakers::state);
            row.same("o", side -> side.play("o"));
            row.same("CLOSED", Breakers::state);

            bothOpen(row);
            Time.sleep(60_001);
            row.differs("oxoo", "ox--", side -> side.play("oxoo"));
            row.differs("CLOSED", "OPEN", Breakers::state);
        }

        @Test
        void automaticTransition(Row row) {
            bothOpen(row);

            Time.sleep(60_001);
            row.differs("OPEN", "HALF_OPEN", Breakers::state);
        }

        @Test
        void slowCalls(Row row) {
            row.both().forEach(side -> side.calls(100, OK.after(1900)));
            opensAtTheFiftieth(row, OK.after(2100));

            Time.sleep(60_001);
            row.differs("CLOSED", "OPEN", side -> {
                side.calls(60, OK);
                side.calls(25, OK.after(2100));
                side.calls(25, DOWN);
                return Breakers.state(side);
            });
        }

        @Test
        void health(Row row) {
            bothOpen(row);

            row.differs(
                    "DOWN",
                    "UP",
                    side -> side.bean(HealthEndpoint.class)
                            .healthForPath(side.isBallast() ? "resilience" : "circuitBreakers")
                            .getStatus()
                            .getCode());
        }
    }

    @Nested
    class Limits {

        @Test
        void bareBulkhead(Row row) {
            admits(row, 25);
        }

        @Test
        void maxConcurrent(Row row) {
            admits(row, 2);
        }

        @Test
        void maxWait(Row row) {
            row.same(Map.of("ok", 9L), side -> new Crowd(side, 9).releaseWhenRunning(2));

            // Resilience4j waits on a semaphore, in real time, so the length of its wait is read from the bulkhead.
            Duration wait = row.old()
                    .bean(BulkheadRegistry.class)
                    .bulkhead(row.old().name())
                    .getBulkheadConfig()
                    .getMaxWaitDuration();
            assertThat(new Crowd(row.ballast(), 3).waitFor(wait.minusMillis(1)).releaseWhenRunning(2))
                    .isEqualTo(Map.of("ok", 3L));
            assertThat(new Crowd(row.ballast(), 3).waitFor(wait).releaseWhenRunning(2))
                    .isEqualTo(Map.of("ok", 2L, "CallRejectedException", 1L));
        }

        @Test
        void bareTimeLimiter(Row row) {
            limitsTo(row, 1000);
        }

        @Test
        void timeout(Row row) {
            limitsTo(row, 3000);
        }

        @Test
        void cancelFuture(Row row) {
            row.differs(List.of("TimeoutException", false), List.of("TimeLimitException", true), side -> {
                CompletableFuture<String> work = new CompletableFuture<>();
                return List.of(side.call(() -> work).result(), work.isCancelled());
            });

            CompletableFuture<String> work = new CompletableFuture<>();
            assertThat(row.ballast().call(work::copy).millis()).isEqualTo(100);
            assertThat(work).isNotDone();
        }

        @Test
        void bareRateLimiter(Row row) {
            row.same(
                    Set.of("ok"),
                    side -> Set.copyOf(
                            side.calls(1000, OK).stream().map(Outcome::result).toList()));
        }

        @Test
        void rate(Row row) {
            row.same("o".repeat(10), side -> side.play("o".repeat(10)));
            row.differs(rejected("RequestNotPermitted"), rejected("CallRejectedException"), OK);

            Time.sleep(999);
            row.differs("-".repeat(10), "o".repeat(9) + "-", side -> side.play("o".repeat(10)));
            Time.sleep(1);
            row.differs("oo", "o-", side -> side.play("oo"));
        }

        @Test
        void rateWait(Row row) {
            row.differs(1000L, 100L, side -> side.calls(11, OK).get(10).millis());
        }
    }

    @Nested
    class Fallbacks {

        @Test
        void fallback(Row row) {
            row.same(exhausted("spare"), BAD_INPUT);
            row.same(exhausted("spare"), row.http().post(503));
            row.same(exhausted("spare"), DOWN);
            row.same(Set.of("sku-1", "ConnectException"), Side::fallbackArguments);
        }

        @Test
        void fallbackOverloads(Row row) {
            row.same(exhausted("spare"), DOWN);
            row.same(Set.of("ConnectException"), Side::fallbackArguments);
            row.same(exhausted("spare"), BUG_CAUSED_BY_IO);
            row.same(Set.of("sku-1", "IllegalStateException"), Side::fallbackArguments);
            row.same(exhausted("IllegalArgumentException"), BAD_INPUT);
        }

        @Test
        void monoFallback(Row row) {
            row.both().forEach(side -> side.remote().fallBackTo(() -> Mono.just("spare")));

            row.same(exhausted("spare"), DOWN);
            row.same(Set.of("sku-1", "ConnectException"), Side::fallbackArguments);
        }

        @Test
        void translatingFallback(Row row) {
            row.both().forEach(side -> side.remote().fallBackTo(BUG));

            row.same(exhausted("IllegalStateException"), DOWN);
        }

        @Test
        void rejectionFallback(Row row) {
            row.both().forEach(side -> side.calls(99, DOWN));

            row.same(ends("ConnectException"), DOWN);
            row.same(rejected("spare"), DOWN);
        }
    }

    @Nested
    class OnlyRenamed {

        @Test
        void postSkipsFallback(Row row) {
            row.changes(
                    "spare",
                    "UnknownOutcomeException",
                    side -> side.call(row.http().post(503)).result());
        }

        @Test
        void fallbackThrows(Row row) {
            row.changes("IllegalStateException", "ConnectException", side -> {
                side.remote().fallBackTo(BUG);
                return side.call(DOWN).result();
            });
        }

        @Test
        void badInput(Row row) {
            row.changes(
                    "spare",
                    "IllegalArgumentException",
                    side -> side.call(BAD_INPUT).result());
        }

        @Test
        void returnedStatus(Row row) {
            row.renamed().remote().fallBackTo(() -> ResponseEntity.ok("spare"));

            row.changes("1 attempts, 404", "1 attempts, 200", row.http().entity(404));
            row.changes("1 attempts, 503", "3 attempts, 200", row.http().entity(503));
        }

        @Test
        void ignoreSkipsFallback(Row row) {
            row.changes("1 attempts, spare", "1 attempts, IllegalStateException", BUG);

            row.both().forEach(side -> side.calls(100, BUG));
            row.same("CLOSED", Breakers::state);
        }

        @Test
        void fallbackOrder(Row row) {
            row.changes("1 attempts, spare", "3 attempts, spare", DOWN);
        }

        @Test
        void status404(Row row) {
            row.changes("OPEN", "CLOSED", side -> {
                side.calls(100, row.http().get(404));
                return Breakers.state(side);
            });
        }

        @Test
        void threadPoolQueue(Row row) {
            row.differs(
                    Map.of("ok", 5L, "BulkheadFullException", 2L),
                    Map.of("ok", 5L, "CallRejectedException", 2L),
                    side -> new Crowd(side, 7).releaseWhenRunning(2));

            assertThat(new Crowd(row.renamed(), 7).releaseWhenRunning(2))
                    .isEqualTo(Map.of("ok", 2L, "CallRejectedException", 5L));
        }

        @Test
        void fluxTimeLimit(Row row) {
            Answer stalls = items(600, 600, 600, 5000);
            Answer withTimeout = () -> ((Flux<?>) stalls.get()).timeout(Duration.ofSeconds(1));

            assertThat(row.old().call(stalls))
                    .isEqualTo(row.ballast().call(withTimeout))
                    .isEqualTo(ends("0 1 2 TimeoutException").after(2800));
            assertThat(row.renamed().call(stalls))
                    .isEqualTo(ends("0 TimeLimitException").after(1000));
        }

        @Test
        void fluxRetry(Row row) {
            row.changes("2 attempts, first ok", "1 attempts, first ConnectException", BREAKS_OFF, OK);
        }
    }

    @Nested
    class Operators {

        @Test
        void retryOperator(Row row) {
            row.same(ends("ok", 500), BUG, OK);
            row.same(exhausted("ConnectException"), DOWN);
        }

        @Test
        void breakerOperator(Row row) {
            String untilItOpens = "x".repeat(49) + "o".repeat(150) + "x".repeat(50);

            row.same(untilItOpens + "-", side -> side.play(untilItOpens + "o"));
        }

        @Test
        void bulkheadOperator(Row row) {
            admits(row, 25);
        }

        @Test
        void timeLimiterOperator(Row row) {
            limitsTo(row, 1000);
        }
    }

    @Nested
    class MetersEndpointsAndTests {

        @Test
        void openInATest(Row row) {
            CircuitBreaker breaker = row.old()
                    .bean(CircuitBreakerRegistry.class)
                    .circuitBreaker(row.old().name());
            BallastKit kit = row.ballast().bean(BallastKit.class);

            breaker.transitionToOpenState();
            kit.openBreaker(row.ballast().name());
            row.same("OPEN", Breakers::state);
            row.same("-", side -> side.play("o"));

            breaker.reset();
            kit.reset();
            row.same("CLOSED", Breakers::state);
            row.same("o", side -> side.play("o"));
        }

        @Test
        void retryMeters(Row row) {
            row.both().forEach(side -> side.calls(5, DOWN, OK));

            row.differs(List.of(5.0), List.of(5.0, 5.0), Monitoring::counts);
        }

        @Test
        void rejectionMeters(Row row) {
            row.both().forEach(side -> side.calls(107, DOWN));

            row.same(List.of(7.0), Monitoring::counts);
        }

        @Test
        void endpoint(Row row) {
            bothOpen(row);

            row.differs("OPEN", "open", Monitoring::breakerInEndpoint);
        }
    }
}
