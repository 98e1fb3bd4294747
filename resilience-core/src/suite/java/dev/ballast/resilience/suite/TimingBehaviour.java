package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_LIMIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.ledger.latency.Advice;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which attempts are timed, and for how long. */
public interface TimingBehaviour extends Rigged {

    @Test
    default void eachAttemptIsTimedWithoutThePausesBetween() {
        method(RETRY, TIME_LIMIT)
                .millis(ATTEMPT_LIMIT, 300)
                .will(Step.down().after(10), Step.hang(), Step.ok("fresh").after(40))
                .call();

        assertThat(timed()).containsExactly("failure 10", "timeout 300", "success 40");
    }

    @Test
    default void anAttemptThatCannotBeStoppedIsOneTimeout() {
        method(TIME_LIMIT)
                .millis(ATTEMPT_LIMIT, 300)
                .will(Step.ok("late").after(500).unstoppable())
                .call();
        rig().pass(1000);

        assertThat(timed()).singleElement().asString().startsWith("timeout");
    }

    @Test
    default void theWaitForAPermitIsNotTimed() {
        Scripted method = method(RATE_LIMIT)
                .set(RateLimitPolicy.PERMITS, 1)
                .millis(RateLimitPolicy.RATE_MAX_WAIT, 5000)
                .will(Step.ok("fresh").after(20));

        assertThat(method.calls(2).get(1).millis()).isEqualTo(1000);
        assertThat(timed()).containsExactly("success 20", "success 20");
    }

    @Test
    default void aRejectionIsNoAttempt() {
        Scripted method = method(BREAKER).will(Step.down());
        method.calls(50);
        Scripted other = method(BULKHEAD);
        Drill.set(
                rig().dependency(), new Drill(Drill.Fault.OFF, 1, 0, rig().time.nanoTime() + Nanos.SECOND, null));
        other.call();

        assertThat(timed()).hasSameSizeAs(method.attempts()).hasSizeLessThan(50);
    }

    @Test
    default void aCallersMistakeIsToldFromAFailure() {
        method(BULKHEAD)
                .will(
                        Step.fail(new StatusException(Verdict.of(FailureKind.CALLER))),
                        Step.status(500),
                        Step.status(504))
                .calls(3);

        assertThat(timed()).containsExactly("ignored 0", "failure 0", "timeout 0");
    }

    @Test
    default void aDrillsLatencyIsTimedButRaisesNoSuggestionHereOrFurtherOut() {
        Scripted inner = method(BULKHEAD).will(Step.ok("fresh").after(80));
        Scripted outer = method(BULKHEAD).of("page").will(Step.doing(inner::nested));
        outer.calls(100);
        long endsAt = rig().time.nanoTime() + 3600 * Nanos.SECOND;
        Drill.set(rig().dependency(), new Drill(Drill.Fault.LATENCY, 1, 2 * Nanos.SECOND, endsAt, null));

        outer.calls(300);

        assertThat(timed()).filteredOn("success 2080"::equals).hasSize(300);
        assertThat(rig().engine.dependencies())
                .map(each -> (Advice.Suggestion)
                        each.counters().times().advice(rig().time.nanoTime()))
                .map(each -> each.timeLimit() + " " + each.maxConcurrent())
                .containsExactly("170ms 12", "170ms 12");
    }

    /** The outcome and the milliseconds of each attempt so far. */
    private List<String> timed() {
        List<String> attempts = new ArrayList<>();
        rig().counters()
                .times()
                .addSink(this, (outcome, nanos) -> attempts.add(outcome.tag() + " " + nanos / 1_000_000));
        return attempts;
    }
}
