package dev.ballast.resilience.internal.policy.drill;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.AttemptJudge;
import dev.ballast.resilience.internal.pipeline.DrillReach;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.SettingGroup;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Inflicts the drill that runs on a dependency. Every pipeline has this stage, just outside its method. */
public final class DrillStage extends Stage.Around {

    public static final String REASON = "drill";

    /** A marked drill must not take the server's threads from the other requests, however many marked ones are sent. */
    public static final int MAX_THREADS_OF_MARKED = 32;

    private static final SharedState<Semaphore> THREADS_OF_MARKED = new SharedState<>(
            new SettingGroup("drill", ""), any -> new Semaphore(MAX_THREADS_OF_MARKED), (same, any) -> same);

    private final AttemptJudge judge;

    public DrillStage(MethodContext method, Stage next) {
        super(method, next);
        judge = new AttemptJudge(method);
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        Drill drill = striking(scope, now);
        Failure failure = drill == null ? null : inflict(drill, scope, now);
        return failure == null ? next.run(scope, now) : failure;
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        Drill drill = striking(async.scope(), now);
        if (drill == null) {
            next.launch(async, now, done);
        } else if (drill.fault() == Drill.Fault.OFF) {
            done.accept(method.reject(REASON, 0));
        } else if (drill.fault() == Drill.Fault.ERROR) {
            method.counters.attempted();
            done.accept(judge.thrown(drill.newError(), async.scope(), now));
        } else {
            CompletableFuture<Boolean> ended = new CompletableFuture<>();
            Registration release = drill.whenEnded(method.dependency, () -> ended.complete(true));
            async.await(ended, drill.delayNanos(), () -> {
                release.close();
                next.launch(async, now, done);
            });
        }
    }

    /** The drill that strikes this attempt, if any. */
    private @Nullable Drill striking(Scope scope, long now) {
        Drill drill = Drill.on(method.dependency);
        if (drill == null || !drill.running(now) || method.platform.random().nextDouble() >= drill.share()) {
            return null;
        }
        CallScope call = MethodContext.call(scope);
        call.markDrilled();
        if (drill.fault() == Drill.Fault.LATENCY) {
            method.health.began(now);
            DrillReach.spread(method, call, now);
        }
        return drill;
    }

    /** Returns null if the attempt goes on, after its latency. */
    private @Nullable Failure inflict(Drill drill, Scope scope, long now) {
        Semaphore threads = drill.fault() == Drill.Fault.LATENCY && method.dependency.isShadow()
                ? THREADS_OF_MARKED.of(method.dependency)
                : null;
        if (drill.fault() == Drill.Fault.OFF || (threads != null && !threads.tryAcquire())) {
            return method.reject(REASON, 0);
        }
        try {
            if (drill.fault() == Drill.Fault.ERROR) {
                throw drill.newError();
            }
            delay(drill, scope);
            return null;
        } catch (Throwable thrown) {
            method.counters.attempted();
            return judge.thrownHere(thrown, scope, now);
        } finally {
            if (threads != null) {
                threads.release();
            }
        }
    }

    /** Waits out the latency, for as long as the drill lasts. */
    private void delay(Drill drill, Scope scope) throws InterruptedException {
        CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
        Registration hook = scope.onCancelInPlace(() -> cancelled.complete(true));
        Registration release = drill.whenEnded(method.dependency, () -> cancelled.complete(false));
        try (hook;
                release) {
            if (method.platform.sleeper().await(cancelled, drill.delayNanos()) && cancelled.join()) {
                throw new CancellationException();
            }
        }
    }
}
