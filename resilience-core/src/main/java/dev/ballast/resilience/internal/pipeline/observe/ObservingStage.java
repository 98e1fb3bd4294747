package dev.ballast.resilience.internal.pipeline.observe;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.Layer;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.gate.UnfinishedResult;
import dev.ballast.resilience.internal.scope.ObservedScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the stage of an observed policy. It lets the policy join the {@link ObservedAttempt}, and passes the call
 * and its outcome on as they are. The outermost such stage of an attempt opens that, and tells it of the real outcome.
 */
public final class ObservingStage extends Stage.Around {

    private static final Failure THREW = Failure.abandoned(new CancellationException("The attempt did not return"));

    /** One observed policy of one method. */
    @FunctionalInterface
    public interface Observer {

        /** Called on the real attempt's way in. It must not wait. */
        void join(ObservedAttempt attempt, long now);
    }

    private final Observer observer;

    private ObservingStage(MethodContext method, Observer observer, Stage next) {
        super(method, next);
        this.observer = observer;
    }

    public static Layer layer(Function<MethodContext, Observer> factory) {
        return (method, next) -> new ObservingStage(method, factory.apply(method), next);
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        ObservedAttempt opened = join(scope, now);
        if (opened == null) {
            return next.run(scope, now);
        }
        Object outcome = THREW;
        Scope before = Scope.swap(opened.scope);
        try {
            outcome = next.run(opened.scope, now);
            return outcome;
        } finally {
            Scope.swap(before);
            returned(opened, outcome);
        }
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        ObservedAttempt opened = join(async.scope(), now);
        if (opened == null) {
            next.launch(async, now, done);
            return;
        }
        next.launch(async.in(opened.scope), now, outcome -> {
            returned(opened, outcome);
            done.accept(outcome);
        });
    }

    /** Returns the attempt if this stage has had to open it. */
    private @Nullable ObservedAttempt join(Scope scope, long now) {
        ObservedAttempt known =
                scope instanceof ObservedScope observed && observed.note() instanceof ObservedAttempt open
                        ? open
                        : null;
        ObservedAttempt attempt = known == null ? new ObservedAttempt(method, scope, now) : known;
        if (!attempt.isOver()) {
            attempt.guarded(() -> observer.join(attempt, now));
        }
        return known == null ? attempt : null;
    }

    private static void returned(ObservedAttempt attempt, @Nullable Object outcome) {
        if (outcome instanceof UnfinishedResult unfinished) {
            unfinished.whenEnded(attempt::reallyEnded);
        } else {
            attempt.reallyEnded(Failure.in(outcome));
        }
    }
}
