package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.settings.Settings;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The two states of a policy: that of the methods which enforce it, and that of the methods which observe it. They are
 * apart so that calls which nothing holds back cannot get others rejected. When all methods of a dependency switch from one
 * mode to the other, the state goes with them, through the {@linkplain SharedState#successor successor} of its new place.
 *
 * @param movable whether it can go with them under these settings
 */
public record TwinStates<S>(SharedState<S> enforced, SharedState<S> observed, Predicate<Settings> movable) {

    public TwinStates(SharedState<S> enforced, SharedState<S> observed) {
        this(enforced, observed, any -> true);
    }

    /** For a state that is alike in both modes. */
    public static <S> TwinStates<S> of(SharedState<S> enforced) {
        // The method reference makes it unequal to the other, and so another key.
        return new TwinStates<>(
                enforced, new SharedState<>(enforced.settings(), enforced.factory()::apply, enforced.successor()));
    }

    void move(SharedPlan next, boolean toObserved) {
        if (movable.test(next.settings())) {
            next.move(toObserved ? enforced : observed, toObserved ? observed : enforced);
        }
    }

    /** Those that the policies have. */
    static Set<TwinStates<?>> ofAll(Set<Policy> policies) {
        Set<TwinStates<?>> all = new HashSet<>();
        for (Policy policy : policies) {
            ObserveMode mode = policy.observeMode();
            if (mode != null && mode.states() != null) {
                all.add(mode.states());
            }
        }
        return all;
    }
}
