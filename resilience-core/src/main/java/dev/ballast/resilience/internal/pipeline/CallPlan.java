package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stages of one method under one set of settings. A call keeps the plan that it began with. */
final class CallPlan {

    final MethodContext method;
    final Stage head;
    final boolean needsScopeAtOnce;
    private final CallSite site;
    private final long total;

    CallPlan(ResolvedMethod resolved, SharedPlan shared, MethodMemory memory, List<Layer> layers) {
        method = new MethodContext(resolved, shared, memory);
        Stage stage = new InvokeStage(method);
        for (int i = layers.size() - 1; i >= 0; i--) {
            stage = layers.get(i).wrap(method, stage);
        }
        head = stage;
        needsScopeAtOnce = !head.needsScopeOnlyToFail();
        site = method.site;
        total = method.terms.totalLimit();
    }

    CallScope open(@Nullable Scope parent, Object input, long now) {
        Deadline inherited = parent == null ? null : parent.deadline();
        Deadline deadline = total == Nanos.FOREVER ? inherited : Deadline.within(inherited, method.clock, now, total);
        return new CallScope(parent, deadline, site, input);
    }
}
