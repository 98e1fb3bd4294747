package dev.ballast.resilience.internal.ledger.latency;

import dev.ballast.resilience.internal.time.Nanos;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Counts durations in 16 buckets for each doubling, up to two hours, so that a percentile is at most 1/16 too high. */
final class Histogram {

    private static final int PRECISION = 4;
    private static final int PER_DOUBLING = 1 << PRECISION;
    private static final long LONGEST = 7200 * Nanos.SECOND;
    private static final int BUCKETS = bucketOf(LONGEST) + 1;

    private final AtomicIntegerArray counts = new AtomicIntegerArray(BUCKETS);

    void record(long nanos, int times) {
        counts.getAndAdd(bucketOf(Math.min(nanos, LONGEST)), times);
    }

    void add(Histogram other) {
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            int count = other.counts.get(bucket);
            if (count != 0) {
                counts.getAndAdd(bucket, count);
            }
        }
    }

    long count() {
        long count = 0;
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            count += counts.get(bucket);
        }
        return count;
    }

    /** Zero without samples. */
    double mean() {
        double total = 0;
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            total += counts.get(bucket) * ((startOf(bucket) + endOf(bucket)) / 2.0);
        }
        return total / Math.max(1, count());
    }

    /** The duration of the sample with that rank, where 1 is the quickest. Zero if there are fewer. */
    long atRank(long rank) {
        long seen = 0;
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            seen += counts.get(bucket);
            if (seen >= rank) {
                return endOf(bucket);
            }
        }
        return 0;
    }

    /** The rank of a percentile among so many samples. */
    static long rankOf(int percent, long samples) {
        return (samples * percent + 99) / 100;
    }

    private static int bucketOf(long nanos) {
        int shift = Math.max(0, Long.SIZE - 1 - PRECISION - Long.numberOfLeadingZeros(nanos));
        return shift * PER_DOUBLING + (int) (nanos >>> shift);
    }

    private static long startOf(int bucket) {
        int shift = Math.max(0, bucket / PER_DOUBLING - 1);
        return (long) (bucket - shift * PER_DOUBLING) << shift;
    }

    private static long endOf(int bucket) {
        return startOf(bucket + 1) - 1;
    }
}
