package dev.ballast.resilience.internal.policy.ratelimit;

import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.Objects;

/** The settings of a rate that a store needs. Times are in nanoseconds. */
public record Rate(int permits, long per, int burst, long maxWait, int maxKeys) {

    static Rate of(Settings settings) {
        // A policy that is switched off needs no rate.
        int permits = Objects.requireNonNullElse(settings.find(RateLimitPolicy.PERMITS), Integer.MAX_VALUE);
        return new Rate(
                permits,
                settings.nanos(RateLimitPolicy.PER),
                Objects.requireNonNullElse(settings.find(RateLimitPolicy.BURST), permits),
                settings.nanos(RateLimitPolicy.RATE_MAX_WAIT),
                settings.get(RateLimitPolicy.RATE_MAX_KEYS));
    }

    /** The permits that come back in that time. */
    double permitsIn(long nanos) {
        return (double) nanos * permits / per;
    }

    /** The most permits that waiting calls can have booked ahead. */
    public double deepestDebt() {
        return permitsIn(maxWait);
    }

    /** The time in which so many permits come back. */
    long nanosFor(double count) {
        return (long) Math.min(Nanos.FOREVER, Math.ceil(count * per / permits));
    }
}
