package dev.ballast.resilience.internal.policy.hedge;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.gate.Nests;
import dev.ballast.resilience.internal.policy.retry.RetryBudget;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts another attempt beside a slow one, and takes the first answer. */
final class HedgeStage extends Stage.Around implements Stage.SlowToRefuse {

    private final SharedState.Holder<RetryBudget> budget;
    private final int maxHedges;
    private final boolean paysFirstAttempts;
    private final boolean interrupt;
    private final HedgeDelay delay;

    HedgeStage(MethodContext method, Stage next) {
        super(method, next);
        budget = RetryPolicy.BUDGET.holder(method);
        maxHedges = method.settings.get(HedgePolicy.MAX_HEDGES);
        interrupt = method.settings.get(TimeLimitPolicy.INTERRUPT);
        paysFirstAttempts = !method.uses(RetryPolicy.RETRY);
        delay = new HedgeDelay(method);
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        // A transaction belongs to this thread, and the legs would run outside it.
        if (!begin(scope, now) || method.services.transactions().active()) {
            return ended(next.run(scope, now), now);
        }
        AsyncContext async = AsyncContext.capture(scope, method.platform);
        HedgeRace race = new HedgeRace(
                method,
                async,
                budget.get(),
                maxHedges,
                delay.nanos(),
                (leg, at, done) -> async.in(leg)
                        .withBackstop(thrown -> done.accept(Failure.abandoned(thrown)))
                        .tryRunOn(method.dependency.isolated(), () -> done.accept(runLeg(leg, at))));
        if (!race.start(now)) {
            return ended(next.run(scope, now), now);
        }
        try {
            method.platform.sleeper().await(race.outcome(), Nanos.FOREVER);
            return ended(race.outcome().join(), now);
        } catch (InterruptedException e) {
            race.abandon();
            return method.interrupted(scope);
        }
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        if (!begin(async.scope(), now)) {
            next.launch(async, now, outcome -> done.accept(ended(outcome, now)));
            return;
        }
        HedgeRace race = new HedgeRace(method, async, budget.get(), maxHedges, delay.nanos(), (leg, at, ended) -> {
            next.launch(async.in(leg), at, ended);
            return true;
        });
        race.start(now);
        race.outcome().thenAccept(outcome -> async.runHere(() -> done.accept(ended(outcome, now))));
    }

    /** Returns whether this call can be hedged at all. */
    private boolean begin(Scope scope, long now) {
        if (paysFirstAttempts) {
            budget.get().firstAttempt(now);
        }
        Object input = MethodContext.input(scope);
        if (delay.nanos() >= scope.timeLeft(now)
                || !method.target.repeatable(input)
                || !method.target.mayOverlap(input)) {
            return false;
        }
        Nests.expectSeveralAttempts(MethodContext.call(scope));
        return true;
    }

    private @Nullable Object runLeg(CancellationScope leg, long now) {
        if (interrupt) {
            leg.attachThread();
        }
        try {
            return next.run(leg, now);
        } finally {
            leg.detachThread();
        }
    }

    private @Nullable Object ended(@Nullable Object outcome, long began) {
        if (paysFirstAttempts && outcome instanceof Failure failure && failure.notStarted()) {
            budget.get().notAttempted(began);
        }
        if (!(outcome instanceof Failure)) {
            delay.answered(began);
        }
        return outcome;
    }
}
