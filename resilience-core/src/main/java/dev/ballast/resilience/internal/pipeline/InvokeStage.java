package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the method, and judges what comes out. */
final class InvokeStage extends Stage {

    private final CallTarget<Object> target;
    private final AttemptJudge judge;
    private final FutureStopper stopper;

    InvokeStage(MethodContext method) {
        super(method);
        target = method.target;
        judge = new AttemptJudge(method);
        stopper = new FutureStopper(method);
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        method.counters.attempted();
        method.health.began(now);
        Object result;
        try {
            result = target.invoke(MethodContext.input(scope));
        } catch (Throwable thrown) {
            return judge.thrownHere(thrown, scope, now);
        }
        return judge.returned(result, scope, now);
    }

    @Override
    protected void start(AsyncContext async, long began, Consumer<@Nullable Object> done) {
        method.counters.attempted();
        method.health.began(began);
        Scope scope = async.scope();
        Object returned;
        Scope before = Scope.swap(scope);
        try {
            if (scope.cancelled()) {
                throw new CancellationException();
            }
            returned = target.invoke(MethodContext.input(scope));
        } catch (Throwable thrown) {
            done.accept(judge.thrownHere(thrown, scope, began));
            return;
        } finally {
            Scope.swap(before);
        }
        CompletionStage<?> source = CompletionStages.stage(returned);
        Registration hook = stopper.watch(source, scope);
        source.whenComplete((result, error) -> {
            hook.close();
            async.runHere(() -> done.accept(
                    error == null
                            ? judge.returned(result, scope, began)
                            : judge.thrown(CauseChain.unwrap(error), scope, began)));
        });
    }
}
