package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.MINIMUM_CALLS;
import static dev.ballast.resilience.internal.policy.fallback.FallbackPolicy.DEGRADE_EXCEPT;
import static dev.ballast.resilience.internal.policy.fallback.FallbackPolicy.TRANSLATES;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TOTAL_LIMIT;
import static dev.ballast.resilience.internal.settings.DependencySettings.CRITICALITY;
import static dev.ballast.resilience.suite.Step.*;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

/** Reduced answers, and the record of them. */
public interface FallbackBehaviour extends Rigged {

    @Test
    default void aFallbackIsNotedInTheRequestAndTheLedger() {
        Outcome outcome = method(RETRY).degradable().will(down()).call();

        assertThat(outcome.value()).isEqualTo("reduced");
        assertThat(outcome.request().degradations())
                .containsExactly(new Degradation(
                        "reviews", "reviews", Dimension.COMPLETENESS, "error", "max-attempts", false, false));
        assertThat(rig().engine.ballast().activeDegradations()).containsExactly("reviews");
        assertThat(rig().engine.ledger().unattributed()).isZero();
        assertThat(rig().counters().calls(CallOutcome.DEGRADED).sum()).isOne();
    }

    @Test
    default void aDegradationEndsOnceTheDependencyHasAnsweredWell() {
        Scripted method = method().degradable().will(down(), ok("fresh"));
        method.calls(2);

        rig().pass(5000);

        assertThat(rig().engine.ballast().activeDegradations()).isEmpty();
    }

    @Test
    default void theFallbackRunsInItsCallsScopeAfterRetriesARejectionAndAPassedDeadline() {
        Scripted method = method(BREAKER, RETRY)
                .fallback(failure -> Scope.current().call().site().dependency())
                .will(down());

        assertThat(method.calls(30)).map(Outcome::value).containsOnly(Rig.DEPENDENCY);
        assertThat(rig().counters().rejections("breaker-open").sum()).isPositive();
        assertThat(method.callWithin(0).value()).isEqualTo(Rig.DEPENDENCY);
    }

    @Test
    default void theFallbackWaitsForTheRetries() {
        Outcome outcome = method(BREAKER, RETRY)
                .degradable()
                .will(down(), down(), ok("fresh"))
                .call();

        assertThat(outcome.value()).isEqualTo("fresh");
        assertThat(outcome.degradations()).isEmpty();
    }

    @Test
    default void theDegradationNamesItsCause() {
        Scripted method = method(TIME_LIMIT, BREAKER)
                .millis(ATTEMPT_LIMIT, 100)
                .set(MINIMUM_CALLS, 2)
                .degradable();

        assertThat(method.will(status(404)).call().degradations()).containsExactly("reviews COMPLETENESS refused");
        assertThat(method.callWithin(0).degradations()).containsExactly("reviews COMPLETENESS deadline-exhausted");
        assertThat(method.will(hang()).call().degradations()).containsExactly("reviews COMPLETENESS timeout");
        assertThat(method.call().degradations()).containsExactly("reviews COMPLETENESS breaker-open");
    }

    @Test
    default void mistakesErrorsAndExceptionsPropagate() {
        Scripted method = method().set(DEGRADE_EXCEPT, List.of(IllegalStateException.class))
                .degradable();

        for (Throwable failure : List.of(
                new IllegalArgumentException(),
                new OutOfMemoryError(),
                new IllegalStateException(),
                new UnknownOutcomeException("inner", List.of(), new IOException()))) {
            Outcome outcome = method.will(fail(failure)).call();

            assertThat(outcome.error()).isSameAs(failure);
            assertThat(outcome.degradations()).isEmpty();
        }
    }

    @Test
    default void theFallbackSeesTheUnwrappedFailure() {
        Scripted method = method().fallback(failure -> failure.getClass().getSimpleName());

        assertThat(method.will(fail(new CompletionException(new IOException())))
                        .call()
                        .value())
                .isEqualTo("IOException");
    }

    @Test
    default void aBadResultThatAFallbackReplacesIsClosed() {
        Reply reply = new Reply(503);

        assertThat(method().fallback(Throwable::getMessage)
                        .will(ok(reply))
                        .call()
                        .value())
                .isEqualTo("The result has status 503");
        assertThat(reply.closings()).isOne();
    }

    @Test
    default void aFallbackMayTranslateTheFailure() {
        Outcome outcome = method().fallback(failure -> {
                    throw new IllegalStateException("translated", failure);
                })
                .will(down())
                .call();

        assertThat(outcome.error()).hasMessage("translated");
        assertThat(outcome.degradations()).isEmpty();
        assertThat(rig().counters().named(FallbackPolicy.BROKEN_FALLBACKS).sum())
                .isZero();
    }

    @Test
    default void aBrokenFallbackLeavesTheOriginalFailure() {
        IOException original = new IOException();
        Scripted method = method().fallback(failure -> {
                    throw new ArithmeticException("broken");
                })
                .will(fail(original));

        assertThat(method.calls(2)).extracting(Outcome::error).containsOnly(original);
        assertThat(original.getSuppressed()).singleElement().isInstanceOf(ArithmeticException.class);
        assertThat(rig().counters().named(FallbackPolicy.BROKEN_FALLBACKS).sum())
                .isEqualTo(2);
    }

    @Test
    default void whateverATranslatingFallbackThrowsReachesTheCaller() {
        ArithmeticException translated = new ArithmeticException("unrelated");
        Reply reply = new Reply(503);
        Scripted method = method().set(TRANSLATES, true).fallback(failure -> {
            throw translated;
        });

        for (Outcome outcome : method.will(down(), ok(reply)).calls(2)) {
            assertThat(outcome.error()).isSameAs(translated).hasNoSuppressedExceptions();
            assertThat(outcome.degradations()).isEmpty();
        }
        assertThat(reply.closings()).isOne();
        assertThat(rig().engine.ballast().activeDegradations()).isEmpty();
        assertThat(rig().counters().calls(CallOutcome.FAILURE).sum()).isEqualTo(2);
        assertThat(rig().counters().named(FallbackPolicy.BROKEN_FALLBACKS).sum())
                .isZero();
    }

    @Test
    default void aMethodThatTranslatesIsNotOptionalEvenAfterAnsweringARejection() {
        RequestScope pressed = new RequestScope(null);
        pressed.skipOptional();
        Scripted method =
                method(BREAKER).set(MINIMUM_CALLS, 1).set(TRANSLATES, true).degradable();

        method.will(down(), ok("fresh")).call();
        assertThat(method.call().degradations()).containsExactly("reviews COMPLETENESS breaker-open");
        rig().pass(10_000);

        assertThat(method.call("key", pressed).value()).isEqualTo("fresh");
    }

    @Test
    default void aFallbackMayCallAnotherDependencyAfterTheTotalIsSpent() {
        Scripted backup = method(RETRY).of("backup");

        Outcome outcome = method(TIME_LIMIT)
                .millis(TOTAL_LIMIT, 100)
                .fallback(failure -> backup.nested())
                .will(hang())
                .call();

        assertThat(outcome.value()).isEqualTo("fresh");
    }

    @Test
    default void aFallbackKeepsTheRequestsDeadline() {
        Scripted method = method(TIME_LIMIT)
                .millis(TOTAL_LIMIT, 100)
                .fallback(failure -> Ballast.timeLeft().orElseThrow())
                .will(hang());

        assertThat(method.callWithin(500).value()).isEqualTo(ofMillis(400));
    }

    @Test
    default void noFallbackHidesADoomedTransaction() {
        Scripted method = method().degradable();
        rig().inTransaction = true;

        assertThat(method.will(down()).call().value()).isEqualTo("reduced");
        assertThat(method.will(fail(new SQLException("deadlock", "40P01")))
                        .call()
                        .error())
                .isInstanceOf(SQLException.class);
        rig().rollbackOnly = true;
        assertThat(method.will(down()).call().error()).isInstanceOf(IOException.class);
    }

    @Test
    default void underPressureOnlyOptionalCallsAreSkipped() {
        RequestScope pressed = new RequestScope(null);
        pressed.skipOptional();

        assertThat(method(RETRY).of("catalog").call("key", pressed).value()).isEqualTo("fresh");
        assertThat(method().of("prices")
                        .set(CRITICALITY, "critical")
                        .degradable()
                        .call("key", pressed)
                        .value())
                .isEqualTo("fresh");
        assertThat(method().degradable().call("key", pressed).degradations())
                .containsExactly("reviews COMPLETENESS shed");
    }

    @Test
    default void aTimeoutLongBeforeTheCallersDeadlineIsNotExcused() {
        Scripted method = method().degradable();

        Outcome early =
                method.will(Step.fail(new SocketTimeoutException()).after(100)).callWithin(900);
        Outcome atTheDeadline =
                method.will(Step.fail(new SocketTimeoutException()).after(895)).callWithin(900);

        assertThat(early.request().degradations())
                .extracting(Degradation::excused)
                .containsExactly(false);
        assertThat(atTheDeadline.request().degradations())
                .extracting(Degradation::excused)
                .containsExactly(true);
    }

    @Test
    default void aCallersTinyDeadlineListsNoDegradation() {
        Outcome outcome = method(TIME_LIMIT)
                .millis(ATTEMPT_LIMIT, 300)
                .degradable()
                .will(hang())
                .callWithin(10);

        assertThat(outcome.request().degradations()).singleElement().matches(Degradation::excused);
        assertThat(rig().engine.ballast().activeDegradations()).isEmpty();
    }
}
