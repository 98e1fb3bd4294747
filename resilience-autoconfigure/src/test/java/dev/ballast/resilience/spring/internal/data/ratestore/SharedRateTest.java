package dev.ballast.resilience.spring.internal.data.ratestore;

import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Options;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Instances that share a rate, in virtual time. */
class SharedRateTest {

    private final VirtualTime time = new VirtualTime();
    private final SimulatedStore store = new SimulatedStore(time);
    private final List<Double> admittedAt = new ArrayList<>();
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"30, 0,", "30, 200,", "30, 0, alice", "1, 200,"})
    void underLoadNoSwitchAddsMoreThanACallForEachInstance(int burst, int maxWait, String key) {
        List<Instance> all = instances(3, rate -> rate.permits(30).burst(burst).maxWait(ofMillis(maxWait)));
        load(all, key, 2);

        assertThat(load(all, key, 3)).as("up").isBetween(87, 93);
        store.frozen = true;
        assertThat(load(all, key, 3)).as("frozen").isBetween(75, 96);
        store.frozen = false;
        load(all, key, 4);
        store.loseAll();
        assertThat(load(all, key, 3)).as("restarted").isBetween(87, 93);
        assertThat(greatestExcessOver(30)).isLessThanOrEqualTo(burst + 3);
    }

    @Test
    void theWorstSwitchAddsLessThanABurst() {
        List<Instance> all = instances(3, rate -> rate.permits(30).per(ofHours(1)));
        time.advance(ofSeconds(1));
        assertThat(all.get(0).admitted(40, "alice")).isEqualTo(30);

        store.frozen = true;

        assertThat(all.stream().map(each -> each.admitted(40, "alice"))).containsExactly(0, 10, 10);
    }

    @Test
    void whatAnOutageSpentIsMissingFromTheBucketAfterwards() {
        List<Instance> all = instances(3, rate -> rate.permits(30).per(ofHours(1)));
        time.advance(ofSeconds(1));
        store.frozen = true;
        all.get(0).admitted(8, "alice");
        all.get(1).admitted(8, "alice");

        store.frozen = false;
        time.advance(ofSeconds(4));

        assertThat(all.get(2).admitted(30, "alice")).isEqualTo(30 - 8 - 8);
    }

    @Test
    void anInstanceThatStartsInAnOutageCostsTheOthersOnlyItsCalls() {
        Consumer<Options.RateLimit> daily = rate -> rate.permits(1000).per(ofHours(24));
        Instance first = new Instance(daily);
        assertThat(first.admitted(2, null)).isEqualTo(2);
        store.frozen = true;
        Instance late = new Instance(daily);
        assertThat(late.admitted(150, null)).isEqualTo(100);
        store.frozen = false;
        time.advance(ofSeconds(5));

        assertThat(late.admitted(400, null) + first.admitted(1000, null)).isEqualTo(898);
    }

    @Test
    void aShareAboveTheBurstLeavesNoDebtAfterTheOutage() {
        Instance only = new Instance(rate -> rate.permits(1).per(ofSeconds(10)).instances(50));
        store.frozen = true;
        assertThat(only.admitted(2, null)).isEqualTo(1);

        store.frozen = false;
        time.advance(ofSeconds(15));

        assertThat(only.admitted(2, null)).isEqualTo(1);
    }

    @Test
    void onlyTheFirstCallWaitsForAFrozenStoreAndTheFindingEndsByItself() {
        Instance only = new Instance(rate -> rate.permits(100).storeTimeout(ofMillis(80)));
        time.advance(ofMillis(100));
        store.frozen = true;

        assertThat(timeOf(() -> only.admitted(1, null))).isEqualTo(ofMillis(80));
        assertThat(timeOf(() -> assertThat(only.admitted(50, null)).isEqualTo(50)))
                .isZero();
        assertThat(only.engine.findings().all()).extracting(Finding::code).containsExactly("rate-store-unavailable");

        store.frozen = false;
        time.advance(ofSeconds(4));
        assertThat(only.engine.findings().all()).isEmpty();
    }

    @Test
    void aCallBehindUpkeepWaitsNoLonger() {
        Instance only = new Instance(rate -> rate.permits(100).maxWait(ofSeconds(5)));
        time.advance(ofMillis(1));
        store.frozen = true;

        assertThat(timeOf(() -> only.admitted(1, null))).isEqualTo(ofMillis(250));
    }

    @Test
    void callsThatWaitForTheStoreAreBoundedAndShareOneExchange() {
        Instance only = new Instance(rate -> rate.permits(1_000_000));
        time.advance(ofMillis(100));
        store.frozen = true;
        int before = store.exchanges;

        List<CompletableFuture<String>> calls =
                Stream.generate(() -> only.start(null)).limit(10_005).toList();

        assertThat(calls).filteredOn(CompletableFuture::isDone).hasSize(5);
        time.advance(ofMillis(250));
        assertThat(calls).allMatch(call -> "ok".equals(call.getNow(null)));
        assertThat(store.exchanges - before).isOne();
    }

    @Test
    void theDeadlineEndsTheWaitForTheStoreAndForATurn() {
        Instance only = new Instance(rate -> rate.permits(1).maxWait(ofSeconds(5)));
        Guard<String> hurried = only.engine
                .ballast()
                .<String>guard("sms")
                .rateLimit(rate -> {})
                .timeLimit(limit -> limit.total(ofMillis(100)))
                .build();
        only.admitted(1, null);
        assertThatThrownBy(() -> hurried.call(() -> "ok")).isInstanceOf(CallRejectedException.class);

        time.advance(ofMillis(1100));
        store.frozen = true;
        assertThat(timeOf(() ->
                        assertThatThrownBy(() -> hurried.call(() -> "ok")).isInstanceOf(TimeLimitException.class)))
                .isEqualTo(ofMillis(100));
    }

    @Test
    void aSlowStoreDoesNotMakeTheDependencySlow() {
        store.roundTripNanos = ofMillis(100).toNanos();
        Guard<String> guard = new Instance(rate -> rate.permits(100))
                .engine
                .ballast()
                .<String>guard("sms")
                .rateLimit(rate -> {})
                .circuitBreaker(breaker -> breaker.slowCall(ofMillis(50)).minimumCalls(5))
                .build();

        assertThat(IntStream.range(0, 20).mapToObj(call -> guard.call(() -> "ok")))
                .containsOnly("ok");
    }

    @ParameterizedTest
    @CsvSource({"0", "500"})
    void instancesThatDisagreeKeepToTheHigherRateAndEachToItsOwn(int maxWait) {
        List<Instance> all = instances(2, rate -> rate.permits(40).maxWait(ofMillis(maxWait)));
        load(all, null, 2);

        all.get(0).override(10);
        load(all, null, 1);
        int before = all.get(0).calls;
        assertThat(load(all, null, 4)).isBetween(40, 164);
        assertThat(all.get(0).calls - before).isBetween(1, 42);

        all.get(1).override(10);
        load(all, null, 1);
        assertThat(load(all, null, 4)).isBetween(38, 42);

        all.forEach(each -> each.engine.runtimeSettings().removeOverride("sms", PERMITS, "test"));
        load(all, null, 1);
        assertThat(load(all, null, 2)).isBetween(78, 82);
    }

    private List<Instance> instances(int count, Consumer<Options.RateLimit> rate) {
        return Stream.generate(() -> new Instance(rate)).limit(count).toList();
    }

    /** Offers 200 calls a second, and returns those that were made. */
    private int load(List<Instance> all, String key, int seconds) {
        int before = admittedAt.size();
        for (int i = 0; i < seconds * 200; i++) {
            all.get(random.nextInt(all.size())).start(key);
            time.advance(ofMillis(5));
        }
        return admittedAt.size() - before;
    }

    /** The most by which the calls in any span of time exceed its share of the rate. */
    private double greatestExcessOver(int perSecond) {
        double lowest = Double.MAX_VALUE;
        double greatest = 0;
        for (int call = 0; call < admittedAt.size(); call++) {
            double ahead = call - admittedAt.get(call) * perSecond;
            lowest = Math.min(lowest, ahead);
            greatest = Math.max(greatest, ahead + 1 - lowest);
        }
        return greatest;
    }

    private Duration timeOf(Runnable action) {
        Duration before = time.elapsed();
        action.run();
        return time.elapsed().minus(before);
    }

    private final class Instance {
        final Engine engine = Engine.builder(time.platform(7)).build();
        int calls;

        private final Guard<String> keyed;
        private final Guard<String> unkeyed;

        Instance(Consumer<Options.RateLimit> tuning) {
            engine.addIntegration(RateStore.class, () -> store);
            unkeyed = engine.ballast()
                    .<String>guard("sms")
                    .rateLimit(tuning.andThen(rate -> rate.store("redis")))
                    .build();
            keyed = engine.ballast()
                    .<String>guard("sms")
                    .rateLimit(Options.RateLimit::perKey)
                    .build();
        }

        CompletableFuture<String> start(String key) {
            return key == null ? unkeyed.callAsync(this::work) : keyed.callAsync(key, this::work);
        }

        int admitted(int offered, String key) {
            int before = calls;
            for (int i = 0; i < offered; i++) {
                try {
                    assertThat(key == null ? unkeyed.call(() -> work().join()) : keyed.call(key, () -> work().join()))
                            .isEqualTo("ok");
                } catch (CallRejectedException rejected) {
                    assertThat(rejected.reason()).isEqualTo("rate-limited");
                }
            }
            return calls - before;
        }

        void override(int permits) {
            engine.runtimeSettings().override("sms", PERMITS, permits, ofHours(1), "test");
        }

        private CompletableFuture<String> work() {
            calls++;
            admittedAt.add(time.elapsed().toNanos() / 1e9);
            return CompletableFuture.completedFuture("ok");
        }
    }
}
