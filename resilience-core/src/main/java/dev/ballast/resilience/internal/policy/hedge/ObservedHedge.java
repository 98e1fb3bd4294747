package dev.ballast.resilience.internal.policy.hedge;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.effects.CallEffects;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.observe.ObservedAttempt;
import dev.ballast.resilience.internal.pipeline.observe.ObservingStage;
import dev.ballast.resilience.internal.policy.retry.RetryBudget;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.scope.CallScope;

/** Counts the first hedge that an attempt would have had. Whether a second would follow depends on how that one went. */
final class ObservedHedge implements ObservingStage.Observer {

    static final String ACTION = "hedge";

    private final MethodContext method;
    private final SharedState.Holder<RetryBudget> budget;
    private final HedgeDelay delay;
    private final boolean paysFirstAttempts;
    private final boolean mayRepeatWrites;

    ObservedHedge(MethodContext method) {
        this.method = method;
        budget = RetryPolicy.BUDGETS.observed().holder(method);
        delay = new HedgeDelay(method);
        paysFirstAttempts = !method.observes(RetryPolicy.RETRY);
        mayRepeatWrites = method.settings.get(RetryPolicy.IDEMPOTENCY) == Idempotency.NATURAL;
    }

    @Override
    public void join(ObservedAttempt attempt, long now) {
        RetryBudget payer = budget.get();
        if (paysFirstAttempts) {
            payer.firstAttempt(now);
        }
        attempt.whenOver(failure -> {
            if (failure == null) {
                delay.answered(now);
            } else if (paysFirstAttempts && failure.notStarted()) {
                payer.notAttempted(now);
            }
        });
        CallScope call = MethodContext.call(attempt.scope);
        if (delay.nanos() < attempt.timeLeft(now)
                && method.target.mayOverlap(call.input())
                && !method.services.transactions().active()) {
            RetryBudget.Account account = payer.account(payer.openingBalance(now), 1);
            attempt.after(delay.nanos(), () -> {
                if (isSafe(attempt, call) && account.trySpend(method.clock.nanoTime())) {
                    attempt.count(ACTION);
                    attempt.repeatAfter(0);
                }
            });
        }
    }

    private boolean isSafe(ObservedAttempt attempt, CallScope call) {
        CallEffects effects = CallEffects.of(call);
        boolean written = attempt.writes().leftUncommittedWrites()
                || (effects != null && (effects.any() || effects.anyUnrepeatable()));
        return (mayRepeatWrites || !written) && !attempt.scope.cancelled() && method.target.repeatable(call.input());
    }
}
