package dev.ballast.cloud.fleet;

import static dev.ballast.cloud.Upstream.SERVER;
import static dev.ballast.cloud.Upstream.hangs;
import static dev.ballast.cloud.Upstream.ok;
import static dev.ballast.cloud.Upstream.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.cloud.Upstream.Service;
import dev.ballast.resilience.TimeLimitException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.cloud.client.circuitbreaker.CircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreakerFactory;
import reactor.core.publisher.Mono;

/** Three instances that follow a config server. Each test publishes all the properties that it needs. */
@Timeout(180)
class FleetTest {

    private static final String OF = "resilience.dependencies.";
    private static final String SEARCH = "/search/found";
    private static final String REVIEWS = "/reviews";
    private static final String LIMIT = "$.methods[0].settings['time-limit.attempt'].value";

    private static final List<Instance> FLEET = new ArrayList<>();
    private static ConfigServer config;

    @BeforeAll
    static void start(@TempDir Path folder) {
        config = new ConfigServer(folder);
        while (FLEET.size() < 3) {
            FLEET.add(Instance.start(config));
        }
    }

    @AfterAll
    static void stop() {
        FLEET.forEach(Instance::close);
        config.close();
    }

    @Test
    void aTimeLimitAndABlockReachEveryInstanceUnderLoadAndNothingIsLost() {
        SERVER.script("found", ok("found"));
        SERVER.script("hangs", hangs());
        SERVER.script("reviews", ok("five stars"));
        Service ads = SERVER.script("ads", status(503, "down"));
        publishToAll();
        FLEET.forEach(instance -> assertThat(instance.page("/ads")).isEqualTo("error"));
        List<Load> loads =
                FLEET.stream().map(each -> new Load(each, SEARCH, REVIEWS)).toList();
        HeldCalls held = new HeldCalls(3);
        try {
            loads.forEach(Load::goOn);

            publishToAll(
                    OF + "search.time-limit.attempt=500ms",
                    OF + "search.bulkhead.max-concurrent=8",
                    OF + "ads.time-limit.attempt=500ms",
                    OF + "ads.breaker.failure-rate=0.9",
                    OF + "reviews.blocked=true");

            // The last call from before the block ends, and the service then hears no more.
            loads.forEach(Load::goOn);
            Service reviews = SERVER.script("reviews", ok("not blocked"));
            for (Instance instance : FLEET) {
                assertThat(instance.page("/search/hangs")).isEqualTo("timeout");
                assertThat(instance.page("/ads")).isEqualTo("breaker-open");
                assertThat(instance.<String>told("ads", LIMIT)).isEqualTo("500ms");
                assertThat(instance.<Integer>told("search", "$.state.bulkhead.inUse"))
                        .isBetween(3, 4);
            }
            loads.forEach(Load::goOn);
            assertThat(reviews.begun).hasValue(0);
            assertThat(ads.begun).hasValue(FLEET.size());
        } finally {
            held.release();
            loads.forEach(Load::close);
        }

        // They have taken longer than the new limit, and keep the one they began with.
        assertThat(held.answers()).hasSize(9).containsOnly("released");
        for (int index = 0; index < FLEET.size(); index++) {
            assertEveryCallWasAnsweredAndCounted(FLEET.get(index), loads.get(index));
        }
        assertEachBulkheadAdmitsExactly(7);
    }

    private static void assertEveryCallWasAnsweredAndCounted(Instance instance, Load load) {
        // A stalled machine may make a healthy call miss the new limit.
        assertThat(load.answers(SEARCH).keySet()).isSubsetOf("found", "timeout");
        Map<String, Integer> searches = instance.browser().calls("search");
        assertThat(searches.get("success")).isEqualTo(load.answers(SEARCH).get("found") + 3);
        assertThat(sum(searches)).isEqualTo(load.total(SEARCH) + 3 + 1);

        assertThat(load.answers(REVIEWS)).containsOnlyKeys("five stars");
        Map<String, Integer> reviews = instance.browser().calls("reviews");
        assertThat(sum(reviews)).isEqualTo(load.total(REVIEWS));
        assertThat(reviews.get("degraded"))
                .isPositive()
                .isEqualTo(instance.told("reviews", "$.state.rejections.blocked"));
    }

    private static void assertEachBulkheadAdmitsExactly(int permits) {
        publishToAll(OF + "search.bulkhead.max-concurrent=" + permits);
        HeldCalls all = new HeldCalls(permits);
        List<String> beyond = FLEET.stream().map(each -> each.page(SEARCH)).toList();
        all.release();

        assertThat(beyond).containsOnly("bulkhead-full");
        assertThat(all.answers()).containsOnly("released");
        FLEET.forEach(each -> assertThat(each.<Integer>told("search", "$.state.bulkhead.inUse"))
                .isZero());
    }

    @Test
    void aChangeWithABadValueIsRefusedWholeAndALaterOneApplies() {
        publishToAll();
        String bad = OF + "search.time-limit.attempt=soon";
        String good = OF + "reviews.blocked=true";

        publishToAll(bad, good);
        for (Instance instance : FLEET) {
            assertThat(instance.refusals()).singleElement().asString().contains("search.time-limit.attempt", "soon");
            assertThat(isBlocked(instance, "reviews")).isFalse();
        }

        publishToAll(bad, good, OF + "ads.blocked=true");
        for (Instance instance : FLEET) {
            assertThat(isBlocked(instance, "ads")).isTrue();
            assertThat(isBlocked(instance, "reviews")).isFalse();
            assertThat(instance.<String>told("search", LIMIT)).isEqualTo("5m");
            assertThat(instance.refusals()).hasSize(1);
        }

        publishToAll(OF + "search.time-limit.attempt=2s", good);
        for (Instance instance : FLEET) {
            assertThat(isBlocked(instance, "reviews")).isTrue();
            assertThat(instance.<String>told("search", LIMIT)).isEqualTo("2s");
            assertThat(instance.refusals()).isEmpty();
        }
    }

    @Test
    void aBlockSurvivesARestartOnlyAsAProperty() {
        Service offers = SERVER.script("offers", ok("hats"));
        publishTo(FLEET.get(2), OF + "offers.blocked=true");
        FLEET.get(2).override("search", "blocked", "true");

        FLEET.get(2).close();
        Instance restarted = Instance.start(config);
        FLEET.set(2, restarted);

        assertThat(restarted.page("/offer")).isEqualTo("status 503");
        assertThat(offers.begun).hasValue(0);
        assertThat(isBlocked(restarted, "search")).isFalse();
        publishTo(restarted);
        assertThat(restarted.page("/offer")).isEqualTo("offer hats");
    }

    @Test
    void aRefreshScopedBeanStaysProtectedAndKeepsItsStaleValues() {
        Instance instance = FLEET.get(0);
        SERVER.script("offers", ok("hats"), status(503, "down"), ok("shoes"));
        publishTo(instance, "offers.label=first");
        assertThat(instance.page("/offer")).isEqualTo("first hats");

        publishTo(instance, "offers.label=second", OF + "offers.bulkhead.max-concurrent=2");
        assertThat(instance.page("/offer")).isEqualTo("first hats");
        assertThat(instance.page("/offer")).isEqualTo("second shoes");

        publishTo(instance, "offers.label=third", OF + "offers.blocked=true");
        assertThat(instance.page("/offer")).isEqualTo("second shoes");
        assertThat(instance.<List<String>>told("offers", "$.methods[*].name")).containsExactly("best");
        assertThat(instance.browser().calls("offers"))
                .containsEntry("success", 2)
                .containsEntry("degraded", 2);
    }

    @Test
    void aBreakerWithoutATimeLimitGainsOneByARefresh() {
        Instance instance = FLEET.get(0);
        CircuitBreaker blocking = instance.bean(CircuitBreakerFactory.class).create("stock");
        ReactiveCircuitBreaker reactive =
                instance.bean(ReactiveCircuitBreakerFactory.class).create("stock");
        publishTo(instance);
        assertThat(blocking.run(Thread::currentThread)).isSameAs(Thread.currentThread());
        assertThat(reactive.run(Mono.just("plenty")).block()).isEqualTo("plenty");

        publishTo(instance, OF + "stock.time-limit.attempt=50ms");

        assertThat(endOfAHungCall(blocking)).isInstanceOf(TimeLimitException.class);
        assertThat(reactive.run(Mono.never(), Mono::<Object>just).block()).isInstanceOf(TimeLimitException.class);
    }

    @Test
    void aBreakerHasATimeLimitForAsLongAsAnOverrideGivesItOne() {
        Instance instance = FLEET.get(1);
        CircuitBreaker breaker = instance.bean(CircuitBreakerFactory.class).create("tax");
        assertThat(breaker.run(Thread::currentThread)).isSameAs(Thread.currentThread());

        instance.override("tax", "time-limit.attempt", "50ms");
        publishTo(instance, OF + "tax.breaker.probes=5");
        assertThat(endOfAHungCall(breaker)).isInstanceOf(TimeLimitException.class);

        instance.override("tax", "time-limit.attempt", null);
        assertThat(breaker.run(Thread::currentThread)).isSameAs(Thread.currentThread());
    }

    @Test
    void aRefreshThatWouldBreakABreakerNotYetCreatedIsRefused() {
        Instance instance = FLEET.get(1);
        publishTo(instance);

        publishTo(instance, OF + "later.time-limit.attempt=9s", OF + "later.time-limit.total=1s");

        assertThat(instance.refusals()).singleElement().asString().contains("later.time-limit.total");
        CircuitBreaker breaker = instance.bean(CircuitBreakerFactory.class).create("later");
        assertThat(breaker.run(Thread::currentThread)).isSameAs(Thread.currentThread());
    }

    private static void publishToAll(String... properties) {
        config.publish(properties);
        FLEET.forEach(Instance::refresh);
    }

    private static void publishTo(Instance instance, String... properties) {
        config.publish(properties);
        instance.refresh();
    }

    private static boolean isBlocked(Instance instance, String dependency) {
        return instance.told(dependency, "$.state.blocked");
    }

    private static Object endOfAHungCall(CircuitBreaker breaker) {
        CompletableFuture<Object> hung = new CompletableFuture<>();
        Object end = breaker.run(hung::join, failure -> failure);
        hung.complete("late");
        return end;
    }

    private static int sum(Map<String, Integer> counts) {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Searches of every instance that stay in flight until they are released. */
    private static final class HeldCalls {

        private final CountDownLatch released = new CountDownLatch(1);
        private final List<CompletableFuture<String>> calls;

        HeldCalls(int ofEachInstance) {
            Service held = SERVER.script("held", (connection, service) -> {
                released.await();
                ok("released").send(connection, service);
            });
            calls = FLEET.stream()
                    .map(instance -> instance.bean(Shop.Clients.class))
                    .flatMap(clients -> Stream.generate(() -> clients).limit(ofEachInstance))
                    .map(clients -> CompletableFuture.supplyAsync(
                            () -> clients.search("held"), work -> new Thread(work).start()))
                    .toList();
            await().pollInterval(Duration.ofMillis(10))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> held.begun.get() == calls.size());
        }

        void release() {
            released.countDown();
        }

        List<String> answers() {
            return calls.stream().map(CompletableFuture::join).toList();
        }
    }
}
