package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps work from starting when its deadline has passed, or when the server is shedding optional work. */
public final class EntryStage extends Stage.Around {

    public static final String SHED = "shed";

    public EntryStage(MethodContext method, Stage next) {
        super(method, next);
    }

    /** Whether this very call was skipped to spare the server. */
    public static boolean skipped(Failure failure) {
        return failure.notStarted() && SHED.equals(failure.cause());
    }

    @Override
    public boolean needsScopeOnlyToFail() {
        return next.needsScopeOnlyToFail();
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        Failure refused = check(scope, now);
        if (refused == null) {
            return next.run(scope, now);
        }
        Scope.swap(scope);
        return refused;
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        Failure refused = check(async.scope(), now);
        if (refused == null) {
            next.launch(async, now, done);
        } else {
            done.accept(refused);
        }
    }

    private @Nullable Failure check(Scope scope, long now) {
        if (scope.timeLeft(now) <= 0 || scope.cancelled()) {
            return method.tooLate(scope, now);
        }
        RequestScope request = method.optionality.optional() ? scope.request() : null;
        return request != null
                        && request.skipsOptional()
                        && MethodContext.call(scope).maySkip()
                ? method.reject(SHED, 0)
                : null;
    }
}
