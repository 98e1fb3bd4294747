package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.MINIMUM_CALLS;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.PROBES;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_LIMIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy.THROTTLE;
import static dev.ballast.resilience.suite.Step.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.breaker.BreakerState;
import dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service and its client, which name the same dependency and pass the same gates. */
public interface NestingBehaviour extends Rigged {

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    default void aBreakerWhoseProbesHaveCallsInsideThemCloses(int probes) {
        Scripted client =
                method(BREAKER).set(MINIMUM_CALLS, 2).set(PROBES, probes).will(down());
        Scripted service = method(BREAKER).will(doing(client::nested));
        service.calls(2);
        rig().pass(10_000);
        client.will(ok("fresh"));

        assertThat(service.calls(probes)).extracting(Outcome::value).containsOnly("fresh");
        assertThat(breaker()).isEqualTo(BreakerState.CLOSED);
    }

    @Test
    default void theInterruptOfAnInnerTimeLimitNeitherReachesTheCallerNorCostsTheOuterFallback() {
        Scripted inner = method(TimeLimitPolicy.TIME_LIMIT)
                .millis(TimeLimitPolicy.ATTEMPT_LIMIT, 100)
                .will(hang());
        Scripted outer = method(BULKHEAD).of("page").degradable().will(doing(inner::nested));

        assertThat(outer.call().degradations()).containsExactly("page COMPLETENESS timeout");
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    default void aFailureCountsOnceHoweverManyLayersItPasses() {
        Scripted client = method(BREAKER).set(MINIMUM_CALLS, 4).will(down());
        Scripted service = method(BREAKER).will(doing(client::nested));
        Scripted facade = method(BREAKER).will(doing(service::nested));

        facade.calls(3);
        assertThat(breaker()).isEqualTo(BreakerState.CLOSED);
        facade.call();
        assertThat(breaker()).isEqualTo(BreakerState.OPEN);
    }

    @Test
    default void aNestedFallbackMakesNoSuccessOfAFailure() {
        Scripted client = method(BREAKER)
                .set(MINIMUM_CALLS, 4)
                .set(BreakerPolicy.FAILURE_RATE, 0.9)
                .set(PROBES, 1)
                .degradable()
                .will(down());
        Scripted service = method(BREAKER).will(doing(client::nested));
        service.calls(4);
        assertThat(breaker()).isEqualTo(BreakerState.OPEN);

        rig().pass(10_000);
        assertThat(service.call().value()).isEqualTo("reduced");
        assertThat(client.attempts()).hasSize(5);
        assertThat(breaker()).isEqualTo(BreakerState.OPEN);
    }

    @Test
    default void theOuterCallsOwnFailureCounts() {
        Scripted client = method(BREAKER);

        method(BREAKER)
                .set(MINIMUM_CALLS, 2)
                .will(doing(() -> new IOException("after " + client.nested())))
                .call();

        assertThat(breaker()).isEqualTo(BreakerState.OPEN);
    }

    @Test
    default void aBreakerThatOpensDuringABatchStopsTheRestOfIt() {
        Scripted client = method(BREAKER).set(MINIMUM_CALLS, 4).will(down());

        method(BREAKER)
                .will(doing(() -> Stream.generate(client::nested).limit(50).toList()))
                .call();

        assertThat(client.attempts()).hasSize(4);
    }

    @Test
    default void aProbeDoesNotCoverOtherCallers() {
        Scripted client = method(BREAKER).set(MINIMUM_CALLS, 1).set(PROBES, 1);
        client.will(down(), ok("fresh").after(100)).call();
        rig().pass(10_000);
        CompletableFuture<Outcome> stranger = rig().at(50, client::call);

        assertThat(method(BREAKER).will(doing(client::nested)).call().value()).isEqualTo("fresh");
        assertThat(stranger.join().rejection()).isEqualTo("breaker-open");
    }

    @Test
    default void oneSlotOfABulkheadServesAnyDepthAndEveryAttempt() {
        Scripted client = method(BULKHEAD).set(MAX_CONCURRENT, 1).will(down(), ok("fresh"));
        Scripted service = method(BULKHEAD).will(doing(client::nested));
        Scripted facade = method(RETRY, BULKHEAD).will(doing(service::nested));

        assertThat(facade.calls(2)).extracting(Outcome::value).containsOnly("fresh");
        assertThat(client.attempts()).hasSize(3);
    }

    @Test
    default void onlyACallThatHoldsASlotLendsOne() {
        Scripted client = method(BULKHEAD).set(MAX_CONCURRENT, 1);
        Scripted withoutBulkhead = method(BREAKER).will(doing(client::nested));
        Scripted ofAnother = method(BULKHEAD).of("prices").will(doing(client::nested));
        Scripted refused = method(BULKHEAD).fallback(failure -> client.nested());
        CompletableFuture<List<Outcome>> outcomes =
                rig().at(10, () -> List.of(withoutBulkhead.call(), ofAnother.call(), refused.call()));

        method(BULKHEAD).set(MAX_CONCURRENT, 1).will(ok("slow").after(100)).call();

        assertThat(outcomes.join()).hasSize(3);
        assertThat(client.attempts()).isEmpty();
        assertThat(rig().counters().rejections("bulkhead-full").sum()).isEqualTo(4);
    }

    @Test
    default void whatTheThrottleLetsThroughReachesTheDependency() {
        Scripted client = method(THROTTLE).will(down());
        Scripted service = method(THROTTLE).will(doing(client::nested));
        service.calls(500);
        client.will(ok("fresh"));

        for (int second = 0; second < 7; second++) {
            rig().pass(1000);
            service.calls(10);
        }

        assertThat(client.attempts()).hasSameSizeAs(service.attempts());
        assertThat(ThrottlePolicy.STATE.of(rig().dependency()).rejectionProbability())
                .isZero();
    }

    @Test
    default void theThrottleStillHoldsBackABatchThatFails() {
        Scripted client = method(THROTTLE).will(down());

        method(THROTTLE)
                .will(doing(() -> Stream.generate(client::nested).limit(1000).toList()))
                .call();

        assertThat(client.attempts()).hasSizeBetween(1, 50);
    }

    @Test
    default void eachNestedCallCountsAgainstARateLimit() {
        Scripted client = method(RATE_LIMIT).set(PERMITS, 3);
        Scripted service = method(RATE_LIMIT).set(PERMITS, 3).will(doing(client::nested));

        assertThat(service.calls(2)).extracting(Outcome::rejection).containsExactly(null, "rate-limited");
    }

    private BreakerState breaker() {
        return BreakerPolicy.STATE.of(rig().dependency()).state();
    }
}
