package dev.ballast.resilience.internal.pipeline.gate;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Admits an attempt through one gate and completes its permit: a policy that only admits or refuses needs no other stage. */
public final class GateStage extends Stage.Around {

    private static final Failure THREW = Failure.abandoned(new CancellationException("The attempt did not return"));

    private final Policy policy;
    private final SharedState.Holder<? extends Gate> gate;
    private final boolean anotherGateFollows;
    private final boolean keyed;

    public GateStage(Policy policy, SharedState<? extends Gate> state, MethodContext method, Stage next) {
        super(method, next);
        this.policy = policy;
        gate = state.holder(method);
        anotherGateFollows = next.find(GateStage.class) != null;
        keyed = method.target.hasKeyFor(policy);
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        CallScope call = MethodContext.call(scope);
        Object key = key(call);
        if (key instanceof Failure badKey) {
            return badKey;
        }
        List<Nest> around = Nests.around(call, method, policy, key);
        Object admission = admit(scope, key, around, now);
        long admittedAt = now;
        if (admission instanceof PermitWait wait) {
            admission = await(wait, scope);
            admittedAt = method.clock.nanoTime();
        }
        if (!(admission instanceof Permit permit)) {
            return admission;
        }
        Object outcome = THREW;
        try {
            Nests.admitted(call, scope, policy, key, permit);
            outcome = next.run(scope, admittedAt);
            return outcome;
        } finally {
            ended(permit, outcome, call, scope, around, admittedAt);
        }
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        CallScope call = MethodContext.call(async.scope());
        Object key = key(call);
        if (key instanceof Failure badKey) {
            done.accept(badKey);
            return;
        }
        List<Nest> around = Nests.around(call, method, policy, key);
        Object admission = admit(async.scope(), key, around, now);
        if (admission instanceof PermitWait wait) {
            await(wait, async, done, granted -> proceed(granted, key, around, async, method.clock.nanoTime(), done));
        } else {
            proceed(admission, key, around, async, now, done);
        }
    }

    private void proceed(
            Object admission,
            @Nullable Object key,
            List<Nest> around,
            AsyncContext async,
            long now,
            Consumer<@Nullable Object> done) {
        if (admission instanceof Permit permit) {
            CallScope call = MethodContext.call(async.scope());
            Nests.admitted(call, async.scope(), policy, key, permit);
            next.launch(async, now, outcome -> {
                ended(permit, outcome, call, async.scope(), around, now);
                done.accept(outcome);
            });
        } else {
            done.accept(admission);
        }
    }

    /** The call's key for this policy, or the failure to work it out. */
    private @Nullable Object key(CallScope call) {
        try {
            Object key = keyed ? method.target.key(policy, call.input()) : null;
            return key == null ? null : gate.get().hold(key);
        } catch (RuntimeException badKey) {
            return callersMistake(badKey);
        }
    }

    /** A permit, a wait or a failure. */
    @SuppressWarnings("ReferenceEquality") // The hot path.
    private Object admit(Scope scope, @Nullable Object key, List<Nest> around, long now) {
        Admission admission;
        try {
            admission = around == Nests.NONE
                    ? gate.get().admit(key, now, scope.timeLeft(now))
                    : gate.get().admitNested(around, key, now, scope.timeLeft(now));
        } catch (RuntimeException badKey) {
            return callersMistake(badKey);
        }
        return admission instanceof Rejection rejection
                ? method.reject(rejection.reason(), rejection.retryAfterNanos())
                : admission;
    }

    private static Failure callersMistake(RuntimeException badKey) {
        return Failure.thrown(badKey, Verdict.of(FailureKind.CALLER));
    }

    private void ended(
            Permit permit, @Nullable Object outcome, CallScope call, Scope scope, List<Nest> around, long admittedAt) {
        if (outcome instanceof UnfinishedResult unfinished) {
            unfinished.whenEnded(failure -> {
                Failure judged = failure == null
                        ? null
                        : method.excuseIfShortOfTime(failure, scope, admittedAt, method.clock.nanoTime());
                complete(permit, judged, call, scope, around, admittedAt);
            });
        } else {
            complete(permit, Failure.in(outcome), call, scope, around, admittedAt);
        }
    }

    @SuppressWarnings("ReferenceEquality") // The hot path.
    private void complete(
            Permit permit, @Nullable Failure failure, CallScope call, Scope scope, List<Nest> around, long admittedAt) {
        // Time spent waiting at a later gate must not make the dependency look slow.
        long began = anotherGateFollows ? call.afterWaits(admittedAt) : admittedAt;
        if (failure == null && around == Nests.NONE && call.nests() == null) {
            permit.complete(null, began);
        } else {
            completeWithNests(permit, failure, call, scope, around, began);
        }
    }

    private void completeWithNests(
            Permit permit, @Nullable Failure failure, CallScope call, Scope scope, List<Nest> around, long began) {
        if (!around.isEmpty()) {
            HealthEvidence evidence = permit.evidence(failure, began);
            around.forEach(outer -> outer.saw(evidence));
        }
        Nest nest = Nests.ended(call, scope, policy, failure != null && method.site.idempotency() != null);
        if (nest == null) {
            permit.complete(failure, began);
        } else {
            permit.complete(failure, began, nest);
        }
    }

    private void await(PermitWait wait, AsyncContext async, Consumer<@Nullable Object> done, Consumer<Object> then) {
        AtomicBoolean leftQueue = new AtomicBoolean();
        AsyncContext waiting = async.withBackstop(thrown -> {
            Failure failure = Failure.abandoned(thrown);
            done.accept(leftQueue.get() ? failure : afterWait(wait, async.scope(), failure));
        });
        waiting.await(wait.signal(), wait.nanos(), () -> {
            leftQueue.set(true);
            then.accept(afterWait(wait, async.scope(), null));
        });
    }

    private Object await(PermitWait wait, Scope scope) {
        try {
            method.platform.sleeper().await(wait.signal(), wait.nanos());
        } catch (InterruptedException e) {
            return afterWait(wait, scope, method.interrupted(scope));
        }
        return afterWait(wait, scope, null);
    }

    private Object afterWait(PermitWait wait, Scope scope, @Nullable Failure interrupted) {
        Admission admission = wait.finish();
        long now = method.clock.nanoTime();
        Failure stopped = interrupted == null ? stoppedMeanwhile(scope, now) : interrupted;
        MethodContext.call(scope).waitedUntil(now);
        if (stopped == null) {
            return admission instanceof Rejection rejection
                    ? method.reject(rejection.reason(), rejection.retryAfterNanos())
                    : admission;
        }
        if (admission instanceof Permit permit) {
            permit.complete(stopped, now);
        }
        return stopped;
    }

    private @Nullable Failure stoppedMeanwhile(Scope scope, long now) {
        if (scope.timeLeft(now) <= 0 || scope.cancelled()) {
            return method.tooLate(scope, now);
        }
        return method.dependency.blocked() ? method.reject(MethodContext.BLOCKED, 0) : null;
    }
}
