package dev.ballast.resilience.internal.policy.timing;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.ledger.latency.AttemptTimes;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.gate.UnfinishedResult;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Times each attempt. It stands inside the gates, so that no wait for a permit counts, and outside the time limit, so that
 * an attempt which is given up counts once, at its limit.
 */
public final class TimingStage extends Stage.Around {

    private final AttemptTimes times;

    private TimingStage(MethodContext method, AttemptTimes times, Stage next) {
        super(method, next);
        this.times = times;
    }

    /** Where attempts are not timed, there is no stage. */
    public static Stage wrap(MethodContext method, Stage next) {
        AttemptTimes times = method.counters.times();
        return times == null ? next : new TimingStage(method, times, next);
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        long busy = times.busy();
        Object outcome = next.run(scope, now);
        ended(outcome, scope, now, busy);
        return outcome;
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        long busy = times.busy();
        next.launch(async, now, outcome -> {
            ended(outcome, async.scope(), now, busy);
            done.accept(outcome);
        });
    }

    private void ended(@Nullable Object outcome, Scope scope, long began, long busy) {
        if (outcome instanceof UnfinishedResult unfinished) {
            // A time limit covers the rest of the body too, so a suggested one must allow for it.
            unfinished.whenEnded(failure -> record(failure, scope, began, busy));
        } else {
            record(Failure.in(outcome), scope, began, busy);
        }
    }

    private void record(@Nullable Failure failure, Scope scope, long began, long busy) {
        if (failure == null || !failure.notStarted()) {
            times.record(
                    failure,
                    began,
                    busy,
                    method.clock.nanoTime(),
                    MethodContext.call(scope).drilled());
        }
    }
}
