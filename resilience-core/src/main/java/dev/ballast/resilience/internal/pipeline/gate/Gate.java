package dev.ballast.resilience.internal.pipeline.gate;

import dev.ballast.resilience.internal.memory.HeldKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A policy that decides on each attempt. It never blocks: where waiting is allowed, it says how long. */
public interface Gate {

    /** What stands for the application's key from now on, and is passed to {@link #admit}. */
    default @Nullable Object hold(Object key) {
        return HeldKey.of(key);
    }

    /**
     * Decides on one attempt.
     *
     * @param key the call's key, if the method has one for this policy
     * @param now a recent reading of the engine's clock, in nanoseconds
     * @param timeLeft the nanoseconds until the call's deadline, which no wait may exceed
     */
    Admission admit(@Nullable Object key, long now, long timeLeft);

    /**
     * Decides on an attempt that runs inside others which have passed this gate. It must not be refused for a slot that
     * one of those holds.
     *
     * @param around their nests, innermost first; never empty
     */
    default Admission admitNested(List<Nest> around, @Nullable Object key, long now, long timeLeft) {
        return admit(key, now, timeLeft);
    }
}
