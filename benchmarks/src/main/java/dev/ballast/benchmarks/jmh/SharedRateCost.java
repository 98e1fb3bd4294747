package dev.ballast.benchmarks.jmh;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.engine.Engine;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * What a rate in Redis costs a call, beside plain Bucket4j. The argument is the port of a Redis on this machine.
 *
 * <p>The variants take turns, as in {@link QueryCost}. The rate is so high that every call is admitted, by Redis.
 */
public final class SharedRateCost {

    private static final int PER_SECOND = 500_000;
    private static final int CALLS_PER_TURN = 50;
    private static final int THREADS = 16;
    private static final Duration WARM_UP = Duration.ofSeconds(15);
    private static final Duration MEASURED = Duration.ofSeconds(15);
    private static final List<String> NAMES = List.of("Plain Bucket4j", "Ballast", "Ballast, with a key");

    private SharedRateCost() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length != 1) {
            throw new IllegalArgumentException("Give the port of a Redis on 127.0.0.1");
        }
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try (RedisClient client = RedisClient.create("redis://127.0.0.1:" + arguments[0]);
                ConfigurableApplicationContext context = Applications.start(
                        NoBeans.class,
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.port=" + arguments[0],
                        "resilience.defaults.rate-limit.store=redis",
                        "resilience.defaults.rate-limit.store-timeout=10s",
                        "resilience.defaults.rate-limit.permits=" + PER_SECOND)) {
            Ballast ballast = context.getBean(Ballast.class);
            Bucket plain = plainBucket(client);
            Guard<Boolean> unkeyed =
                    ballast.<Boolean>guard("unkeyed").rateLimit(rate -> {}).build();
            Guard<Boolean> keyed = ballast.<Boolean>guard("keyed")
                    .rateLimit(rate -> rate.perKey())
                    .build();
            List<Guard.Work<?, Exception>> alone = List.of(
                    () -> plain.tryConsume(1), () -> unkeyed.call(() -> true), () -> keyed.call("alice", () -> true));
            List<Guard.Work<?, Exception>> together = alone.stream()
                    .<Guard.Work<?, Exception>>map(call -> () -> onAll(threads, call))
                    .toList();

            Turns.measure(alone, true, CALLS_PER_TURN, WARM_UP);
            Turns one = Turns.measure(alone, true, CALLS_PER_TURN, MEASURED);
            Turns many = Turns.measure(together, true, 1, MEASURED);
            // A call on the local share would make no round trip.
            Applications.expect(
                    false,
                    context.getBean(Engine.class).findings().all().stream()
                            .anyMatch(finding -> finding.code().startsWith("rate-")));
            print(one, many);
        } finally {
            threads.shutdown();
        }
    }

    private static Bucket plainBucket(RedisClient client) {
        BucketConfiguration rate = BucketConfiguration.builder()
                .addLimit(limit -> limit.capacity(PER_SECOND).refillGreedy(PER_SECOND, Duration.ofSeconds(1)))
                .build();
        return Bucket4jLettuce.casBasedBuilder(client)
                .expirationAfterWrite(
                        ExpirationAfterWriteStrategy.basedOnTimeForRefillingBucketUpToMax(Duration.ofSeconds(10)))
                .build()
                .getProxy("benchmark:plain".getBytes(StandardCharsets.UTF_8), () -> rate);
    }

    private static boolean onAll(ExecutorService threads, Guard.Work<?, Exception> call) throws Exception {
        Callable<Boolean> turn = () -> {
            for (int i = 0; i < CALLS_PER_TURN; i++) {
                Applications.expect(true, call.call());
            }
            return true;
        };
        for (Future<Boolean> each : threads.invokeAll(Collections.nCopies(THREADS, turn))) {
            each.get();
        }
        return true;
    }

    private static void print(Turns one, Turns many) {
        System.out.printf(
                "| Variant | A call, on one thread | More than plain Bucket4j | Calls a second, on %d threads |%n|---|--:|--:|--:|%n",
                THREADS);
        for (int i = 0; i < NAMES.size(); i++) {
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f µs | %.0f%% | %,.0f |%n",
                    NAMES.get(i),
                    one.nanos(i) / 1000,
                    one.extraPercent(i),
                    THREADS * CALLS_PER_TURN * 1e9 / many.nanos(i));
        }
    }

    static class NoBeans {}
}
