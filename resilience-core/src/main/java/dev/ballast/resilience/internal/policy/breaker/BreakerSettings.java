package dev.ballast.resilience.internal.policy.breaker;

import dev.ballast.resilience.internal.settings.Settings;
import java.util.Objects;

/** The window is a span of time if {@code windowCalls} is zero. */
record BreakerSettings(
        double failureRate, int minimumCalls, long window, int windowCalls, long openFor, int probes, long slowCall) {

    static BreakerSettings of(Settings settings) {
        return new BreakerSettings(
                settings.get(BreakerPolicy.FAILURE_RATE),
                settings.get(BreakerPolicy.MINIMUM_CALLS),
                settings.nanos(BreakerPolicy.BREAKER_WINDOW),
                Objects.requireNonNullElse(settings.find(BreakerPolicy.WINDOW_CALLS), 0),
                settings.nanos(BreakerPolicy.OPEN_FOR),
                settings.get(BreakerPolicy.PROBES),
                settings.nanos(BreakerPolicy.SLOW_CALL));
    }

    /** Whether the calls that one has counted are those that the other would have. */
    boolean hasWindowOf(BreakerSettings other) {
        return windowCalls == other.windowCalls && (windowCalls > 0 || window == other.window);
    }
}
