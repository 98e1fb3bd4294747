package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One version of a dependency's shared settings. Until it is in force, it holds the places for the states that it will
 * replace, so that stages can be built on it while nothing has changed yet.
 */
public final class SharedPlan {

    final DependencyState dependency;
    private final Settings aboveCode;
    private final Settings belowCode;
    // At most one entry for each constant of that type.
    private final Map<SharedState<?>, SharedState.Holder<?>> successors = new HashMap<>();
    private final List<Move<?>> moves = new ArrayList<>(0);
    private volatile Settings settings = Settings.NONE;

    SharedPlan(DependencyState dependency, SettingsSource source, Settings declared) {
        this.dependency = dependency;
        aboveCode = source.dependency(dependency.name()).only(Setting::shared);
        belowCode = source.defaults().only(Setting::shared);
        declare(declared);
    }

    /** The same values for the dependency's shadow. */
    SharedPlan(DependencyState shadow, SharedPlan original) {
        dependency = shadow;
        aboveCode = original.aboveCode;
        belowCode = original.belowCode;
        settings = original.settings;
    }

    /** The effective values. A method that is declared later may still add to them. */
    public Settings settings() {
        return settings;
    }

    /** The effective values, if the code declared these. */
    Settings with(Settings declared) {
        return aboveCode.over(declared).over(belowCode);
    }

    void declare(Settings declared) {
        settings = with(declared);
    }

    /** Notes that a state will go from one mode's place to the other's. Call it before any stage is built. */
    <S> void move(SharedState<S> from, SharedState<S> to) {
        moves.add(new Move<>(from, to));
    }

    /** Call it only while a pipeline is built, which is under the engine's lock. */
    @SuppressWarnings("unchecked") // A holder is stored under the declaration whose factory it calls.
    <S> SharedState.Holder<S> holder(SharedState<S> state) {
        SharedState.Holder<S> current = dependency.holder(state);
        return isMoved(state) || state.differs(dependency.settings(), settings)
                ? (SharedState.Holder<S>) successors.computeIfAbsent(state, key -> dependency.newHolder(state))
                : current;
    }

    /**
     * Takes each state that this plan replaces. Call it while the old settings still hold, in case no call has created a
     * state yet, and run the result once this plan is the dependency's.
     */
    Runnable handOver(Map<SharedState<?>, SharedState.Holder<?>> states) {
        List<Move<?>> all = new ArrayList<>(moves);
        for (SharedState<?> state : states.keySet()) {
            if (!isMoved(state) && state.differs(dependency.settings(), settings)) {
                all.add(Move.inPlace(state));
            }
        }
        List<Runnable> steps = all.stream().map(this::handOver).toList();
        return () -> {
            steps.forEach(Runnable::run);
            states.putAll(successors);
            moves.clear();
        };
    }

    private boolean isMoved(SharedState<?> state) {
        return moves.stream().anyMatch(move -> move.from.equals(state) || move.to.equals(state));
    }

    private <S> Runnable handOver(Move<S> move) {
        S old = move.from.of(dependency);
        // A place that the state leaves is empty from then on, though calls in flight keep its old holder.
        holder(move.from);
        SharedState.Holder<S> successor = holder(move.to);
        return () -> successor.set(move.to.successor().apply(old, dependency));
    }

    private record Move<S>(SharedState<S> from, SharedState<S> to) {
        static <S> Move<S> inPlace(SharedState<S> state) {
            return new Move<>(state, state);
        }
    }
}
