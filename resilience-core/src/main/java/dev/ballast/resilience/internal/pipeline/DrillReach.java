package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;

/**
 * A drill as it reaches the dependencies whose calls enclose those that it strikes. They fail with it, and go on failing
 * once their own breakers are open, so that is the drill's doing too.
 *
 * @param origin the dependency that the drill runs on
 */
public record DrillReach(DependencyState origin, DependencyState.InjectedFault fault) {

    /** For a call that passes a failure or a delay on to the calls around it, before their policies learn of it. */
    public static void spread(MethodContext method, CallScope call, long now) {
        DrillReach reach = method.dependency.drillReach(now);
        if (reach == null) {
            return;
        }
        for (Scope scope = call.parent(); scope != null; scope = scope.parent()) {
            if (scope instanceof CallScope outer
                    && outer.site().owner() instanceof MethodContext around
                    && around.dependency != reach.origin) {
                around.dependency.reachedBy(reach);
                reach.fault.reaches(around.dependency);
            }
        }
    }

    boolean lasts(long now) {
        return fault.running(now) && fault.equals(origin.fault());
    }
}
