package dev.ballast.resilience.spring.internal.data.ratestore;

import io.github.bucket4j.TimeMeter;

/**
 * Redis's time, kept on this machine's monotonic clock. Bucket4j refills by the clock of whoever calls, so with their
 * own clocks the instance that is ahead would get every permit.
 */
final class RedisClock implements TimeMeter {

    private volatile long offset;

    /** Redis read its clock between the two local readings. The offset moves no more than it must to agree with that. */
    synchronized void observe(long sent, long redisNanos, long received) {
        offset = Math.max(redisNanos - received, Math.min(offset, redisNanos - sent));
    }

    boolean isSet() {
        return offset != 0;
    }

    @Override
    public long currentTimeNanos() {
        return System.nanoTime() + offset;
    }

    @Override
    public boolean isWallClockBased() {
        return true;
    }
}
