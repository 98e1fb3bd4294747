package dev.ballast.resilience.internal.policy.bulkhead;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The permits in use. Every call writes the count twice, so it is split into stripes, each with a cache line and a share
 * of the limit. A thread tries its own stripe first and then all others, so the limit is exact in both directions.
 */
final class StripedPermits {

    static final int NONE = -1;

    private static final int SPACING = 16;

    /** A stripe's low half counts its permits in use, and its high half those that have come back. */
    private static final long ONE_BACK = (1L << 32) - 1;

    private final int stripes;
    private final int shift;
    private final AtomicLongArray padded;
    private volatile int highestLimit;

    /** The number is a power of two. */
    StripedPermits(int stripes) {
        this.stripes = stripes;
        shift = Integer.numberOfTrailingZeros(stripes);
        padded = new AtomicLongArray((stripes + 1) * SPACING);
    }

    int stripes() {
        return stripes;
    }

    /** Call it with each new limit, or the most that it can reach, before it is used. */
    void expectLimit(int max) {
        highestLimit = Math.max(highestLimit, max);
    }

    int inUse() {
        int used = 0;
        for (int stripe = 0; stripe < stripes; stripe++) {
            used += (int) padded.get(index(stripe));
        }
        return used;
    }

    /** Returns the stripe that gave a permit, or {@link #NONE} if at some instant all were in use. */
    int tryAcquire(int max) {
        return max < highestLimit && stripes > 1 ? acquireBelowTotal(max) : acquireWithinShare(max);
    }

    /** Once the limit has fallen, a stripe may hold more than its share, so that room in another proves nothing. */
    private synchronized int acquireBelowTotal(int max) {
        return inUse() < max ? acquireWithinShare(max) : NONE;
    }

    private int acquireWithinShare(int max) {
        int own = (int) Thread.currentThread().getId();
        long previous = -1;
        while (true) {
            long sum = 0;
            for (int i = 0; i < stripes; i++) {
                int stripe = (own + i) & (stripes - 1);
                int share = (max + stripe) >>> shift;
                long seen = padded.get(index(stripe));
                // Two callers may go for the last permit.
                while ((int) seen < share) {
                    if (padded.compareAndSet(index(stripe), seen, seen + 1)) {
                        return stripe;
                    }
                    seen = padded.get(index(stripe));
                }
                sum += seen;
            }
            // A permit may have come back to a stripe that this pass had left. Two equal passes show that none did.
            if (sum == previous) {
                return NONE;
            }
            previous = sum;
        }
    }

    void release(int stripe) {
        padded.getAndAdd(index(stripe), ONE_BACK);
    }

    private static int index(int stripe) {
        return (stripe + 1) * SPACING;
    }
}
