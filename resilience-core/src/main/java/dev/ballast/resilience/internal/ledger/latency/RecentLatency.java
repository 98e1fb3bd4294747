package dev.ballast.resilience.internal.ledger.latency;

import dev.ballast.resilience.internal.time.Nanos;

/** All the attempts of a dependency that ended in the last 30 to 60 seconds. Durations are nanoseconds. */
public record RecentLatency(long samples, long timeouts, double perSecond, long p50, long p90, long p99, long max) {

    static final RecentLatency NONE = new RecentLatency(0, 0, 0, 0, 0, 0, 0);

    static RecentLatency of(Tally tally, long span) {
        Histogram all = new Histogram();
        all.add(tally.answers);
        all.add(tally.others);
        long samples = all.count();
        return new RecentLatency(
                samples,
                tally.timeouts.get(),
                (double) samples * Nanos.SECOND / Math.max(Nanos.SECOND, span),
                all.atRank(Histogram.rankOf(50, samples)),
                all.atRank(Histogram.rankOf(90, samples)),
                all.atRank(Histogram.rankOf(99, samples)),
                all.atRank(samples));
    }
}
