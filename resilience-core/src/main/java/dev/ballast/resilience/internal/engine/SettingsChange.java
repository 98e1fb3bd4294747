package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.effects.UnseenWriteKeys;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.pipeline.SharedPlan;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.SettingsSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One change of settings, in two steps. The constructor resolves and checks every method and builds its new stages, which
 * no call can reach yet. {@link #apply} only swaps them in, and cannot be refused. Both run under the engine's lock.
 */
final class SettingsChange {

    private final Set<String> problems = new LinkedHashSet<>();
    private final List<DependencyState> changed = new ArrayList<>();
    private final List<Runnable> steps = new ArrayList<>();

    /** Throws {@link InvalidSettingsException} with all that is wrong. */
    SettingsChange(Collection<RegisteredDependency> dependencies, SettingsSource next) {
        dependencies.forEach(dependency -> prepare(dependency, next));
        InvalidSettingsException.throwIfAny(List.copyOf(problems));
    }

    /** Returns the dependencies whose settings have changed. */
    List<DependencyState> apply() {
        steps.forEach(Runnable::run);
        return changed;
    }

    private void prepare(RegisteredDependency dependency, SettingsSource next) {
        SharedPlan shared = dependency.state.planFor(next);
        Map<Pipeline<?>, ResolvedMethod> methods = new LinkedHashMap<>();
        boolean same = shared.settings().isSameAs(dependency.state.settings());
        for (Pipeline<?> pipeline : dependency.alive()) {
            try {
                ResolvedMethod method = pipeline.resolve(next);
                methods.put(pipeline, method);
                same &= method.settings().isSameAs(pipeline.resolved().settings());
                check(pipeline, method, shared, next);
            } catch (InvalidSettingsException outOfRange) {
                problems.addAll(outOfRange.problems());
            }
        }
        if (!same && problems.isEmpty()) {
            build(dependency.state, shared, methods);
        }
    }

    private void check(Pipeline<?> pipeline, ResolvedMethod method, SharedPlan shared, SettingsSource next) {
        problems.addAll(method.placed(MethodResolver.problems(method, next)));
        List<String> late = new ArrayList<>(MethodResolver.lateProblems(method, shared.settings()));
        // A guard that came later may have brought one. That must not stand in the way of every change.
        late.removeAll(Engine.lateProblems(pipeline));
        problems.addAll(late);
    }

    private void build(DependencyState dependency, SharedPlan shared, Map<Pipeline<?>, ResolvedMethod> methods) {
        Set<Policy> used = new HashSet<>();
        methods.values().forEach(method -> used.addAll(method.policies()));
        Set<Policy> observed = new HashSet<>();
        methods.values().forEach(method -> observed.addAll(method.observed()));
        dependency.planMoves(shared, used, observed);
        changed.add(dependency);
        if (methods.values().stream().anyMatch(method -> method.terms().idempotency() != null)) {
            steps.add(UnseenWriteKeys::somethingRetries);
        }
        // First, so that a call with the new stages finds the state that they refer to.
        steps.add(() -> dependency.switchTo(shared, used, observed));
        methods.forEach((pipeline, method) -> {
            try {
                steps.add(pipeline.prepare(method, shared));
            } catch (InvalidSettingsException unfit) {
                problems.addAll(unfit.problems());
            }
        });
    }
}
