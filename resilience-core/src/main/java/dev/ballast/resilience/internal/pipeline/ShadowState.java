package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.DrillMark;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The state that the requests of one marked drill run on. They pass the same stages as all others, but each dependency
 * has a shadow here, with breakers, limits, budgets and counters of its own. So they behave as in a real outage, and
 * leave no trace in what other requests depend on. Only a block, an unmarked drill and stale values reach them from
 * outside.
 */
public final class ShadowState implements DrillMark {
    private final DependencyState drilled;
    private final EngineServices services;
    // As many as the engine has dependencies.
    private final Map<DependencyState, DependencyState> shadows = new ConcurrentHashMap<>();
    private volatile DependencyState.@Nullable InjectedFault fault;

    public ShadowState(DependencyState drilled, DependencyState.InjectedFault fault) {
        this.drilled = drilled;
        this.fault = fault;
        services = drilled.services().unheard();
    }

    /** For work that a marked request has left behind. It stays in the shadow for as long as the drill lasts. */
    static @Nullable ShadowState outlivedBy(Scope work) {
        Scope root = work.root();
        DrillMark mark = root instanceof RequestScope request ? request.mark() : null;
        if (root instanceof CallScope call && call.site().owner() instanceof MethodContext method) {
            mark = method.dependency.shadow();
        }
        return mark instanceof ShadowState state && state.fault != null ? state : null;
    }

    /** Requests that are under way stay in the shadow, but nothing strikes them any more. */
    public void endFault() {
        fault = null;
    }

    DependencyState.@Nullable InjectedFault faultOn(DependencyState original) {
        DependencyState.InjectedFault own = original == drilled ? fault : null;
        return own == null ? original.fault() : own;
    }

    /** A change of the dependency's settings starts its shadow afresh. */
    DependencyState of(SharedPlan original) {
        return shadows.compute(
                original.dependency,
                (dependency, known) -> known != null && known.settings().isSameAs(original.settings())
                        ? known
                        : new DependencyState(original, this, services));
    }
}
