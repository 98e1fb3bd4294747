package dev.ballast.resilience.internal.policy.retry;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.Shutdown;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.scope.AttemptScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out the pauses that {@link RetrySequence} decides on. */
final class RetryStage extends Stage.Around {

    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    private final RetryRules rules;
    private final SharedState.Holder<RetryBudget> budget;
    private final Shutdown shutdown;

    RetryStage(MethodContext method, Stage next) {
        super(method, next);
        budget = RetryPolicy.BUDGET.holder(method);
        shutdown = method.services.shutdown();
        rules = new RetryRules(method);
    }

    @Override
    public boolean needsScopeOnlyToFail() {
        return true;
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        RetryBudget payer = budget.get();
        payer.firstAttempt(now);
        double balance = payer.openingBalance(now);
        Scope attempt = newAttempt(scope);
        Object outcome = runAttempt(attempt, now);
        if (!(outcome instanceof Failure first)) {
            return outcome;
        }
        Scope.swap(scope);
        if (!concernsRetry(first, payer, now)) {
            return first;
        }
        Start start = new Start(now, payer, balance, shutdown.onClosingThread());
        return retry(retries(start, scope, first), scope, attempt, first);
    }

    /** Attempts that may be repeated whatever they write need not be told apart. */
    private Scope newAttempt(Scope scope) {
        return method.site.idempotency() == Idempotency.NATURAL ? scope : new AttemptScope(scope);
    }

    private @Nullable Object runAttempt(Scope attempt, long now) {
        @Nullable Object[] slot = Scope.slot();
        Object before = slot[0];
        slot[0] = attempt;
        try {
            return next.run(attempt, now);
        } finally {
            slot[0] = before;
        }
    }

    private @Nullable Object retry(RetrySequence retries, Scope scope, Scope firstAttempt, Failure first) {
        Scope attempt = firstAttempt;
        Object outcome = first;
        while (outcome instanceof Failure failure && !failure.late()) {
            long pause = decide(retries, failure, attempt);
            if (pause == RetrySequence.STOP || !resume(retries, sleep(retries, pause))) {
                return giveUp(retries);
            }
            attempt = newAttempt(scope);
            outcome = runAttempt(attempt, method.clock.nanoTime());
        }
        return outcome;
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        RetryBudget payer = budget.get();
        payer.firstAttempt(now);
        double balance = payer.openingBalance(now);
        boolean closing = shutdown.onClosingThread();
        Scope attempt = newAttempt(async.scope());
        next.launch(async.in(attempt), now, outcome -> {
            if (outcome instanceof Failure first && concernsRetry(first, payer, now)) {
                Start start = new Start(now, payer, balance, closing);
                retryLater(retries(start, async.scope(), first), attempt, first, async, done);
            } else {
                done.accept(outcome);
            }
        });
    }

    private void retryLater(
            RetrySequence retries,
            Scope attempt,
            @Nullable Object outcome,
            AsyncContext async,
            Consumer<@Nullable Object> done) {
        if (!(outcome instanceof Failure failure) || failure.late()) {
            done.accept(outcome);
            return;
        }
        long pause = decide(retries, failure, attempt);
        if (pause == RetrySequence.STOP) {
            done.accept(giveUp(retries));
            return;
        }
        CompletableFuture<Void> over = retries.beginPause();
        async.await(over, pause, () -> {
            over.complete(null);
            if (resume(retries, false)) {
                Scope another = newAttempt(async.scope());
                next.launch(
                        async.in(another),
                        method.clock.nanoTime(),
                        again -> retryLater(retries, another, again, async, done));
            } else {
                done.accept(giveUp(retries));
            }
        });
    }

    /** False for a late success, and for a call that a gate refused. That one is taken out of the budget's count. */
    private static boolean concernsRetry(Failure first, RetryBudget payer, long began) {
        if (first.notStarted()) {
            payer.notAttempted(began);
        }
        return !first.notStarted() && !first.late();
    }

    private RetrySequence retries(Start start, Scope scope, Failure first) {
        RetryBudget.Account account = start.payer.account(start.openingBalance, rules.maxAttempts - 1);
        return new RetrySequence(
                rules, account, shutdown.watch(scope, start.onClosingThread), scope, first, start.time);
    }

    private long decide(RetrySequence retries, Failure failure, Scope attempt) {
        boolean repeatable = rules.repeatable(failure, MethodContext.input(attempt));
        long pause = retries.afterFailure(failure, attempt, repeatable, method.clock.nanoTime());
        return pause > 0 && method.services.skipsPauses().getAsBoolean() ? 0 : pause;
    }

    /** Returns whether the pause was interrupted. */
    private boolean sleep(RetrySequence retries, long pause) {
        CompletableFuture<Void> over = retries.beginPause();
        try {
            method.platform.sleeper().await(over, pause);
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        } finally {
            over.complete(null);
        }
    }

    private boolean resume(RetrySequence retries, boolean interrupted) {
        boolean goes = retries.afterPause(interrupted, method.clock.nanoTime());
        if (goes) {
            method.counters.retries().increment();
            method.services
                    .listeners()
                    .tell(listener -> listener.retrying(
                            method.site, retries.attempts() + 1, retries.pause(), retries.lastFailure()));
        }
        return goes;
    }

    private Failure giveUp(RetrySequence retries) {
        Failure failure = retries.giveUp(method.clock.nanoTime());
        StopReason reason = Objects.requireNonNull(failure.stopReason());
        method.counters.stops(reason).increment();
        method.services.listeners().tell(listener -> listener.stopped(method.site, retries.attempts(), reason));
        LOG.debug("{}: retrying stopped after {} attempts: {}", method.place, retries.attempts(), reason.tag());
        if (reason == StopReason.NOT_TRANSIENT && rules.undecided(failure)) {
            method.logOnce(
                    "is not known to be transient, so it is not retried. To retry it, add it to @Retryable(on = ...).",
                    failure.throwable());
        }
        if (reason == StopReason.RETRIED_BELOW && rules.leftToSdk(failure)) {
            method.report(
                    "sdk-retries-assumed",
                    "A failure was not retried, because it came from an SDK that retries by default and does not show"
                            + " whether it has. The SDK's retries keep to no budget.",
                    "Switch the SDK's retries off, and set retry.assume-sdk-retries=false for this dependency.");
        }
        return failure;
    }

    /** How things stood when a call began. It is made only once the call has failed. */
    private record Start(long time, RetryBudget payer, double openingBalance, boolean onClosingThread) {}
}
