package dev.ballast.resilience.internal.policy.stale;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out the plan of a {@link StaleLookup}: serves, joins or calls, and answers a failure with the last good value. */
final class StaleStage extends Stage.Around implements Stage.SlowToRefuse {

    /** What a waiter gets when it has to plan again. */
    private static final Object AGAIN = new Object();

    final StaleValues values;
    private final BackgroundRefresher refreshes;
    private final BooleanSupplier manyInstances;
    private final OwnerCheckStage owners;

    StaleStage(MethodContext method, StaleValues values, BooleanSupplier manyInstances, Stage next) {
        super(method, next);
        this.values = values;
        this.manyInstances = manyInstances;
        owners = Objects.requireNonNull(next.find(OwnerCheckStage.class));
        refreshes = new BackgroundRefresher(method, owners, values.duration, next);
        method.services.ledger().expect(method.declaration.reason(), Dimension.FRESHNESS);
    }

    @Override
    public @Nullable Object run(Scope scope, long began) {
        Object found = lookUp(scope);
        if (!(found instanceof StaleLookup lookup)) {
            return found == null ? next.run(scope, began) : found;
        }
        Object outcome = follow(lookup, scope, began);
        while (outcome == AGAIN) {
            outcome = follow(lookup, scope, method.clock.nanoTime());
        }
        if (outcome instanceof Failure failure
                && mayServe(failure, scope)
                && (lookup.inMemory(method.clock.nanoTime()) || lookup.inRemoteStore())) {
            return serve(lookup, failure, scope);
        }
        return outcome;
    }

    private @Nullable Object follow(StaleLookup lookup, Scope scope, long now) {
        StaleLookup.Plan plan = lookup.plan(now, scope);
        if (plan == StaleLookup.Plan.CALL) {
            owners.watch(MethodContext.call(scope), lookup);
            return called(lookup, next.run(scope, now), scope);
        }
        if (plan != StaleLookup.Plan.JOIN) {
            return hit(lookup, plan, scope, null);
        }
        try {
            method.platform.sleeper().await(lookup.sharedLoad().result(), timeLeft(lookup, scope, now));
            return joined(lookup, scope);
        } catch (InterruptedException e) {
            return method.interrupted(scope);
        }
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        Object found = lookUp(async.scope());
        if (found instanceof StaleLookup lookup) {
            followLater(lookup, async, now, outcome -> recoverLater(lookup, outcome, async, done));
        } else if (found == null) {
            next.launch(async, now, done);
        } else {
            done.accept(found);
        }
    }

    private void followLater(StaleLookup lookup, AsyncContext async, long now, Consumer<@Nullable Object> done) {
        Scope scope = async.scope();
        switch (lookup.plan(now, scope)) {
            case CALL -> {
                owners.watch(MethodContext.call(scope), lookup);
                next.launch(async, now, outcome -> {
                    lookup.doubtIfKeyChanged();
                    done.accept(called(lookup, outcome, scope));
                });
            }
            case SERVE -> done.accept(lookup.value());
            case SERVE_AND_REFRESH -> done.accept(hit(lookup, StaleLookup.Plan.SERVE_AND_REFRESH, scope, async));
            case JOIN ->
                async.await(lookup.sharedLoad().result(), timeLeft(lookup, scope, now), () -> {
                    Object outcome = joined(lookup, scope);
                    if (outcome == AGAIN) {
                        followLater(lookup, async, method.clock.nanoTime(), done);
                    } else {
                        done.accept(outcome);
                    }
                });
        }
    }

    private void recoverLater(
            StaleLookup lookup, @Nullable Object outcome, AsyncContext async, Consumer<@Nullable Object> done) {
        if (!(outcome instanceof Failure failure) || !mayServe(failure, async.scope())) {
            done.accept(outcome);
        } else if (lookup.inMemory(method.clock.nanoTime())) {
            done.accept(serve(lookup, failure, async.scope()));
        } else if (lookup.hasRemoteStore()) {
            async.runLater(() -> done.accept(lookup.inRemoteStore() ? serve(lookup, failure, async.scope()) : failure));
        } else {
            done.accept(failure);
        }
    }

    /** A lookup, null if this caller has no stale values, or the failure of a key expression. */
    private @Nullable Object lookUp(Scope scope) {
        Object input = MethodContext.input(scope);
        Object instance = null;
        if (manyInstances.getAsBoolean()) {
            values.findings.perInstance();
            instance = method.target.receiver(input);
            if (instance == null) {
                return null;
            }
        }
        try {
            StaleLookup lookup = values.lookUp(method.target.staleKey(input), instance, scope.request() != null);
            if (lookup != null && method.dependency.isShadow()) {
                lookup.onlyRead();
            }
            return lookup;
        } catch (RuntimeException badKey) {
            return Failure.thrown(badKey, Verdict.of(FailureKind.CALLER));
        }
    }

    private @Nullable Object hit(StaleLookup lookup, StaleLookup.Plan plan, Scope scope, @Nullable AsyncContext async) {
        Object value = lookup.value();
        if (plan == StaleLookup.Plan.SERVE_AND_REFRESH) {
            refreshes.start(lookup, scope, async);
        }
        return value;
    }

    private @Nullable Object called(StaleLookup lookup, @Nullable Object outcome, Scope scope) {
        owners.unwatch(MethodContext.call(scope));
        try {
            lookup.called(outcome, MethodContext.call(scope).degradations());
        } catch (RuntimeException e) {
            method.logOnce("kept an answer from being stored as a stale value.", e);
        }
        return outcome;
    }

    private long timeLeft(StaleLookup lookup, Scope scope, long now) {
        return Math.min(scope.timeLeft(now), lookup.sharedLoad().joinableFor(now));
    }

    private @Nullable Object joined(StaleLookup lookup, Scope scope) {
        SharedLoad.Result result = lookup.sharedLoad().result().getNow(null);
        long now = method.clock.nanoTime();
        if (result == null) {
            return scope.timeLeft(now) <= 0 || scope.cancelled() ? method.tooLate(scope, now) : AGAIN;
        }
        result.degradations().forEach(degradation -> method.services.degraded(scope, degradation, now));
        return lookup.share(result);
    }

    private boolean mayServe(Failure failure, Scope scope) {
        FailureKind kind = failure.kind();
        return (kind == FailureKind.TRANSIENT || kind == FailureKind.FAILED || kind == FailureKind.REJECTED)
                && method.mayReplace(failure, scope, method.clock.nanoTime());
    }

    private @Nullable Object serve(StaleLookup lookup, Failure failure, Scope scope) {
        DiscardedResults.outcome(failure);
        if (failure.verdict().has(Verdict.Trait.UNRECOGNISED)) {
            method.logOnce(
                    "was answered with a stale value. If it is an answer, add it to @Dependency(ignore = ...).",
                    failure.throwable());
        }
        method.degraded(scope, FailedCall.Cover.STALE_VALUE, Dimension.FRESHNESS, failure, method.clock.nanoTime());
        return lookup.value();
    }
}
