package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The stages of one method under one set of settings. A call keeps the plan that it began with. */
final class CallPlan {

    final MethodContext method;
    final Stage head;
    final boolean needsScopeAtOnce;
    final LongAdder successes;
    final Ledger ledger;
    private final List<Layer> layers;
    private final CallSite site;
    private final long total;
    // For the latest marked drill that has called the method.
    private volatile @Nullable CallPlan shadow;

    CallPlan(ResolvedMethod resolved, SharedPlan shared, MethodMemory memory, List<Layer> layers) {
        this(new MethodContext(resolved, shared, memory, null), layers);
    }

    private CallPlan(MethodContext method, List<Layer> layers) {
        this.method = method;
        this.layers = layers;
        ledger = method.services.ledger();
        successes = method.counters.calls(CallOutcome.SUCCESS);
        Stage stage = new InvokeStage(method);
        for (int i = layers.size() - 1; i >= 0; i--) {
            stage = layers.get(i).wrap(method, stage);
        }
        head = stage;
        needsScopeAtOnce = !head.needsScopeOnlyToFail();
        site = method.site;
        total = method.terms.totalLimit();
    }

    /**
     * Notes a call in its request, if it has one, and returns the plan for it: this one, or its shadow.
     *
     * @param held the scope that the thread holds, which may have ended
     * @param parent what is left of that
     */
    CallPlan enter(@Nullable Scope held, @Nullable Scope parent) {
        if (held == null) {
            return this;
        }
        RequestScope request = parent == null ? null : parent.request();
        if (request == null) {
            ShadowState outlived = ShadowState.outlivedBy(held);
            return outlived == null ? this : shadowIn(outlived);
        }
        request.calls().began(site.dependency());
        return request.mark() instanceof ShadowState state ? shadowIn(state) : this;
    }

    private CallPlan shadowIn(ShadowState state) {
        DependencyState dependency = state.of(method.shared);
        CallPlan known = shadow;
        if (known == null || known.method.dependency != dependency) {
            known = new CallPlan(
                    new MethodContext(method.resolved, dependency.plan(), new MethodMemory(), method), layers);
            shadow = known;
        }
        return known;
    }

    CallScope open(@Nullable Scope parent, Object input, long now) {
        Deadline inherited = parent == null ? null : parent.deadline();
        Deadline deadline = total == Nanos.FOREVER ? inherited : Deadline.within(inherited, method.clock, now, total);
        return new CallScope(parent, deadline, site, input);
    }
}
