package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.hedge.HedgePolicy.HEDGE;
import static dev.ballast.resilience.internal.policy.hedge.HedgePolicy.HEDGE_AFTER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BASE_DELAY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_ENABLED;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.IDEMPOTENCY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.JITTER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_ATTEMPTS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_DELAY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MULTIPLIER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY_EXCEPT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY_ONLY;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static dev.ballast.resilience.internal.settings.DependencySettings.IGNORE;
import static dev.ballast.resilience.suite.Step.*;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.effects.Effect;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.proof.HttpAnswer;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.Scope;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Retries with pauses, exceptions and a budget other than the defaults. */
public interface RetryTuningBehaviour extends Rigged {

    @Test
    default void aFixedPauseIsExact() {
        Scripted method = fixed(5000).set(MAX_ATTEMPTS, 4).will(down());

        method.call();

        assertThat(pauses(method)).containsExactly(5000L, 5000L, 5000L);
        assertThat(rig().engine.findings().all()).isEmpty();
    }

    @Test
    default void pausesGrowByTheMultiplierUpToTheMaximum() {
        Scripted method =
                fixed(1000).set(MULTIPLIER, 3.0).millis(MAX_DELAY, 30_000).set(MAX_ATTEMPTS, 6);

        method.will(down()).call();

        assertThat(pauses(method)).containsExactly(1000L, 3000L, 9000L, 27_000L, 30_000L);
    }

    @Test
    default void jitterTakesOffAtMostItsShare() {
        Scripted method = fixed(1000).set(JITTER, 0.25).set(MAX_ATTEMPTS, 200).will(down());

        method.call();

        LongSummaryStatistics pauses =
                pauses(method).stream().mapToLong(Long::longValue).summaryStatistics();
        assertThat(pauses.getCount()).isEqualTo(199);
        assertThat(pauses.getMin()).isBetween(750L, 760L);
        assertThat(pauses.getMax()).isBetween(990L, 1000L);
    }

    @Test
    default void retryAfterOnlyLengthensAFixedPause() {
        Scripted method = fixed(2000).will(retryAfter(ofSeconds(1)), retryAfter(ofSeconds(7)), ok("fresh"));

        method.call();

        assertThat(pauses(method)).containsExactly(2000L, 7000L);
    }

    @Test
    default void aFixedPauseIsNotShortenedToFitADeadline() {
        Scripted method = fixed(2000);

        Outcome plain = method.will(down()).callWithin(3000);
        Outcome asked = method.will(retryAfter(ofSeconds(1))).callWithin(1500);

        assertThat(plain.note()).endsWith("after 2 attempts: deadline-exhausted");
        assertThat(plain.millis()).isEqualTo(2000);
        assertThat(asked.note()).endsWith("after 1 attempt: deadline-exhausted");
        assertThat(asked.millis()).isZero();
    }

    @Test
    default void onlyRetriesItsTypesWhereverTheyAreInTheChain() {
        Scripted method = only(IllegalArgumentException.class);

        for (Throwable listed : List.of(
                new IllegalArgumentException(),
                new NumberFormatException(),
                new CompletionException(new IllegalStateException(new IllegalArgumentException())))) {
            method.will(fail(listed)).call();
        }

        assertThat(method.attempts()).hasSize(9);
    }

    @Test
    default void onlyRetriesNothingElse() {
        Scripted method = only(IllegalStateException.class);
        Reply unavailable = new Reply(503);

        assertThat(method.will(down()).call().stopReason()).isEqualTo("not-transient");
        assertThat(method.will(status(503)).call().stopReason()).isEqualTo("not-transient");
        assertThat(method.will(ok(unavailable)).call().value()).isSameAs(unavailable);
        assertThat(unavailable.closings()).isZero();
        assertThat(method.attempts()).hasSize(3);
    }

    @Test
    default void onlyRetriesATimeLimitIfThatIsListed() {
        Scripted unlisted = method(RETRY, TIME_LIMIT).set(RETRY_ONLY, List.of(ConnectException.class));
        Scripted listed = method(RETRY, TIME_LIMIT).set(RETRY_ONLY, List.of(TimeLimitException.class));

        unlisted.millis(ATTEMPT_LIMIT, 100).will(hang()).call();
        listed.millis(ATTEMPT_LIMIT, 100).will(hang()).call();

        assertThat(unlisted.attempts()).hasSize(1);
        assertThat(listed.attempts()).hasSize(3);
    }

    @Test
    default void exceptAndIgnoreWinOverAWiderTypeInOnly() {
        Scripted method = only(Exception.class)
                .set(RETRY_EXCEPT, List.of(ConnectException.class))
                .set(IGNORE, List.of(NoSuchElementException.class));

        assertThat(method.will(fail(new ConnectException())).call().note()).contains("1 attempt");
        assertThat(method.will(fail(new NoSuchElementException())).call().note())
                .contains("1 attempt");
        assertThat(method.will(fail(new IllegalArgumentException())).call().note())
                .contains("3 attempts");
        assertThat(only(NoSuchElementException.class)
                        .will(fail(new NoSuchElementException()))
                        .call()
                        .note())
                .contains("3 attempts");
    }

    @Test
    default void onlyRepeatsNoWriteAndNoRejection() {
        Step writeThenFail = doing(() -> {
            Effect.begin(Scope.current(), null).answered(new HttpAnswer(200, false));
            return new IllegalStateException();
        });
        Scripted method = only(RuntimeException.class);
        Scripted harmless = only(RuntimeException.class).set(IDEMPOTENCY, Idempotency.NATURAL);

        assertThat(method.will(writeThenFail).call().error()).isInstanceOf(UnknownOutcomeException.class);
        method.will(fail(new CallRejectedException("inner", "breaker-open", Duration.ZERO)))
                .call();
        harmless.will(writeThenFail).call();

        assertThat(method.attempts()).hasSize(2);
        assertThat(harmless.attempts()).hasSize(3);
    }

    @Test
    default void withoutTheBudgetEveryCallHasAllItsAttempts() {
        Scripted method = fixed(1).set(BUDGET_ENABLED, false).will(down());

        assertThat(method.calls(100)).extracting(Outcome::stopReason).containsOnly("max-attempts");
        assertThat(method.attempts()).hasSize(300);
    }

    @Test
    default void withoutTheBudgetEverySlowCallIsHedged() {
        Scripted method = method(HEDGE).millis(HEDGE_AFTER, 1).set(BUDGET_ENABLED, false);

        method.will(ok("slow").after(5)).calls(50);

        assertThat(rig().counters().named(HedgePolicy.HEDGES).sum()).isEqualTo(50);
    }

    @Test
    default void listenersHearOfEachRetryThatStarts() {
        List<String> heard = new ArrayList<>();
        rig().engine.listeners().add(new CallListener() {
            @Override
            public void retrying(CallSite site, int attempt, long pauseNanos, Failure failure) {
                heard.add(attempt + " " + Duration.ofNanos(pauseNanos).toMillis() + " "
                        + failure.throwable().getMessage());
            }
        });

        fixed(100).set(MULTIPLIER, 2.0).will(down(), ok(new Reply(503)), down()).call();

        assertThat(heard).containsExactly("2 100 down", "3 200 The result has status 503");
    }

    private Scripted fixed(long millis) {
        return method(RETRY).millis(BASE_DELAY, millis).set(MULTIPLIER, 1.0).set(JITTER, 0.0);
    }

    private Scripted only(Class<?> type) {
        return method(RETRY).set(RETRY_ONLY, List.of(type));
    }

    private static List<Long> pauses(Scripted method) {
        List<Attempt> attempts = method.attempts();
        return IntStream.range(1, attempts.size())
                .mapToObj(i -> attempts.get(i)
                        .began()
                        .minus(attempts.get(i - 1).began())
                        .toMillis())
                .toList();
    }
}
