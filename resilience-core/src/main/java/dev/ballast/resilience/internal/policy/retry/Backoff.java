package dev.ballast.resilience.internal.policy.retry;

import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.RandomSource;

/**
 * The pauses of a method, in nanoseconds. The <i>bound</i> of the pause before retry n is {@code min(maxDelay, baseDelay
 * * multiplier^(n-1))}, and the pause is uniform in {@code [(1 - jitter) * bound, bound]}. Retries count from 1.
 */
public record Backoff(long baseDelay, long maxDelay, double multiplier, double jitter) {

    private static final int SPREAD_SHARE = 5;

    public static Backoff of(Settings settings) {
        return new Backoff(
                settings.nanos(RetryPolicy.BASE_DELAY),
                settings.nanos(RetryPolicy.MAX_DELAY),
                settings.get(RetryPolicy.MULTIPLIER),
                settings.get(RetryPolicy.JITTER));
    }

    /** The mean pause before that retry. */
    public double average(int retry) {
        return bound(retry) * (1 - jitter / 2);
    }

    /** Whether the pauses after this retry's have a higher bound. */
    public boolean growsAfter(int retry) {
        return multiplier > 1 && baseDelay > 0 && bound(retry) < maxDelay;
    }

    /** Whether {@code maxDelay} shortens the pause before that retry. */
    boolean cuts(int retry) {
        return uncut(retry) > maxDelay;
    }

    /**
     * Draws a pause. A {@code Retry-After} only lengthens it. Callers are then spread over the jitter's share of the
     * bound or of a fifth of the wait, whichever is longer, as far as {@code room} allows.
     */
    long pause(int retry, long retryAfter, long room, RandomSource random) {
        long bound = bound(retry);
        long shortest = Math.max(retryAfter, bound - jitterOf(bound));
        long spread = retryAfter == 0
                ? jitterOf(bound)
                : Math.min(jitterOf(Math.max(bound, retryAfter / SPREAD_SHARE)), room - shortest);
        return shortest + (long) (random.nextDouble() * Math.max(0, spread));
    }

    private long jitterOf(long nanos) {
        return Math.min(nanos, Math.round(jitter * nanos));
    }

    private long bound(int retry) {
        return Math.min(maxDelay, uncut(retry));
    }

    /** Rounding makes the largest long of whatever is beyond it. */
    private long uncut(int retry) {
        return baseDelay == 0 ? 0 : Math.round(baseDelay * Math.pow(multiplier, retry - 1.0));
    }
}
