package dev.ballast.resilience.internal.policy.hedge;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.ledger.observation.RecentLatencies;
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

    private static final int SAMPLES_PER_ESTIMATE = 32;
    private static final double PERCENTILE = 0.95;

    private final SharedState.Holder<RetryBudget> budget;
    private final int maxHedges;
    private final boolean paysFirstAttempts;
    private final boolean interrupt;
    private final @Nullable RecentLatencies observed;
    private volatile long delay;

    HedgeStage(MethodContext method, Stage next) {
        super(method, next);
        budget = RetryPolicy.BUDGET.holder(method);
        maxHedges = method.settings.get(HedgePolicy.MAX_HEDGES);
        interrupt = method.settings.get(TimeLimitPolicy.INTERRUPT);
        paysFirstAttempts = !method.uses(RetryPolicy.RETRY);
        delay = method.settings.nanos(HedgePolicy.HEDGE_AFTER);
        observed = delay == Nanos.FOREVER
                ? method.memory.keep(HedgeStage.class, RecentLatencies.class, RecentLatencies::new)
                : null;
        if (observed != null && observed.count() >= SAMPLES_PER_ESTIMATE) {
            delay = observed.percentile(PERCENTILE) + 1;
        }
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        // A transaction belongs to this thread, and the legs would run outside it.
        if (!begin(scope, now) || method.services.transactions().active()) {
            return observe(next.run(scope, now), now);
        }
        AsyncContext async = AsyncContext.capture(scope, method.platform);
        HedgeRace race = new HedgeRace(
                method,
                async,
                budget.get(),
                maxHedges,
                delay,
                (leg, at, done) -> async.in(leg)
                        .withBackstop(thrown -> done.accept(Failure.abandoned(thrown)))
                        .tryRunOn(method.dependency.isolated(), () -> done.accept(runLeg(leg, at))));
        if (!race.start(now)) {
            return observe(next.run(scope, now), now);
        }
        try {
            method.platform.sleeper().await(race.outcome(), Nanos.FOREVER);
            return observe(race.outcome().join(), now);
        } catch (InterruptedException e) {
            race.abandon();
            return method.interrupted(scope);
        }
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        if (!begin(async.scope(), now)) {
            next.launch(async, now, outcome -> done.accept(observe(outcome, now)));
            return;
        }
        HedgeRace race = new HedgeRace(method, async, budget.get(), maxHedges, delay, (leg, at, ended) -> {
            next.launch(async.in(leg), at, ended);
            return true;
        });
        race.start(now);
        race.outcome().thenAccept(outcome -> async.runHere(() -> done.accept(observe(outcome, now))));
    }

    /** Returns whether this call can be hedged at all. */
    private boolean begin(Scope scope, long now) {
        if (paysFirstAttempts) {
            budget.get().firstAttempt(now);
        }
        Object input = MethodContext.input(scope);
        if (delay >= scope.timeLeft(now) || !method.target.repeatable(input) || !method.target.mayOverlap(input)) {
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

    /** Records the time to the first answer. Hedging shortens only times above the delay, so it does not move the delay. */
    private @Nullable Object observe(@Nullable Object outcome, long began) {
        if (paysFirstAttempts && outcome instanceof Failure failure && failure.notStarted()) {
            budget.get().notAttempted(began);
        }
        if (observed != null
                && !(outcome instanceof Failure)
                && observed.record(method.clock.nanoTime() - began) % SAMPLES_PER_ESTIMATE == 0) {
            delay = observed.percentile(PERCENTILE) + 1;
        }
        return outcome;
    }
}
