package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.MINIMUM_CALLS;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.hedge.HedgePolicy.HEDGE;
import static dev.ballast.resilience.internal.policy.hedge.HedgePolicy.HEDGE_AFTER;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_LIMIT;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BASE_DELAY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_RATIO;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_RESERVE;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.IDEMPOTENCY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.IF_ERROR;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.STALE;
import static dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy.THROTTLE;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ISOLATE;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TOTAL_LIMIT;
import static dev.ballast.resilience.internal.settings.DependencySettings.BLOCKED;
import static dev.ballast.resilience.internal.settings.DependencySettings.OBSERVE;
import static dev.ballast.resilience.suite.Step.doing;
import static dev.ballast.resilience.suite.Step.down;
import static dev.ballast.resilience.suite.Step.ok;
import static dev.ballast.resilience.suite.Step.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.effects.Effect;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.breaker.BreakerState;
import dev.ballast.resilience.internal.policy.bulkhead.Bulkhead;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.scope.Scope;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Policies that count what they would have done, and do nothing. */
public interface ObserveBehaviour extends Rigged {

    @Test
    default void anObservedTimeLimitCountsAtTheLimitAndSetsNoDeadline() {
        Scripted method = observing(TIME_LIMIT)
                .millis(ATTEMPT_LIMIT, 100)
                .millis(TOTAL_LIMIT, 200)
                .set(ISOLATE, true)
                .will(
                        doing(() -> "deadline " + Scope.current().deadline()).after(500),
                        ok("quick").after(99));
        CompletableFuture<Map<String, Long>> meanwhile = rig().at(101, this::observed);

        Outcome slow = method.call();
        method.call();

        assertThat(slow.value()).isEqualTo("deadline null");
        assertThat(slow.millis()).isEqualTo(500);
        assertThat(meanwhile.join()).containsOnly(entry("timeout", 1L));
        assertThat(observed()).containsOnly(entry("timeout", 1L));
    }

    @Test
    default void anObservedTotalLimitSpansEnforcedRetries() {
        Scripted method = method(TIME_LIMIT, RETRY)
                .set(OBSERVE, List.of("time-limit"))
                .millis(TOTAL_LIMIT, 100)
                .millis(BASE_DELAY, 0)
                .will(down().after(70), down().after(70), ok("third").after(500));

        assertThat(method.call().value()).isEqualTo("third");
        assertThat(observed()).containsOnly(entry("timeout", 1L));
    }

    @Test
    default void aTimeoutThatIsOnlyObservedOpensOnlyAnObservedBreaker() {
        Scripted observed = observing(TIME_LIMIT, BREAKER);
        Scripted enforced = method(TIME_LIMIT, BREAKER).set(OBSERVE, List.of("time-limit"));
        for (Scripted each : List.of(observed, enforced)) {
            each.millis(ATTEMPT_LIMIT, 10).set(MINIMUM_CALLS, 2).will(ok("slow").after(20));
            assertThat(each.calls(5)).extracting(Outcome::value).containsOnly("slow");
        }

        assertThat(observed()).containsOnly(entry("timeout", 2L + 5), entry("breaker-open", 3L));
    }

    @Test
    default void anObservedOpenBreakerLearnsOnlyFromItsProbesAndAlarmsNobody() {
        List<String> heard = new ArrayList<>();
        rig().engine.listeners().add(new CallListener() {
            @Override
            public void breakerChanged(String dependency, String from, String to) {
                heard.add(to);
            }
        });
        Scripted method = observing(BREAKER).set(MINIMUM_CALLS, 2).will(down(), down(), ok("back"));

        method.calls(100);
        assertThat(observed()).containsOnly(entry("breaker-open", 98L));
        rig().pass(10_000);
        method.calls(100);

        assertThat(observed()).containsOnly(entry("breaker-open", 98L));
        assertThat(BreakerPolicy.OBSERVED.of(rig().dependency()).state()).isEqualTo(BreakerState.CLOSED);
        assertThat(heard).isEmpty();
        assertThat(rig().counters().allRejections()).isEmpty();
    }

    @Test
    default void whatOneGateWouldRejectReachesNoLaterOneAndIsNotRetried() {
        Scripted method = observing(RETRY, BREAKER, RATE_LIMIT)
                .set(MINIMUM_CALLS, 2)
                .set(PERMITS, 3)
                .will(down());

        method.calls(10);

        assertThat(observed()).containsOnly(entry("retry", 2L), entry("breaker-open", 8L));
        assertThat(method.attempts()).hasSize(10);
    }

    @Test
    default void aCallThatWouldHaveWaitedForItsTurnIsNeitherDelayedNorCounted() {
        Scripted method = observing(RATE_LIMIT).set(PERMITS, 1).millis(RATE_MAX_WAIT, 2000);

        assertThat(method.calls(5)).extracting(Outcome::millis).containsOnly(0L);

        assertThat(observed()).containsOnly(entry("rate-limited", 2L));
    }

    @Test
    default void aCallThatWouldHaveWaitedForAPermitHoldsItThatMuchLater() {
        Scripted method = observing(BULKHEAD)
                .set(MAX_CONCURRENT, 1)
                .millis(BULKHEAD_MAX_WAIT, 60)
                .will(ok("first").after(100), ok("second").after(40), ok("third"));
        // The second would run from 100 to 140, and the third from then on. The fourth would find the queue full.
        rig().at(50, method::call);
        rig().at(110, method::call);
        rig().at(111, method::call);

        method.call();
        rig().pass(200);

        assertThat(method.attempts())
                .extracting(each -> each.began().toMillis())
                .containsExactly(0L, 50L, 110L, 111L);
        assertThat(observed()).containsOnly(entry("bulkhead-full", 1L));
        assertThat(observedBulkhead().inUse()).isZero();
    }

    @Test
    default void anObservedRetryLeavesTheFailureAsItIsAndCountsOnlyWhatIsSafe() {
        IOException lost = new IOException("lost");
        Scripted method = observing(RETRY, HEDGE)
                .millis(HEDGE_AFTER, 1000)
                .set(BUDGET_RESERVE, 2)
                .set(BUDGET_RATIO, 0.0)
                .will(
                        doing(() -> {
                            Effect.begin(Scope.current(), null);
                            return lost;
                        }),
                        status(404),
                        down());

        assertThat(method.call().error()).isSameAs(lost).hasNoSuppressedExceptions();
        method.call();
        assertThat(observed()).isEmpty();
        method.calls(5);

        assertThat(observed()).containsOnly(entry("retry", 2L));
        assertThat(method.attempts()).hasSize(7);
    }

    @Test
    default void anObservedRetryAddsNoKeyAndCountsAWriteThatWouldHaveHadOne() {
        Scripted method = observing(RETRY)
                .set(IDEMPOTENCY, Idempotency.KEYED)
                .will(
                        doing(() -> {
                            String key = Effect.keyFor(Scope.current(), "POST /orders", null);
                            Effect.beginRequest(Scope.current(), key);
                            return new IOException("key " + key);
                        }),
                        doing(() -> {
                            Effect.begin(Scope.current(), null);
                            return new IOException("a commit has no key");
                        }));

        assertThat(method.call().error()).hasMessage("key null");
        assertThat(observed()).containsOnly(entry("retry", 1L));
        method.call();
        assertThat(observed()).containsOnly(entry("retry", 1L));
    }

    @Test
    default void anObservedRetryDoesNotStopOneAroundIt() {
        Scripted inner = observing(RETRY).will(down());

        method(RETRY).of("outer").will(doing(inner::nested)).call();

        assertThat(inner.attempts()).hasSize(3);
    }

    @Test
    default void nestedCallsCountAsTheyDoWhenEnforced() {
        Scripted inner = observing(RETRY, BREAKER, BULKHEAD).will(down());
        Scripted outer = observing(RETRY, BREAKER, BULKHEAD)
                .set(MINIMUM_CALLS, 4)
                .set(MAX_CONCURRENT, 1)
                .will(doing(inner::nested));

        outer.calls(10);

        assertThat(observed()).containsOnly(entry("retry", 4L), entry("breaker-open", 6L));
    }

    @Test
    default void anObservedHedgeCountsSlowAttemptsThatHaveNotWritten() {
        Scripted slow = observing(HEDGE)
                .millis(HEDGE_AFTER, 50)
                .will(ok("slow").after(80), ok("quick").after(49));
        Scripted waiting = method().of("other").will(ok("written").after(80));
        Scripted writing = observing(HEDGE).millis(HEDGE_AFTER, 50).will(doing(() -> {
            Effect.begin(Scope.current(), null);
            return waiting.nested();
        }));

        slow.calls(2);
        writing.call();

        assertThat(slow.attempts()).hasSize(2);
        assertThat(observed()).containsOnly(entry("hedge", 1L));
    }

    @Test
    default void methodsThatObserveTakeNothingFromThoseThatEnforce() {
        Policy[] all = {RETRY, THROTTLE, BREAKER, RATE_LIMIT, BULKHEAD};
        Scripted enforcing = method(all).will(down(), ok("retried"));
        Scripted observing =
                observing(all).set(PERMITS, 50).set(MAX_CONCURRENT, 1).will(down());
        observing.calls(200);

        assertThat(enforcing.call().value()).isEqualTo("retried");
    }

    @Test
    default void fallbacksStaleValuesBlocksAndDrillsWorkAsEver() {
        Scripted method = observing(STALE, BREAKER)
                .millis(IF_ERROR, 60_000)
                .set(MINIMUM_CALLS, 2)
                .degradable()
                .will(ok("old"), down(), down(), down(), ok("new"));
        method.calls(2);

        assertThat(method.call().value()).isEqualTo("old");
        assertThat(method.call("other").value()).isEqualTo("reduced");
        assertThat(method.call().value()).isEqualTo("new");
        Drill.set(
                rig().dependency(), new Drill(Drill.Fault.OFF, 1, 0, rig().time.nanoTime() + 1, null));
        assertThat(method.call("other").degradations()).containsExactly("reviews COMPLETENESS drill");
        rig().override(BLOCKED, true);
        assertThat(method.call("other").degradations()).containsExactly("reviews COMPLETENESS blocked");
        assertThat(observed()).containsOnly(entry("breaker-open", 4L));
    }

    @Test
    default void anOpenBreakerStaysOpenThroughASwitchInEitherDirection() {
        List<String> heard = new ArrayList<>();
        rig().engine.listeners().add(new CallListener() {
            @Override
            public void breakerChanged(String dependency, String from, String to) {
                heard.add(to);
            }
        });
        Scripted method = method(BREAKER).set(MINIMUM_CALLS, 2).will(down());
        method.calls(2);

        rig().override(OBSERVE, List.of("all"));
        assertThat(BreakerPolicy.STATE.of(rig().dependency()).state()).isEqualTo(BreakerState.CLOSED);
        assertThat(method.calls(3)).extracting(Outcome::rejection).containsOnlyNulls();
        assertThat(observed()).containsOnly(entry("breaker-open", 3L));

        rig().override(OBSERVE, List.of("none"));
        assertThat(method.call().rejection()).isEqualTo("breaker-open");
        rig().pass(10_000);
        assertThat(heard).containsExactly("open", "closed", "open", "half-open");
    }

    @Test
    default void callsInFlightAndSpentPermitsStillCountAfterASwitch() {
        Scripted method = method(RATE_LIMIT, BULKHEAD)
                .set(OBSERVE, List.of("all"))
                .set(PERMITS, 2)
                .set(RateLimitPolicy.PER, Duration.ofHours(1))
                .will(ok("slow").after(10));
        rig().overrideAt(5, OBSERVE, List.of("none"));
        CompletableFuture<Integer> inUse =
                rig().at(6, () -> BulkheadPolicy.STATE.of(rig().dependency()).inUse());

        assertThat(method.calls(3)).extracting(Outcome::rejection).containsExactly(null, null, "rate-limited");
        assertThat(inUse).isCompletedWithValue(1);
        assertThat(observedBulkhead().inUse()).isZero();
    }

    @Test
    default void aMethodThatSwitchesJoinsTheStateOfThoseThatEnforce() {
        method(BREAKER).call();
        Scripted method = observing(BREAKER).set(MINIMUM_CALLS, 2).will(down());
        method.calls(5);

        rig().override(OBSERVE, List.of("none"));

        assertThat(method.call().rejection()).isNull();
    }

    private Scripted observing(Policy... policies) {
        return method(policies).set(OBSERVE, List.of("all"));
    }

    private Bulkhead observedBulkhead() {
        return (Bulkhead) BULKHEAD.observeMode().states().observed().of(rig().dependency());
    }

    /** The counts above zero. */
    private Map<String, Long> observed() {
        return rig().dependency().observed().counts().entrySet().stream()
                .filter(count -> count.getValue().sum() > 0)
                .collect(Collectors.toMap(
                        Map.Entry::getKey, count -> count.getValue().sum()));
    }
}
