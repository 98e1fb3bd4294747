package dev.ballast.resilience.internal.pipeline.observe;

import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.ObserveMode;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.TwinStates;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.Gate;
import dev.ballast.resilience.internal.pipeline.gate.GateStage;
import dev.ballast.resilience.internal.pipeline.gate.Nest;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.pipeline.gate.Rejection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes an {@link ObservedAttempt} through any gate, as {@link GateStage} does a real one. */
public final class ObservedGate implements ObservingStage.Observer {

    private final Policy policy;
    private final MethodContext method;
    private final SharedState.Holder<? extends Gate> gate;

    private ObservedGate(Policy policy, SharedState<? extends Gate> state, MethodContext method) {
        this.policy = policy;
        this.method = method;
        gate = state.holder(method);
    }

    /**
     * For a policy whose stage is a {@link GateStage}.
     *
     * @param reason that of the gate's rejections
     */
    public static ObserveMode observeMode(Policy policy, TwinStates<? extends Gate> states, String reason) {
        return new ObserveMode(
                ObservingStage.layer(method -> new ObservedGate(policy, states.observed(), method)),
                List.of(reason),
                states);
    }

    @Override
    public void join(ObservedAttempt attempt, long now) {
        // Worked out now, since the method may change its arguments.
        Object given = method.target.key(policy, MethodContext.input(attempt.scope));
        Object key = given == null ? null : gate.get().hold(given);
        attempt.pass(each -> admit(each, key));
    }

    private @Nullable CompletableFuture<?> admit(ObservedAttempt attempt, @Nullable Object key) {
        List<Nest> around = new ArrayList<>(0);
        for (ObservedAttempt outer : attempt.around()) {
            if (outer.notes().get(policy) instanceof Passed passed && Objects.equals(passed.key, key)) {
                around.add(passed.nest);
            }
        }
        long now = method.clock.nanoTime();
        Admission admission = around.isEmpty()
                ? gate.get().admit(key, now, attempt.timeLeft(now))
                : gate.get().admitNested(around, key, now, attempt.timeLeft(now));
        if (admission instanceof PermitWait wait) {
            return wait.inBackground(method.platform).thenAccept(answer -> decided(attempt, answer, key, around));
        }
        decided(attempt, admission, key, around);
        return null;
    }

    private void decided(ObservedAttempt attempt, Admission admission, @Nullable Object key, List<Nest> around) {
        if (admission instanceof Rejection rejection) {
            attempt.reject(rejection.reason());
        } else if (admission instanceof Permit permit) {
            Nest nest = new Nest(permit);
            attempt.notes().put(policy, new Passed(key, nest));
            long admittedAt = method.clock.nanoTime();
            attempt.whenOver(failure -> {
                long began = attempt.afterWaits(admittedAt);
                around.forEach(outer -> outer.saw(permit.evidence(failure, began)));
                nest.close();
                permit.complete(failure, began, nest);
            });
        }
    }

    private record Passed(@Nullable Object key, Nest nest) {}
}
