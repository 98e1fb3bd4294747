package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.CallersCancellation;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One protected method: its stages, and the book-keeping at either end of a call.
 *
 * @param <I> as for its {@link CallTarget}
 */
public final class Pipeline<I> {

    private final Function<SettingsSource, ResolvedMethod> resolver;
    private final List<Layer> layers;
    private final Clock clock;
    private volatile CallPlan plan;
    private volatile Function<Settings, List<String>> driverCheck = any -> List.of();

    /**
     * @param resolver resolves the method again under other settings
     * @param layers outermost first. One may throw {@link InvalidSettingsException}, if it lacks what it needs.
     */
    public Pipeline(
            ResolvedMethod resolved,
            Function<SettingsSource, ResolvedMethod> resolver,
            DependencyState dependency,
            List<Layer> layers) {
        this.resolver = resolver;
        this.layers = layers;
        clock = dependency.clock();
        plan = new CallPlan(resolved, dependency.plan(), new MethodMemory(), layers);
        plan.method.comeIntoForce(null);
    }

    /** The blocking driver. The last real failure is thrown as itself. */
    public @Nullable Object call(I input) throws Throwable {
        @Nullable Object[] slot = Scope.slot();
        Scope before = (Scope) slot[0];
        long now = clock.nanoTime();
        Scope parent = Scope.innermostLive(before);
        CallPlan current = plan.enter(before, parent);
        CallScope call = current.open(parent, input, now);
        Object outcome;
        if (current.needsScopeAtOnce) {
            slot[0] = call;
        }
        try {
            outcome = current.head.run(call, now);
        } finally {
            slot[0] = before;
            call.end();
        }
        if (!(outcome instanceof Failure failure)) {
            succeeded(current, call, now);
            return outcome;
        }
        failed(current.method, call, failure, now);
        if (failure.error() != null) {
            throw failure.error();
        }
        return failure.result();
    }

    /** The asynchronous driver. Cancelling the future cancels the work. */
    public CompletableFuture<@Nullable Object> callAsync(I input) {
        return callAsync(input, Scope.current());
    }

    /** The same, within a scope that did not come from this thread. */
    public CompletableFuture<@Nullable Object> callAsync(I input, @Nullable Scope parent) {
        long now = clock.nanoTime();
        Scope live = Scope.innermostLive(parent);
        CallPlan current = plan.enter(parent, live);
        CallScope call = current.open(live, input, now);
        CancellationScope work = CancellationScope.of(call, current.method.platform.cancellations());
        CallersCancellation byCaller = work.cancellableByCaller();
        CompletableFuture<@Nullable Object> result = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterrupt) {
                if (!isDone()) {
                    byCaller.cancelling(mayInterrupt);
                }
                return super.cancel(mayInterrupt);
            }
        };
        // Whoever completes the future first, by cancel or orTimeout say, no longer wants the work.
        result.whenComplete((value, error) -> byCaller.giveUp());
        AsyncContext async =
                AsyncContext.capture(work, current.method.platform).withBackstop(result::completeExceptionally);
        Scope before = Scope.swap(work);
        try {
            current.head.launch(async, now, outcome -> {
                work.finish();
                call.end();
                if (outcome instanceof Failure failure) {
                    failed(current.method, call, failure, now);
                } else {
                    succeeded(current, call, clock.nanoTime());
                }
                deliver(outcome, result, parent);
            });
        } finally {
            Scope.swap(before);
        }
        return result;
    }

    public CallSite site() {
        return plan.method.site;
    }

    public String place() {
        return plan.method.place;
    }

    public DependencyState dependency() {
        return plan.method.dependency;
    }

    /** The policies that are declared and switched on. */
    public Set<Policy> policies() {
        return plan.method.resolved.policies();
    }

    /** The effective settings, the shared ones included. */
    public Settings settings() {
        MethodContext current = plan.method;
        return current.resolved.settingsWith(current.shared.settings());
    }

    /** What its degradations are listed as. */
    public String reason() {
        return plan.method.declaration.reason();
    }

    public Optionality optionality() {
        return plan.method.optionality;
    }

    public ResolvedMethod resolved() {
        return plan.method.resolved;
    }

    /** Reports a finding about this method. */
    public void report(String code, String problem, String fix) {
        plan.method.report(code, problem, fix);
    }

    /** For a policy to reach the state that its stage keeps for this method. */
    public <S extends Stage> @Nullable S findStage(Class<S> type) {
        return plan.head.find(type);
    }

    /** What the method would be under other settings. It throws {@link InvalidSettingsException} for a value out of range. */
    public ResolvedMethod resolve(SettingsSource source) {
        return resolver.apply(source);
    }

    /** For a driver that cannot work with every setting. The check gives the cause and the fix of each mistake in a change. */
    public void checkChangesWith(Function<Settings, List<String>> check) {
        driverCheck = check;
    }

    /**
     * Builds the stages for other settings, or throws {@link InvalidSettingsException}. Running the result gives them to
     * the calls that begin from then on.
     */
    public Runnable prepare(ResolvedMethod resolved, SharedPlan shared) {
        InvalidSettingsException.throwIfAny(
                resolved.placed(driverCheck.apply(resolved.settingsWith(shared.settings()))));
        CallPlan next = new CallPlan(resolved, shared, plan.method.memory, layers);
        return () -> {
            next.method.comeIntoForce(plan.method);
            plan = next;
        };
    }

    private static void deliver(
            @Nullable Object outcome, CompletableFuture<@Nullable Object> result, @Nullable Scope parent) {
        Failure failure = Failure.in(outcome);
        // What the caller chained to the future runs now, and belongs to the caller's scope.
        Scope before = Scope.swap(parent);
        try {
            if (failure != null && failure.error() != null) {
                result.completeExceptionally(failure.error());
            } else if (!result.complete(failure == null ? outcome : failure.result())) {
                DiscardedResults.outcome(outcome);
            }
        } finally {
            Scope.swap(before);
        }
    }

    private void succeeded(CallPlan current, CallScope call, long now) {
        Ledger ledger = current.ledger;
        (call.replaced() ? current.method.counters.calls(CallOutcome.DEGRADED) : current.successes).increment();
        if (call.outermost() && ledger.countsCalls()) {
            ledger.callAnswered(call.degradations(), now);
        }
    }

    private void failed(MethodContext method, CallScope call, Failure failure, long began) {
        Ledger ledger = method.services.ledger();
        CallOutcome outcome = CallOutcome.of(failure);
        method.counters.calls(outcome).increment();
        if (!failure.late()) {
            call.reportFailure(failure.subject(), failure.retriesSpent(), failure.excused());
        }
        long now = clock.nanoTime();
        FailedCall failed = FailedCalls.escaped(method, call, failure, began, now);
        boolean callerLeft = outcome == CallOutcome.ABANDONED && !(failure.error() instanceof Error);
        if (!call.outermost() || !ledger.countsCalls() || callerLeft) {
            return;
        }
        if (outcome == CallOutcome.SUCCESS || outcome == CallOutcome.IGNORED) {
            ledger.callAnswered(call.degradations(), now);
        } else {
            ledger.callFailed(failed, now);
        }
    }
}
