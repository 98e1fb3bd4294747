package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.property;
import static dev.ballast.resilience.manual.properties.Check.setting;
import static java.time.Duration.ofMillis;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/**
 * Stale values and idempotency records in a real Redis. The checks that are repeated wait for what the manual promises
 * only in time: stale values are written behind their calls, and a lapsed lease counts once the store has been steady.
 */
final class RedisChecks {
    private static final Class<?> STALE = Services.StaleForAMinute.class;
    private static final String RECORDS = "ballast:idempotency:*";

    private RedisChecks() {}

    static List<Check> all() {
        return List.of(
                setting("stale.store", "redis", STALE)
                        .given("stale.max-entries", "1")
                        .in(Group.REDIS)
                        .eventually()
                        .changes(RedisChecks::servedOfFiveValues, 1L, 5L),
                property("resilience.stale-store.namespace", "shop")
                        .on(STALE)
                        .given("stale.store", "redis")
                        .given("stale.max-entries", "1")
                        .in(Group.REDIS)
                        .eventually()
                        .changes(RedisChecks::servedByAnotherApplication, 0L, 5L),
                property("resilience.idempotency.namespace", "shop")
                        .in(Group.REDIS)
                        .changes(RedisChecks::aRepeatAtAnotherApplication, "second", "first"),
                property("resilience.idempotency.lease", "300ms")
                        .in(Group.REDIS)
                        .eventually()
                        .changes(RedisChecks::statusSoonAfterAnInstanceDied, 409, 502),
                property("resilience.stale-store.timeout", "10s")
                        .on(STALE)
                        .given("stale.store", "redis")
                        .given("stale.max-entries", "1")
                        .in(Group.SLOW_REDIS)
                        .changes(RedisChecks::servesAllWhileRedisIsSlow, false, true),
                property("resilience.idempotency.store-timeout", "50ms")
                        .in(Group.SLOW_REDIS)
                        .changes(RedisChecks::statusWhileRedisIsSlow, 200, 503));
    }

    private static long servedOfFiveValues(Subject subject) {
        FallbackChecks.storeFiveValues(subject);
        return FallbackChecks.servedOfFiveInAnOutage(subject);
    }

    /** Memory keeps one value, so once all five are served they are in Redis. */
    private static void storeFiveValuesInRedis(Subject subject) {
        FallbackChecks.storeFiveValues(subject);
        Waiting.patiently().until(() -> FallbackChecks.servedOfFiveInAnOutage(subject) == 5);
    }

    private static long servedByAnotherApplication(Subject subject) throws IOException {
        storeFiveValuesInRedis(subject);
        return FallbackChecks.servedOfFiveInAnOutage(
                new Subject(subject.application().neighbour(), subject.dependency()));
    }

    private static String aRepeatAtAnotherApplication(Subject subject) throws IOException {
        String key = IdempotencyChecks.newKey();
        subject.application().post("/orders", key, "order", () -> "first");
        return subject.application()
                .neighbour()
                .post("/orders", key, "order", () -> "second")
                .body();
    }

    /** An instance that dies leaves its record as it was while the handler ran. So that record is put back. */
    private static int statusSoonAfterAnInstanceDied(Subject subject) throws Exception {
        StringRedisTemplate redis = subject.application().bean(StringRedisTemplate.class);
        String key = IdempotencyChecks.newKey();
        Map<String, byte[]> running = new HashMap<>();
        subject.application().post("/orders", key, "order", () -> {
            redis.keys(RECORDS).forEach(name -> running.put(name, redis.dump(name)));
            return "first";
        });
        running.forEach((name, record) -> redis.restore(name, record, 1, TimeUnit.HOURS, true));
        Thread.sleep(400); // Lets a lease of 300 ms run out on Redis's clock.
        return subject.application()
                .post("/orders", key, "order", () -> "second")
                .statusCode();
    }

    private static boolean servesAllWhileRedisIsSlow(Subject subject) {
        storeFiveValuesInRedis(subject);
        return whileRedisIsPaused(subject, ofMillis(2000), () -> FallbackChecks.servedOfFiveInAnOutage(subject) == 5);
    }

    private static int statusWhileRedisIsSlow(Subject subject) {
        return whileRedisIsPaused(
                subject,
                ofMillis(1200),
                () -> subject.application()
                        .post("/orders", IdempotencyChecks.newKey(), "order", Subject.SUCCESS)
                        .statusCode());
    }

    /** Choose a pause far from both timeouts that are compared. This returns once Redis answers again. */
    static <T> T whileRedisIsPaused(Subject subject, Duration time, Supplier<T> experiment) {
        try (RedisConnection connection =
                subject.application().bean(RedisConnectionFactory.class).getConnection()) {
            connection.execute(
                    "CLIENT",
                    "PAUSE".getBytes(StandardCharsets.US_ASCII),
                    String.valueOf(time.toMillis()).getBytes(StandardCharsets.US_ASCII));
            T result = experiment.get();
            connection.ping();
            return result;
        }
    }
}
