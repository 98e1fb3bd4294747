package dev.ballast.integration.rate;

import static dev.ballast.integration.rate.Instance.RATE;
import static dev.ballast.integration.rate.Instance.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.spring.servers.Programs;
import dev.ballast.resilience.spring.servers.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The rate is six calls an hour, so no permit comes back during a test. */
@Tag("once")
class SharedRateTest {

    private static RedisServer redis;
    private static RedisClient client;
    private static RedisCommands<String, String> admin;

    private final List<Instance> started = new ArrayList<>();
    private final String name = UUID.randomUUID().toString();

    @BeforeAll
    static void startRedis() {
        redis = RedisServer.start();
        client = RedisClient.create("redis://127.0.0.1:" + redis.port());
        admin = client.connect().sync();
    }

    @AfterAll
    static void stopRedis() {
        if (redis != null) {
            client.shutdown();
            redis.close();
        }
    }

    @AfterEach
    void stopInstances() {
        started.parallelStream().forEach(Instance::close);
        admin.flushall();
    }

    @Test
    void eachKeyHasOneRateOnAllInstancesAndIsNotShown() {
        Instance a = start();
        Instance b = start();

        assertThat(a.admitted(4, "alice") + b.admitted(4, "alice")).isEqualTo(6);
        assertThat(a.admitted(4, new Account("bob", 1)) + b.admitted(4, new Account("bob", 1)))
                .isEqualTo(6);
        assertThat(a.admitted(4, "x".repeat(5000)) + b.admitted(4, "x".repeat(5000)))
                .isEqualTo(6);
        assertThatThrownBy(() -> a.sms().send("alice"))
                .isInstanceOfSatisfying(CallRejectedException.class, rejected -> {
                    assertThat(rejected.reason()).isEqualTo("rate-limited");
                    assertThat(rejected.retryAfter()).isBetween(Duration.ofMinutes(9), Duration.ofMinutes(10));
                });
        assertThat(admin.keys("*")).hasSize(5).allSatisfy(key -> {
            assertThat(key).matches("ballast:rate:\\{[0-9a-f]{32}}:([0-9a-f]{64}|keys|instances)");
            assertThat(admin.ttl(key)).isBetween(1L, 3610L);
        });
    }

    @Test
    void concurrentReactiveCallsGetExactlyThePermitsAndRunOffTheEventLoop() {
        List<Instance> both = List.of(start(RATE + "permits=100"), start(RATE + "permits=100"));

        List<String> threads = Flux.range(0, 400)
                .flatMap(i -> both.get(i % 2)
                        .sms()
                        .sendLater("alice")
                        .onErrorResume(CallRejectedException.class, any -> Mono.empty()))
                .collectList()
                .block();

        assertThat(threads).hasSize(100).noneMatch(thread -> thread.startsWith("lettuce"));
    }

    @Test
    void redisKeepsNoMoreThanMaxKeysAndThoseThatAreFurthestFromFull() {
        Instance a = start(RATE + "max-keys=5");
        a.admitted(6, "alice");
        IntStream.range(0, 40).forEach(a::admits);

        assertThat(admin.keys("*")).hasSize(5 + 2);
        assertThat(start().admits("alice")).isFalse();
    }

    @Test
    void lostBucketsAreRestoredWithoutACall() {
        Instance a = start();
        a.admitted(5, "alice");
        a.admitted(4, null);

        admin.flushall();
        eventually(() -> admin.dbsize() == 4);

        Instance newcomer = start();
        assertThat(newcomer.admitted(6, "alice")).isEqualTo(1);
        assertThat(newcomer.admitted(6, null)).isEqualTo(2);
    }

    @Test
    void anOverrideOnOneInstanceRefillsNothingAndEndsWithItself() {
        Instance a = start();
        Instance b = start();
        assertThat(a.admitted(5, null)).isEqualTo(5);

        a.override(RateLimitPolicy.PERMITS, 60);
        assertThat(a.admitted(9, null) + b.admitted(9, null) + a.admitted(9, null))
                .isEqualTo(1);

        a.override(RateLimitPolicy.PERMITS, 360_000);
        eventually(() -> a.admits(null));
        a.engine().runtimeSettings().removeOverride("sms", RateLimitPolicy.PERMITS, "test");
        assertThat(a.admitted(20, null)).isLessThanOrEqualTo(6);
        assertThatThrownBy(() -> a.override(RateLimitPolicy.RATE_STORE, "memory"))
                .hasMessageContaining("restart");
    }

    @Test
    void guardsShareARateAndWaitForTheirTurns() {
        List<Guard<String>> guards = Stream.of(start(), start())
                .map(each -> mailGuard(each.context().getBean(Ballast.class)))
                .toList();

        long began = System.nanoTime();
        IntStream.range(0, 7).forEach(i -> guards.get(i % 2).call(() -> "sent"));

        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(6 * 50 - 25));
    }

    @Test
    void aKeyWithoutAStableNameHasALocalShareAndIsReported() {
        Instance a = start(RATE + "instances=2");

        assertThat(a.admitted(6, new StringBuilder("alice"))).isEqualTo(3);
        assertThat(a.findings()).containsExactly("rate-key-not-shared");
    }

    @Test
    void observingInstancesCountTogetherAndSpendNothingOfTheEnforcedRate() {
        String observe = "resilience.dependencies.sms.observe=rate-limit";
        List<Instance> observing = List.of(start(observe), start(observe));

        observing.forEach(each -> assertThat(each.admitted(5, "alice")).isEqualTo(5));

        eventually(() -> observing.stream()
                        .mapToLong(each -> each.engine()
                                .dependency("sms")
                                .observed()
                                .count("rate-limited")
                                .sum())
                        .sum()
                == 4);
        assertThat(start().admitted(9, "alice")).isEqualTo(6);
    }

    @Test
    void theResetOfTheTestKitGivesAFreshRate() {
        Instance a = start();
        a.admitted(6, "alice");
        a.admitted(6, null);

        a.engine().reset();

        assertThat(a.admitted(9, "alice") + a.admitted(9, null)).isEqualTo(12);
    }

    @Test
    void anInstanceStartsWhileRedisIsDownAndJoinsLater() {
        try (RedisServer own = RedisServer.start()) {
            own.restartAfter(() -> {
                Instance a = start("spring.data.redis.port=" + own.port(), RATE + "permits=30");
                assertThat(a.admitted(9, null)).as("a tenth").isEqualTo(3);
                assertThat(a.findings()).containsExactly("rate-store-unavailable");
            });
            eventually(() -> started.get(0).state("instances").equals(1));
            assertThat(started.get(0).admits(null)).isFalse();
            stopInstances();
        }
    }

    @Test
    void itUsesTheApplicationsPasswordAndDatabaseThroughSentinel() {
        try (RedisServer master = RedisServer.startWith("requirepass sesame");
                RedisServer sentinel = RedisServer.startWith(
                        "sentinel monitor main 127.0.0.1 " + master.port() + " 1\nsentinel auth-pass main sesame");
                RedisClient third = RedisClient.create("redis://sesame@127.0.0.1:" + master.port() + "/3")) {
            Instance direct = start(
                    "spring.data.redis.port=" + master.port(),
                    "spring.data.redis.password=sesame",
                    "spring.data.redis.database=3");
            Instance discovering = start(
                    "spring.data.redis.sentinel.master=main",
                    "spring.data.redis.sentinel.nodes=127.0.0.1:" + sentinel.port(),
                    "spring.data.redis.password=sesame",
                    "spring.data.redis.database=3");

            assertThat(direct.admitted(4, "alice") + discovering.admitted(4, "alice"))
                    .isEqualTo(6);
            assertThat(discovering.findings()).isEmpty();
            assertThat(third.connect().sync().dbsize()).isEqualTo(3);
            stopInstances();
        }
    }

    @Test
    void itWorksOnACluster() {
        try (RedisServer node = RedisServer.startWith(
                        "cluster-enabled yes\ncluster-announce-ip 127.0.0.1\ncluster-port " + Programs.freePort());
                RedisClient direct = RedisClient.create("redis://127.0.0.1:" + node.port())) {
            RedisCommands<String, String> commands = direct.connect().sync();
            commands.clusterAddSlots(IntStream.range(0, 16_384).toArray());
            eventually(() -> commands.clusterInfo().contains("cluster_state:ok"));
            Instance a = start("spring.data.redis.cluster.nodes=127.0.0.1:" + node.port(), RATE + "max-keys=2");

            assertThat(a.admitted(9, "alice")).isEqualTo(6);
            IntStream.range(0, 5).forEach(a::admits);
            assertThat(a.findings()).isEmpty();
            assertThat(commands.dbsize()).isEqualTo(2 + 2);
            stopInstances();
        }
    }

    private static Guard<String> mailGuard(Ballast ballast) {
        // snippet: guard
        Guard<String> mail = ballast.<String>guard("mail")
                .rateLimit(
                        rate -> rate.permits(20).burst(1).maxWait(ofSeconds(5)).store("redis"))
                .build();
        // end snippet
        return mail;
    }

    /** With a timeout that a busy machine does not reach. */
    private Instance start(String... properties) {
        Instance instance = Instance.start(
                redis.port(),
                Stream.concat(
                                Stream.of("spring.application.name=" + name, RATE + "store-timeout=20s"),
                                Stream.of(properties))
                        .toArray(String[]::new));
        started.add(instance);
        return instance;
    }

    record Account(String name, int number) {}
}
