package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.BURST;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_LIMIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.FRESH_FOR;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.IF_ERROR;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.STALE;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.WHILE_REVALIDATING;
import static dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy.THROTTLE;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.ledger.DependencyHealth;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.drill.MarkedDrills;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The requests of a marked drill meet every policy, and leave no trace in any. */
public interface MarkedDrillBehaviour extends Rigged {

    @Test
    default void markedRequestsTeachAThrottleOfTheirOwnAndSpendNoBudget() {
        Scripted method = method(RETRY, BREAKER, THROTTLE).degradable();
        String token = mark(method, Drill.Fault.ERROR).token();
        long budget = RetryPolicy.BUDGET.of(rig().dependency()).left(rig().time.nanoTime());

        List<Outcome> struck =
                Stream.generate(() -> call(method, token)).limit(50).toList();

        assertThat(struck).extracting(Outcome::value).containsOnly("reduced");
        assertThat(struck)
                .flatExtracting(Outcome::degradations)
                .contains("reviews COMPLETENESS error", "reviews COMPLETENESS throttled");
        assertThat(RetryPolicy.BUDGET.of(rig().dependency()).left(rig().time.nanoTime()))
                .isEqualTo(budget);
        assertThat(method.calls(50)).extracting(Outcome::value).containsOnly("fresh");
        assertThat(rig().counters().retries().sum()
                        + rig().counters().calls(CallOutcome.DEGRADED).sum())
                .isZero();
        assertThat(rig().engine.ledger().active()).isEmpty();
        assertThat(rig().dependency().drillRunning(rig().time.nanoTime())).isFalse();
    }

    @Test
    default void aDelayedMarkedRequestHoldsNoPermitOfTheOthers() {
        Scripted method = method(BULKHEAD, RATE_LIMIT)
                .set(MAX_CONCURRENT, 1)
                .set(PERMITS, 1)
                .set(BURST, 2);
        String token = mark(method, Drill.Fault.LATENCY).token();
        CompletableFuture<Outcome> unmarked = rig().at(1, method::call);

        assertThat(call(method, token).millis()).isEqualTo(2000);
        assertThat(unmarked.join().value()).isEqualTo("fresh");
    }

    @Test
    default void aCallAroundTheStruckOneLearnsNothingEither() {
        Scripted inner = method(TIME_LIMIT).millis(ATTEMPT_LIMIT, 100);
        Scripted outer = method(BREAKER).of("page").will(Step.doing(inner::nested));
        String token = mark(inner, Drill.Fault.LATENCY).token();

        assertThat(Stream.generate(() -> call(outer, token).error()).limit(30)).doesNotContainNull();

        assertThat(outer.call().value()).isEqualTo("fresh");
        assertThat(rig().engine.ledger().health("page").status(rig().time.nanoTime()))
                .isEqualTo(DependencyHealth.Status.HEALTHY);
    }

    @Test
    default void markedRequestsGetStaleValuesButStoreAndEvictNone() {
        Scripted method = method(STALE).millis(IF_ERROR, 60_000);
        MarkedDrills.Marked drill = mark(method, Drill.Fault.ERROR);
        assertThat(call(method, drill.token()).degradations()).containsExactly("reviews FRESHNESS error");

        String token = mark(method, Drill.Fault.LATENCY).token();
        assertThat(call(method.will(Step.ok("for the drill")), token).value()).isEqualTo("for the drill");
        call(method.will(Step.status(404)), token);

        assertThat(method.will(Step.down()).call().value()).isEqualTo("fresh");
    }

    @Test
    default void nobodyWaitsForTheLoadOfAMarkedRequestAndItStartsNoRefresh() {
        Scripted method = method(STALE)
                .millis(FRESH_FOR, 100)
                .millis(WHILE_REVALIDATING, 100)
                .millis(IF_ERROR, 1000);
        String token = mark(method, Drill.Fault.LATENCY).token();
        rig().pass(150);
        assertThat(call(method, token).value()).isEqualTo("fresh");
        rig().pass(5000);
        assertThat(method.attempts()).hasSize(1);

        CompletableFuture<Outcome> unmarked = rig().at(1, method::call);
        call(method, token);

        assertThat(unmarked.join().millis()).isZero();
    }

    @Test
    default void aBlockAnUnmarkedDrillAndNewSettingsReachMarkedRequests() {
        Scripted method = method(TIME_LIMIT).millis(ATTEMPT_LIMIT, 300);
        Scripted other = method(BULKHEAD).of("ads");
        other.call();
        String token = mark(method, Drill.Fault.LATENCY).token();
        assertThat(call(method, token).millis()).isEqualTo(300);

        rig().override(ATTEMPT_LIMIT, Duration.ofMillis(500));
        assertThat(call(method, token).millis()).isEqualTo(500);

        rig().override(DependencySettings.BLOCKED, true);
        assertThat(call(method, token).rejection()).isEqualTo("blocked");

        assertThat(call(other, token).value()).isEqualTo("fresh");
        Drill.set(rig().engine.dependency("ads"), drill(Drill.Fault.OFF));
        assertThat(call(other, token).rejection()).isEqualTo("drill");
    }

    @Test
    default void theEndOfAMarkedDrillLetsItsDelayedCallsGo() {
        Scripted method = method(BULKHEAD);
        MarkedDrills.Marked drill = mark(method, Drill.Fault.LATENCY);
        rig().time.schedule(Nanos.SECOND, drill::end);

        assertThat(call(method, drill.token()).millis()).isEqualTo(1000);
    }

    @Test
    default void onlyTheWholeTokenOfARunningDrillMarksARequest() {
        String token = mark(method(BULKHEAD), Drill.Fault.ERROR).token();
        MarkedDrills drills = rig().engine.markedDrills();

        assertThat(drills.markFor(token)).isNotNull();
        assertThat(Stream.of(null, "", token.substring(1), token + "0", "true").map(drills::markFor))
                .containsOnlyNulls();
        rig().pass(600_000);
        assertThat(drills.markFor(token)).isNull();
    }

    private MarkedDrills.Marked mark(Scripted method, Drill.Fault fault) {
        method.call();
        return rig().engine.markedDrills().start(rig().dependency(), drill(fault));
    }

    private Drill drill(Drill.Fault fault) {
        return new Drill(fault, 1, 2 * Nanos.SECOND, rig().time.nanoTime() + 600 * Nanos.SECOND, null);
    }

    private Outcome call(Scripted method, String token) {
        return method.call(
                "key", new RequestScope(null, rig().engine.markedDrills().markFor(token)));
    }
}
