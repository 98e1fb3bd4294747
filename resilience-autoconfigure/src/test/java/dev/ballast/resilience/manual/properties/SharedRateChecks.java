package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.property;
import static dev.ballast.resilience.manual.properties.Check.setting;
import static java.time.Duration.ofMillis;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.springframework.data.redis.core.StringRedisTemplate;

/** A rate in a real Redis. Its calls wait for Redis, so they need real time. */
final class SharedRateChecks {
    private static final Class<?> FIVE = Services.FivePermits.class;

    private SharedRateChecks() {}

    static List<Check> all() {
        return List.of(
                hourly(setting("rate-limit.store", "redis", FIVE))
                        .given("rate-limit.store-timeout", "20s")
                        .changes(SharedRateChecks::aCallWritesToRedis, false, true),
                hourly(setting("rate-limit.instances", "5", FIVE))
                        .given("rate-limit.store", "redis")
                        .given("rate-limit.store-timeout", "20ms")
                        .changes(subject -> admittedWhileRedisIsPaused(subject, 250), 5, 1),
                hourly(setting("rate-limit.store-timeout", "20s", FIVE))
                        .given("rate-limit.store", "redis")
                        .given("rate-limit.instances", "5")
                        .changes(subject -> admittedWhileRedisIsPaused(subject, 700), 1, 5),
                hourly(property("resilience.rate-store.namespace", "shop").on(FIVE))
                        .given("rate-limit.store", "redis")
                        .given("rate-limit.store-timeout", "20s")
                        .changes(SharedRateChecks::admittedByAnotherApplication, 5, 0));
    }

    private static Check hourly(Check check) {
        return check.given("rate-limit.per", "1h").in(Group.REAL_THREADS);
    }

    private static boolean aCallWritesToRedis(Subject subject) {
        subject.call(Subject.SUCCESS);
        return !subject.application()
                .bean(StringRedisTemplate.class)
                .keys("ballast:rate:*:keys")
                .isEmpty();
    }

    private static int admittedWhileRedisIsPaused(Subject subject, int millis) {
        return RedisChecks.whileRedisIsPaused(subject, ofMillis(millis), () -> admitted(subject));
    }

    private static int admittedByAnotherApplication(Subject subject) throws IOException {
        admitted(subject);
        return admitted(new Subject(subject.application().neighbour(), subject.dependency()));
    }

    private static int admitted(Subject subject) {
        return Collections.frequency(subject.calls(9, Subject.SUCCESS), "ok");
    }
}
