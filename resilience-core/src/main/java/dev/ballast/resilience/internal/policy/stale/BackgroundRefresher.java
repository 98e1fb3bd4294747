package dev.ballast.resilience.internal.policy.stale;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.StageCompletion;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The background refreshes of one method: at most 16 at once, each with the method's total limit, or else
 * the time that a call may need and at least 30 s.
 */
final class BackgroundRefresher {

    private static final int MAX_RUNNING = 16;
    private static final long LEAST_LIMIT = 30 * Nanos.SECOND;

    private static final Failure OUTDATED =
            Failure.abandoned(new CancellationException("The arguments or the caller changed"));

    private final MethodContext method;
    private final OwnerCheckStage owners;
    private final Stage next;
    private final LoadDuration duration;
    private final Semaphore slots;

    BackgroundRefresher(MethodContext method, OwnerCheckStage owners, LoadDuration duration, Stage next) {
        this.owners = owners;
        this.method = method;
        this.next = next;
        this.duration = duration;
        slots = method.memory.keep(StaleStage.class, Semaphore.class, () -> new Semaphore(MAX_RUNNING));
    }

    /** {@code caller} is null for a blocking method. */
    void start(StaleLookup lookup, Scope scope, @Nullable AsyncContext caller) {
        if (!slots.tryAcquire()) {
            lookup.called(method.reject(MethodContext.POOL_FULL, 0), List.of());
            return;
        }
        long total = method.terms.totalLimit();
        long limit = total == Nanos.FOREVER ? Math.max(LEAST_LIMIT, duration.atMost(Nanos.FOREVER)) : total;
        Object input = MethodContext.input(scope);
        Deadline deadline = new Deadline(method.clock, method.clock.nanoTime() + limit, false);
        CallScope call = new CallScope(callerOnly(scope), deadline, method.site, method.target.forRefresh(input));
        CancellationScope work = CancellationScope.withDeadline(call, deadline, method.platform.cancellations());
        Registration timer = method.platform.scheduler().schedule(limit, work::cancel);
        Consumer<@Nullable Object> finish = outcome -> {
            timer.close();
            work.finish();
            call.end();
            owners.unwatch(call);
            slots.release();
            method.refreshed(outcome);
            lookup.called(asksTheSame(lookup, input) ? outcome : OUTDATED, call.degradations());
            DiscardedResults.outcome(outcome);
        };
        // The caller has its answer by now, so what a refresh throws ends the refresh and not that call.
        StageCompletion done = new StageCompletion(finish, AsyncContext::log);
        AsyncContext async = (caller == null ? AsyncContext.capture(work, method.platform) : caller.in(work))
                .withBackstop(done::fail);
        owners.watch(call, lookup);
        Runnable body = () -> {
            if (!owners.confirm(lookup)) {
                done.accept(OUTDATED);
            } else if (caller == null) {
                done.accept(run(work));
            } else {
                next.launch(async, method.clock.nanoTime(), done);
            }
        };
        if (!async.tryRunOn(method.dependency.isolated(), body)) {
            done.accept(method.reject(MethodContext.POOL_FULL, 0));
        }
    }

    /** A refresh takes only the caller from its request, so that the calls inside it store values for that caller. */
    private @Nullable RequestScope callerOnly(Scope scope) {
        return scope.request() == null
                ? null
                : RequestScope.endedFor(method.services.identity().caller());
    }

    /** The caller has its answer and may have reused an argument, in which case the refresh answered another question. */
    private boolean asksTheSame(StaleLookup lookup, Object input) {
        try {
            return lookup.isFor(method.target.staleKey(input));
        } catch (RuntimeException changing) {
            return false;
        }
    }

    private @Nullable Object run(CancellationScope work) {
        if (method.settings.get(TimeLimitPolicy.INTERRUPT)) {
            work.attachThread();
        }
        try {
            return next.run(work, method.clock.nanoTime());
        } finally {
            work.detachThread();
        }
    }
}
