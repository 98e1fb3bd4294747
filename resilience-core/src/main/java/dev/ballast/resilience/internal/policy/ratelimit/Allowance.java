package dev.ballast.resilience.internal.policy.ratelimit;

/**
 * What this instance knows of one shared bucket: the permits that it last saw there, and those that have come back since.
 * Other instances only take permits, so the bucket cannot have more.
 *
 * <p>While the store is away, calls are paid for from here, at a price of one permit for each instance. That is the
 * local share. It begins where the bucket stood, and afterwards tells the bucket what was spent.
 */
final class Allowance {

    private Rate rate;
    private double permits;
    private long asOf;

    Allowance(Rate rate, long now) {
        this.rate = rate;
        permits = rate.burst();
        asOf = now;
    }

    /** The nanoseconds until a call at this price may go. A price above the burst leaves a debt. */
    synchronized long waitFor(int price, long now) {
        double lacking = Math.min(price, rate.burst()) - level(now);
        return lacking > 0 ? rate.nanosFor(lacking) : 0;
    }

    /** Returns the call's wait, and charges it if that is within its patience. */
    synchronized long take(int price, long patience, long now) {
        long wait = waitFor(price, now);
        if (wait <= patience) {
            charge(price, now);
        }
        return wait;
    }

    synchronized void charge(int price, long now) {
        set(level(now) - price, now);
    }

    /** Notes what the bucket had at that time. */
    synchronized void saw(double left, long then) {
        set(Math.min(level(then), left + rate.permitsIn(Math.max(0, asOf - then))), then);
    }

    /** The most that the bucket can have. Of a debt, only what waiting calls can have booked counts. */
    synchronized double ceiling(long now) {
        return Math.max(level(now), -rate.permitsIn(rate.maxWait()));
    }

    /** For when the local share is over: one call at its price must not close a slow rate for many periods. */
    synchronized void forgiveDebt(long now) {
        if (ceiling(now) > level(now)) {
            set(ceiling(now), now);
        }
    }

    synchronized boolean isFull(long now) {
        return level(now) >= rate.burst();
    }

    /** Keeps the permits. A lower rate does not make a debt last longer. */
    synchronized void changeTo(Rate next, long now) {
        double level = level(now);
        set(level < 0 ? Math.max(level, -next.permitsIn(rate.nanosFor(-level))) : level, now);
        rate = next;
    }

    private double level(long now) {
        return Math.min(rate.burst(), permits + rate.permitsIn(Math.max(0, now - asOf)));
    }

    /** Threads may bring their readings of the clock out of order. */
    private void set(double level, long now) {
        permits = level;
        asOf += Math.max(0, now - asOf);
    }
}
