package dev.ballast.resilience.internal.policy.retry;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.observe.ObservedAttempt;
import dev.ballast.resilience.internal.pipeline.observe.ObservingStage;
import dev.ballast.resilience.internal.scope.Scope;
import org.jspecify.annotations.Nullable;

/** Counts the first retry that a call would have had. Whether a second would follow depends on how that one went. */
final class ObservedRetry implements ObservingStage.Observer {

    static final String ACTION = "retry";

    private final MethodContext method;
    private final RetryRules rules;
    private final SharedState.Holder<RetryBudget> budget;

    ObservedRetry(MethodContext method) {
        this.method = method;
        rules = new RetryRules(method);
        budget = RetryPolicy.BUDGETS.observed().holder(method);
    }

    @Override
    public void join(ObservedAttempt attempt, long now) {
        Call call = new Call(attempt, now);
        attempt.whenReallyOver(call::reallyEnded);
        attempt.whenOver(call::ended);
    }

    private final class Call {

        private final ObservedAttempt attempt;
        private final long began;
        private final RetryBudget payer = budget.get();
        private final double openingBalance;
        private volatile @Nullable Failure real;
        private volatile @Nullable RetrySequence afterReal;

        Call(ObservedAttempt attempt, long began) {
            this.attempt = attempt;
            this.began = began;
            payer.firstAttempt(began);
            openingBalance = payer.openingBalance(began);
        }

        /** Only the caller's thread shows its transaction, and after a wait the attempt ends on another. */
        void reallyEnded(@Nullable Failure failure) {
            if (failure != null && !attempt.isOver()) {
                afterReal = ifAllowed(failure);
                real = failure;
            }
        }

        @SuppressWarnings("ReferenceEquality") // An equal failure may be a timeout's.
        void ended(@Nullable Failure failure) {
            if (failure == null) {
                return;
            }
            if (failure.notStarted()) {
                payer.notAttempted(began);
                return;
            }
            RetrySequence retries = failure == real ? afterReal : ifAllowed(failure);
            long now = method.clock.nanoTime();
            if (retries != null && retries.payForPause(failure, attempt.timeLeft(now), now) != RetrySequence.STOP) {
                attempt.count(ACTION);
                attempt.repeatAfter(retries.pause());
            }
        }

        private @Nullable RetrySequence ifAllowed(Failure failure) {
            if (failure.late() || isRetriedBelow(failure)) {
                return null;
            }
            Scope scope = attempt.scope;
            RetrySequence retries = new RetrySequence(
                    rules,
                    payer.account(openingBalance, rules.maxAttempts - 1),
                    method.services.shutdown().watch(scope, false),
                    scope,
                    failure,
                    began);
            // As with a real retry, what a call that may repeat anything has left in a transaction is of no concern.
            Scope writes = rules.idempotency == Idempotency.NATURAL ? scope : attempt.writes();
            boolean repeatable = rules.repeatable(failure, MethodContext.input(scope));
            if (!retries.wouldBeAllowed(writes, repeatable, method.clock.nanoTime())) {
                return null;
            }
            attempt.enclosing().forEach(outer -> outer.notes().put(RetryPolicy.RETRY, failure.subject()));
            return retries;
        }

        /** Only the innermost of nested retries takes a failure on. */
        private boolean isRetriedBelow(Failure failure) {
            Object below = attempt.notes().get(RetryPolicy.RETRY);
            return below == failure.subject()
                    || CauseChain.chain(failure.error()).stream().anyMatch(cause -> cause == below);
        }
    }
}
