package dev.ballast.resilience.internal.ledger.route;

import dev.ballast.resilience.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** Whether something has happened within the last minute. */
final class LastMinute {
    private static final long MINUTE = 60 * Nanos.SECOND;

    private volatile @Nullable Long latest;

    void note(long now) {
        Long known = latest;
        if (known == null || now - known >= Nanos.SECOND) {
            latest = now;
        }
    }

    boolean happened(long now) {
        Long known = latest;
        return known != null && now - known < MINUTE;
    }

    boolean happenedSince(long start) {
        Long known = latest;
        return known != null && known - start >= 0;
    }

    boolean ever() {
        return latest != null;
    }

    void forget() {
        latest = null;
    }
}
