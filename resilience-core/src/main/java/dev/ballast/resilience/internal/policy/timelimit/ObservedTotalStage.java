package dev.ballast.resilience.internal.policy.timelimit;

import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.ObservedScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the observed policies of a call when its total limit would pass. The call itself gets no deadline. */
final class ObservedTotalStage extends Stage.Around {

    private final long total;

    private ObservedTotalStage(MethodContext method, long total, Stage next) {
        super(method, next);
        this.total = total;
    }

    static Stage wrap(MethodContext method, Stage next) {
        long total = method.settings.nanos(TimeLimitPolicy.TOTAL_LIMIT);
        return total == Nanos.FOREVER ? next : new ObservedTotalStage(method, total, next);
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        Scope noted = noted(scope, now);
        Scope before = Scope.swap(noted);
        try {
            return next.run(noted, now);
        } finally {
            Scope.swap(before);
        }
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        next.launch(async.in(noted(async.scope(), now)), now, done);
    }

    private Scope noted(Scope scope, long now) {
        return new ObservedScope(scope, Deadline.within(null, method.clock, now, total));
    }
}
