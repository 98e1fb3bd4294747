package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Declares what the methods of a dependency share for one policy, such as the breaker. Each dependency builds it on
 * first use, and anew after a reset or when a method that is declared later changes one of its settings.
 *
 * @param successor gives the state for calls that begin after a change of its settings at run time, with all that the
 *     old one knows. Calls in flight keep the old one, so the two must share whatever those still use or give back.
 */
public record SharedState<S>(
        SettingGroup settings, Function<DependencyState, S> factory, BiFunction<S, DependencyState, S> successor) {

    public S of(DependencyState dependency) {
        return dependency.holder(this).get();
    }

    /** For a stage to keep, since {@link #of} costs a lookup. */
    public Holder<S> holder(MethodContext method) {
        return method.shared.holder(this);
    }

    /** Starts afresh. Calls in flight report to the old state, and so change nothing. */
    public void reset(DependencyState dependency) {
        dependency.holder(this).reset();
    }

    boolean differs(Settings before, Settings after) {
        return settings.settings().stream().anyMatch(each -> !Objects.equals(before.find(each), after.find(each)));
    }

    /** A state that has something to do when a reset discards it. */
    public interface Retiring {
        void retire();
    }

    /** The current state of one dependency. */
    public static final class Holder<S> {
        private final Supplier<S> factory;
        private volatile @Nullable S value;

        Holder(Supplier<S> factory) {
            this.factory = factory;
        }

        public S get() {
            S known = value;
            return known == null ? create() : known;
        }

        synchronized void set(S state) {
            value = state;
        }

        void reset() {
            if (discard() instanceof Retiring old) {
                old.retire();
            }
        }

        private synchronized @Nullable S discard() {
            S old = value;
            value = null;
            return old;
        }

        private synchronized S create() {
            S known = value;
            if (known == null) {
                known = factory.get();
                value = known;
            }
            return known;
        }
    }
}
