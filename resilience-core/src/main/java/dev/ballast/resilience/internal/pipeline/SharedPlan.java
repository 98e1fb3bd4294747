package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import java.util.HashMap;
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
    private volatile Settings settings = Settings.NONE;

    SharedPlan(DependencyState dependency, SettingsSource source, Settings declared) {
        this.dependency = dependency;
        aboveCode = source.dependency(dependency.name()).only(Setting::shared);
        belowCode = source.defaults().only(Setting::shared);
        declare(declared);
    }

    /** The effective values. A method that is declared later may still add to them. */
    public Settings settings() {
        return settings;
    }

    void declare(Settings declared) {
        settings = aboveCode.over(declared).over(belowCode);
    }

    /** Call it only while a pipeline is built, which is under the engine's lock. */
    @SuppressWarnings("unchecked") // A holder is stored under the declaration whose factory it calls.
    <S> SharedState.Holder<S> holder(SharedState<S> state) {
        SharedState.Holder<S> current = dependency.holder(state);
        return state.differs(dependency.settings(), settings)
                ? (SharedState.Holder<S>) successors.computeIfAbsent(state, key -> dependency.newHolder(state))
                : current;
    }
}
