package dev.ballast.resilience.internal.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.ledger.LedgerSettings;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.ContextCarrier;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.VirtualTime;
import dev.ballast.resilience.suite.Logs;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GuardTest {

    private final VirtualTime time = new VirtualTime();
    private final Engine engine = Engine.builder(time.platform(1)).build();
    private final Ballast ballast = engine.ballast();

    @Test
    void theOptionsThatReplaceOthersReachTheirSettings() {
        ballast.guard("a")
                .retry(retry -> retry.multiplier(1.5)
                        .jitter(0.25)
                        .only(IOException.class)
                        .only(SQLException.class)
                        .budgetEnabled(false))
                .circuitBreaker(breaker -> breaker.windowCalls(10))
                .fallback(failure -> null, fallback -> fallback.translates(true))
                .build();

        Settings settings = engine.pipelines("a").get(0).settings();
        assertThat(settings.chosen().stream().map(setting -> setting + "=" + settings.text(setting)))
                .containsExactlyInAnyOrder(
                        "retry.multiplier=1.5",
                        "retry.jitter=0.25",
                        "retry.only=java.io.IOException, java.sql.SQLException",
                        "budget.enabled=false",
                        "breaker.window-calls=10",
                        "degradable.translates=true");
    }

    @Test
    void aClassifierOfItsOwnServesOneGuardAndANameNeedsSpring() {
        Guard<Object> own = ballast.guard("a")
                .classifier(failure -> FailureKind.TRANSIENT)
                .retry()
                .build();
        Guard<Object> other = ballast.guard("a").retry().build();
        Guard.Work<Object, RuntimeException> busy = () -> {
            throw new IllegalStateException();
        };

        assertThat(catchThrowable(() -> own.call(busy)).getSuppressed()[0]).hasMessageContaining("3 attempts");
        assertThat(catchThrowable(() -> other.call(busy)).getSuppressed()[0]).hasMessageContaining("1 attempt");
        assertThatThrownBy(ballast.guard("a").classifier("busy")::build)
                .hasMessageContainingAll("classifier = busy", "Give the guard the FailureClassifier itself");
    }

    @Test
    void everyOptionReachesItsSetting() {
        ballast.guard("a")
                .named("load")
                .ignore(ArithmeticException.class)
                .ignore(SQLException.class)
                .retry(retry -> retry.maxAttempts(2)
                        .baseDelay(ofMillis(3))
                        .maxDelay(ofMillis(4))
                        .on(Error.class)
                        .except(IOException.class)
                        .idempotency(Idempotency.NATURAL)
                        .budgetRatio(0.5)
                        .budgetReserve(6)
                        .budgetWindow(ofSeconds(7))
                        .maxAttempts(2))
                .timeLimit(limit -> limit.attempt(ofSeconds(8))
                        .total(ofSeconds(9))
                        .isolate(true)
                        .interrupt(false)
                        .isolate(true))
                .circuitBreaker(breaker -> breaker.perKey()
                        .failureRate(0.1)
                        .minimumCalls(11)
                        .window(ofSeconds(12))
                        .openFor(ofSeconds(13))
                        .probes(14)
                        .slowCall(ofSeconds(15))
                        .probes(14))
                .bulkhead(bulkhead -> bulkhead.maxConcurrent(16)
                        .maxWait(ofSeconds(17))
                        .maxQueue(18)
                        .adaptive(true)
                        .maxQueue(18))
                .throttle(throttle -> throttle.k(1.9).halfLife(ofSeconds(20)).k(1.9))
                .rateLimit(limit -> limit.perKey()
                        .permits(21)
                        .per(ofSeconds(22))
                        .burst(23)
                        .maxWait(ofSeconds(24))
                        .burst(23))
                .hedge(hedge -> hedge.after(ofSeconds(25)).maxHedges(26).after(ofSeconds(25)))
                .serveStale(stale -> stale.shared(true)
                        .ifError(ofSeconds(27))
                        .freshFor(ofSeconds(28))
                        .whileRevalidating(ofSeconds(29))
                        .maxEntries(30)
                        .shared(true))
                .fallback(
                        failure -> null,
                        fallback -> fallback.except(TimeoutException.class)
                                .dimension(Dimension.SPEED)
                                .reason("why")
                                .dimension(Dimension.SPEED))
                .build();

        Pipeline<?> pipeline = engine.pipelines("a").get(0);
        Settings settings = pipeline.settings();
        assertThat(pipeline.policies()).containsExactly(Policies.ALL.toArray(Policy[]::new));
        assertThat(pipeline.place()).isEqualTo("guard a.load");
        assertThat(settings.chosen().stream().map(setting -> setting + "=" + settings.text(setting)))
                .containsExactlyInAnyOrder(
                        "ignore=java.lang.ArithmeticException, java.sql.SQLException",
                        "retry.max-attempts=2",
                        "retry.base-delay=3ms",
                        "retry.max-delay=4ms",
                        "retry.on=java.lang.Error",
                        "retry.except=java.io.IOException",
                        "retry.idempotency=NATURAL",
                        "budget.ratio=0.5",
                        "budget.reserve=6",
                        "budget.window=7s",
                        "time-limit.attempt=8s",
                        "time-limit.total=9s",
                        "time-limit.isolate=true",
                        "time-limit.interrupt=false",
                        "breaker.failure-rate=0.1",
                        "breaker.minimum-calls=11",
                        "breaker.window=12s",
                        "breaker.open-for=13s",
                        "breaker.probes=14",
                        "breaker.slow-call=15s",
                        "bulkhead.max-concurrent=16",
                        "bulkhead.max-wait=17s",
                        "bulkhead.max-queue=18",
                        "bulkhead.adaptive=true",
                        "throttle.k=1.9",
                        "throttle.half-life=20s",
                        "rate-limit.permits=21",
                        "rate-limit.per=22s",
                        "rate-limit.burst=23",
                        "rate-limit.max-wait=24s",
                        "hedge.after=25s",
                        "hedge.max-hedges=26",
                        "stale.if-error=27s",
                        "stale.fresh-for=28s",
                        "stale.while-revalidating=29s",
                        "stale.max-entries=30",
                        "degradable.except=java.util.concurrent.TimeoutException");
    }

    @Test
    void aCheckedExceptionComesOutAsItself() {
        Guard<String> guard = ballast.<String>guard("a")
                .retry()
                .circuitBreaker()
                .bulkhead()
                .hedge()
                .build();

        assertThatThrownBy(() -> guard.call(GuardTest::down)).isExactlyInstanceOf(IOException.class);
    }

    @Test
    void aKeyPicksTheStaleValueAndOnlyThePoliciesThatAskForIt() throws IOException {
        Guard<String> guard = ballast.<String>guard("a")
                .serveStale(stale -> stale.ifError(ofHours(1)))
                .circuitBreaker(breaker -> breaker.minimumCalls(2).perKey())
                .rateLimit(limit -> limit.permits(3).burst(3))
                .build();
        guard.call("x", () -> "good");

        assertThat(guard.call("x", GuardTest::down)).isEqualTo("good");
        assertThat(guard.callAsync("x", CompletableFuture::new))
                .as("behind the open breaker")
                .isCompletedWithValue("good");
        assertThat(guard.call("y", () -> "other")).isEqualTo("other");
        assertThatThrownBy(() -> guard.call("z", () -> "")).hasMessageEndingWith("rate-limited");
    }

    @Test
    void withoutAWebStackTheOutermostCallIsTheUnit() {
        Guard<String> inner = ballast.<String>guard("inner")
                .fallback(
                        failure -> "reduced", fallback -> fallback.reason("why").dimension(Dimension.COVERAGE))
                .build();
        Guard<String> outer = ballast.<String>guard("outer").throttle().build();

        outer.call(() -> "complete");
        catchThrowable(() -> outer.call(() -> inner.call(GuardTest::down) + inner.call(GuardTest::down)));
        catchThrowable(() -> outer.call(() -> "" + Integer.parseInt("the caller's mistake")));
        outer.callAsync(CompletableFuture::new).cancel(true);
        catchThrowable(() -> outer.call(GuardTest::down));

        assertThat(engine.ledger().responses().sinceStart()).isEqualTo(new ResponseTotals(2, 1, 1));
        assertThat(engine.ledger().byReason()).isEqualTo(Map.of("why", 1L));
        assertThat(engine.ledger().active()).extracting(Episode::dimension).containsExactly(Dimension.COVERAGE);
        assertThat(engine.ledger().unattributed()).isZero();
    }

    @Test
    void aNoteOutsideAnyCallIsUnattributedAndNeedsAReason() {
        ballast.degraded("ranking", Dimension.ACCURACY);

        assertThat(engine.ledger().unattributed()).isOne();
        assertThatThrownBy(() -> ballast.degraded(" ", Dimension.ACCURACY))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aResetStartsEverythingAfresh() {
        Guard<String> guard = ballast.<String>guard("a")
                .serveStale(stale -> stale.ifError(ofHours(1)))
                .retry(retry -> retry.budgetReserve(1))
                .circuitBreaker(breaker -> breaker.minimumCalls(2))
                .throttle()
                .rateLimit(limit -> limit.permits(2).burst(2).per(ofHours(1)))
                .build();
        guard.call(() -> "good");
        catchThrowable(() -> guard.call(GuardTest::down));
        DependencyState state = engine.dependency("a");
        Object throttle = ThrottlePolicy.STATE.of(state);
        Drill.set(state, new Drill(Drill.Fault.OFF, 1, 0, Nanos.FOREVER, null));

        engine.reset();

        assertThat(ballast.activeDegradations()).isEmpty();
        assertThat(RetryPolicy.BUDGET.of(state).left(time.nanoTime())).isOne();
        assertThat(ThrottlePolicy.STATE.of(state)).isNotSameAs(throttle);
        assertThatThrownBy(() -> guard.call(GuardTest::down)).isInstanceOf(IOException.class);
    }

    @Test
    void dependenciesAreNamedBoundedAndWatched() {
        List<String> seen = new ArrayList<>();
        ballast.guard("early").build();
        engine.watch(dependency -> seen.add(dependency.name()));
        IntStream.range(1, 1000).forEach(i -> ballast.guard("d" + i).build());

        assertThat(seen).hasSize(1000).startsWith("early", "d1");
        assertThatThrownBy(() -> ballast.guard("one more").build()).hasMessageContaining("Use keys");
        assertThatThrownBy(() -> ballast.guard(" ").build()).hasMessageContaining("blank");
        assertThatThrownBy(() -> ballast.guard("early").rateLimit(limit -> {}).build())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("no rate");
        assertThat(engine.pipelines("unknown")).isEmpty();
    }

    @Test
    void aRefreshWhoseArgumentChangedStoresNothing() {
        Guard<String> guard = ballast.<String>guard("a")
                .serveStale(stale ->
                        stale.ifError(ofSeconds(60)).freshFor(ofSeconds(1)).whileRevalidating(ofSeconds(60)))
                .build();
        List<Integer> ids = new ArrayList<>(List.of(1));
        guard.call(ids, ids::toString);
        time.advance(ofSeconds(2));

        guard.call(ids, () -> {
            ids.set(0, 2);
            return ids.toString();
        });
        time.advance(ofMillis(1));

        assertThat(ids).containsExactly(2);
        assertThat(guard.call(List.of(1), () -> "called")).isEqualTo("[1]");
    }

    @Test
    void evictingByAnUnknownNameIsReportedOnce() {
        try (Logs logs = new Logs(Engine.class.getName())) {
            ballast.evictAll("reviws");
            ballast.evictAll("reviws");
            assertThat(logs.lines()).singleElement().asString().contains("'reviws' keeps no stale values");
        }
    }

    @Test
    void withoutRequestsEachOutermostCallIsAResponse() {
        Engine plain =
                Engine.builder(time.platform(1)).ledger(LedgerSettings.DEFAULTS).build();
        Guard<String> guard = plain.ballast().<String>guard("a").bulkhead().build();

        guard.call(() -> guard.call(() -> "nested"));
        for (RuntimeException failure : List.of(new IllegalArgumentException(), new IllegalStateException())) {
            assertThatThrownBy(() -> guard.call(() -> {
                        throw failure;
                    }))
                    .isSameAs(failure);
        }

        assertThat(plain.ledger().responses().sinceStart()).isEqualTo(new ResponseTotals(2, 0, 1));
    }

    @Test
    void aDependencysShareOfThePoolIsBounded() {
        List<Runnable> running = new ArrayList<>();
        Platform virtual = time.platform(1);
        Engine pooled = Engine.builder(new Platform(
                        time,
                        time,
                        time,
                        virtual.random(),
                        running::add,
                        Runnable::run,
                        Runnable::run,
                        ContextCarrier.NONE))
                .build();
        pooled.ballast().guard("a").build();
        Executor share = pooled.dependency("a").isolated();
        IntStream.range(0, 256).forEach(i -> share.execute(() -> {}));

        assertThatThrownBy(() -> share.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        running.get(0).run();
        share.execute(() -> {});
        assertThatThrownBy(() -> share.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
    }

    private static String down() throws IOException {
        throw new IOException();
    }
}
