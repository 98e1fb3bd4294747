package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.WINDOW_CALLS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.suite.Step.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import org.junit.jupiter.api.Test;

/** A classifier that a dependency names. */
public interface ClassifierBehaviour extends Rigged {

    @Test
    default void aNamedClassifierServesAllMethodsOfItsDependencyAndNoOthers() {
        Scripted earlier = method(RETRY).will(fail(new IllegalStateException()));
        assertThat(earlier.call().note()).contains("1 attempt");

        judged(RETRY).call();

        assertThat(earlier.call().note()).contains("3 attempts");
        assertThat(method(RETRY)
                        .of("prices")
                        .will(fail(new IllegalStateException()))
                        .call()
                        .note())
                .contains("1 attempt");
    }

    @Test
    default void whatItDoesNotKnowIsLeftToTheOtherRules() {
        Scripted method = judged(RETRY).will(down(), ok(new Reply(503)), ok("fresh"));

        assertThat(method.call().value()).isEqualTo("fresh");
    }

    @Test
    default void aNullResultIsRetriedAndTheLastOneReturned() {
        Scripted method = judged(RETRY).will(ok(null));

        Outcome outcome = method.call();

        assertThat(outcome.value()).isNull();
        assertThat(outcome.error()).isNull();
        assertThat(method.attempts()).hasSize(3);
        assertThat(rig().counters().calls(CallOutcome.FAILURE).sum()).isOne();
    }

    @Test
    default void aNullResultGetsTheFallbackAndOpensTheBreaker() {
        Scripted method = judged(BREAKER).set(WINDOW_CALLS, 1).degradable().will(ok(null));

        assertThat(method.call().degradations()).containsExactly("reviews COMPLETENESS error");
        assertThat(method.call().degradations()).containsExactly("reviews COMPLETENESS breaker-open");
    }

    @Test
    default void aNullResultThatWasGivenUpBelowIsNotRetriedAgain() {
        Scripted inner = judged(RETRY).will(ok(null));

        judged(RETRY).of("outer").will(doing(inner::nested)).call();

        assertThat(inner.attempts()).hasSize(3);
    }

    private Scripted judged(Policy policy) {
        rig().classifiers.put("notReady", new FailureClassifier() {
            @Override
            public FailureKind classify(Throwable failure) {
                return failure instanceof IllegalStateException ? FailureKind.TRANSIENT : null;
            }

            @Override
            public FailureKind classifyResult(Object result) {
                return result == null ? FailureKind.TRANSIENT : null;
            }
        });
        return method(policy).set(DependencySettings.CLASSIFIER, "notReady");
    }
}
