package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.MINIMUM_CALLS;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.OPEN_FOR;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.WINDOW_CALLS;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PER;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_LIMIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BASE_DELAY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_RATIO;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_RESERVE;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.JITTER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_ATTEMPTS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.IF_ERROR;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.STALE;
import static dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy.THROTTLE;
import static dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy.THROTTLE_K;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static dev.ballast.resilience.internal.settings.DependencySettings.BLOCKED;
import static dev.ballast.resilience.internal.settings.DependencySettings.IGNORE;
import static dev.ballast.resilience.suite.Step.down;
import static dev.ballast.resilience.suite.Step.fail;
import static dev.ballast.resilience.suite.Step.hang;
import static dev.ballast.resilience.suite.Step.ok;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.breaker.BreakerState;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Settings that change between calls, and under them. */
public interface ChangeBehaviour extends Rigged {

    @Test
    default void aCallKeepsTheSettingsThatItBeganWith() {
        Scripted method = method(TIME_LIMIT, RETRY)
                .millis(ATTEMPT_LIMIT, 100)
                .millis(BASE_DELAY, 0)
                .will(hang());
        rig().overrideAt(50, ATTEMPT_LIMIT, ofMillis(70));
        rig().overrideAt(60, MAX_ATTEMPTS, 2);

        assertThat(method.call().millis()).isEqualTo(300);
        assertThat(method.call().millis()).isEqualTo(140);
    }

    @Test
    default void aBlockedDependencyIsNotCalledAndTeachesNoPolicy() {
        Scripted method = method(RETRY, THROTTLE, BREAKER, RATE_LIMIT).set(PERMITS, 2);
        method.call();

        rig().override(BLOCKED, true);
        assertThat(method.calls(50)).extracting(Outcome::rejection).containsOnly("blocked");
        assertThat(method.attempts()).hasSize(1);
        assertThat(rig().counters().rejections("blocked").sum()).isEqualTo(50);

        rig().override(BLOCKED, false);
        assertThat(method.call().value()).isEqualTo("fresh");
    }

    @Test
    default void staleValuesAndFallbacksAnswerForABlockedDependency() {
        Scripted method = method(STALE).set(IF_ERROR, ofHours(1)).degradable();
        method.call("known");

        rig().override(BLOCKED, true);

        assertThat(method.call("known").degradations()).containsExactly("reviews FRESHNESS blocked");
        assertThat(method.call("other").degradations()).containsExactly("reviews COMPLETENESS blocked");
    }

    @Test
    default void aBlockEndsTheRetriesOfACallInFlight() {
        Scripted method = method(RETRY).set(MAX_ATTEMPTS, 10).set(JITTER, 0.0).will(down());
        rig().overrideAt(150, BLOCKED, true);

        Outcome outcome = method.call();

        assertThat(method.attempts()).hasSize(2);
        assertThat(outcome.error()).hasMessage("down");
        assertThat(outcome.stopReason()).isEqualTo("rejected");
    }

    @Test
    default void aBlockStopsACallThatWaitsForItsTurn() {
        Scripted method = method(RATE_LIMIT).set(PERMITS, 1).set(RateLimitPolicy.RATE_MAX_WAIT, ofSeconds(5));
        method.call();
        rig().overrideAt(100, BLOCKED, true);

        assertThat(method.call().rejection()).isEqualTo("blocked");
        assertThat(method.attempts()).hasSize(1);
    }

    @Test
    default void aClosedBreakerJudgesTheCallsThatItHasCountedByTheNewThreshold() {
        Scripted method = method(BREAKER).will(down());
        method.calls(9);

        rig().override(MINIMUM_CALLS, 10);

        assertThat(method.calls(2)).extracting(Outcome::rejection).containsExactly(null, "breaker-open");
    }

    @Test
    default void anOpenBreakerStaysOpenForTheNewTimeFromWhenItOpened() {
        Scripted method = method(BREAKER).set(OPEN_FOR, ofMinutes(10)).will(down());
        method.calls(20);
        rig().pass(5000);

        rig().override(WINDOW_CALLS, 5);
        rig().override(OPEN_FOR, ofSeconds(10));

        assertThat(method.call().rejection()).isEqualTo("breaker-open");
        rig().pass(5000);
        assertThat(method.will(ok("fresh")).call().value()).isEqualTo("fresh");
    }

    @Test
    default void aBreakerThatIsSwitchedOffCloses() {
        Scripted method = method(BREAKER).will(down());
        method.calls(20);

        rig().override(BREAKER.enabled(), false);

        assertThat(method.calls(30)).extracting(Outcome::rejection).containsOnlyNulls();
        assertThat(BreakerPolicy.STATE.of(rig().dependency()).state()).isEqualTo(BreakerState.CLOSED);
    }

    @Test
    default void aThrottleKeepsItsCounts() {
        Scripted method = method(THROTTLE);
        method.calls(100);
        method.will(down()).calls(50);
        assertThat(ThrottlePolicy.STATE.of(rig().dependency()).rejectionProbability())
                .isZero();

        rig().override(THROTTLE_K, 1.0);

        assertThat(ThrottlePolicy.STATE.of(rig().dependency()).rejectionProbability())
                .isEqualTo(50.0 / 151);
    }

    @Test
    default void aBudgetKeepsWhatWasSpent() {
        Scripted method =
                method(RETRY).set(BUDGET_RATIO, 0.0).set(BUDGET_RESERVE, 4).will(down());
        method.calls(3);

        rig().override(BUDGET_RESERVE, 5);
        method.calls(3);

        assertThat(rig().counters().retries().sum()).isEqualTo(5);
    }

    @Test
    default void aLowerRateGivesNoFreshBurstAndLeavesNoDebt() {
        Scripted method = method(RATE_LIMIT).set(PERMITS, 100);
        method.calls(100);

        rig().override(PERMITS, 2);

        assertThat(method.call().rejection()).isEqualTo("rate-limited");
        rig().pass(500);
        assertThat(method.calls(2)).extracting(Outcome::rejection).containsExactly(null, "rate-limited");
    }

    @Test
    default void aHigherRateHoldsAtOnceLessWhatWasSpent() {
        Scripted method = method(RATE_LIMIT).set(PERMITS, 2).set(PER, ofHours(1));
        method.calls(3);

        rig().override(PERMITS, 10);

        assertThat(method.calls(20)).filteredOn(each -> each.error() == null).hasSize(8);
    }

    @Test
    default void staleValuesStayAndAgeByTheNewSettings() {
        Scripted method = method(STALE, TIME_LIMIT).millis(ATTEMPT_LIMIT, 100).set(IF_ERROR, ofMinutes(1));
        method.call();
        method.will(down());

        rig().override(ATTEMPT_LIMIT, ofMillis(200));
        rig().override(IF_ERROR, ofMinutes(10));
        rig().pass(300_000);
        assertThat(method.call().value()).isEqualTo("fresh");

        rig().override(IF_ERROR, ofMinutes(4));
        assertThat(method.call().error()).hasMessage("down");
    }

    @Test
    default void anEvictionAfterAChangeKeepsOutTheAnswerOfACallFromBeforeIt() {
        Scripted method = method(STALE).set(IF_ERROR, ofHours(1)).will(ok("old").after(100));
        rig().overrideAt(10, IF_ERROR, ofHours(2));
        rig().time.schedule(ofMillis(20).toNanos(), () -> rig().engine.ballast().evictAll(Rig.DEPENDENCY));
        method.call();

        assertThat(method.will(down()).call().error()).hasMessage("down");
    }

    @Test
    default void anExceptionBecomesAnAnswer() {
        Scripted method = method().degradable().will(fail(new IllegalStateException("sold out")));
        assertThat(method.call().value()).isEqualTo("reduced");

        rig().override(IGNORE, List.of(IllegalStateException.class));

        assertThat(method.call().error()).hasMessage("sold out");
    }
}
