package dev.ballast.resilience.internal.policy.ratelimit;

/**
 * What this instance knows of one shared bucket, as two levels that refill at its rate. The <i>known</i> level is what it
 * last saw there. Other instances only take permits, so the bucket cannot have more.
 *
 * <p>The <i>share</i> is the same until the store is away. Calls are then paid for from it, at a price of one permit for each
 * instance. Afterwards the bucket is charged one permit for each of those calls that has not been made up for by refilling.
 */
final class Allowance {

    private Rate rate;
    private double known;
    private double share;
    /** The calls that the bucket has not been charged for. */
    private double unpaid;
    /** The price of the latest of those. */
    private int localPrice = 1;

    private long asOf;

    Allowance(Rate rate, long now) {
        this.rate = rate;
        known = rate.burst();
        share = known;
        asOf = now;
    }

    /** The nanoseconds until a call at this price may go. A price above the burst leaves a debt. */
    synchronized long waitFor(int price, long now) {
        refill(now);
        double lacking = Math.min(price, rate.burst()) - share;
        return lacking > 0 ? rate.nanosFor(lacking) : 0;
    }

    /** For a call that the store does not see. Returns its wait, and charges it if that is within its patience. */
    synchronized long take(int price, long patience, long now) {
        long wait = waitFor(price, now);
        if (wait <= patience) {
            share -= price;
            unpaid++;
            localPrice = price;
        }
        return wait;
    }

    /** For a call that has a permit from the store. At a price above one it needs the share too, and this returns its wait for that. */
    synchronized long granted(int price, long patience, long now) {
        long wait = price > 1 ? waitFor(price, now) : 0;
        refill(now);
        known--;
        if (wait <= patience) {
            share -= price;
        }
        share = Math.min(share, known);
        return wait;
    }

    /** What the store has to be told. Of a debt, only what waiting calls can have booked counts. */
    synchronized RateStore.Order order(long now, long[] patience) {
        refill(now);
        return new RateStore.Order(now, Math.max(known, -rate.deepestDebt()), unpaid, patience);
    }

    /** Notes what the bucket had left after that order. */
    synchronized void saw(double left, RateStore.Order order) {
        if (Double.isInfinite(left)) {
            return;
        }
        refill(order.madeAt());
        known = Math.min(known, left + rate.permitsIn(asOf - order.madeAt()));
        share = Math.min(share, known);
        unpaid = Math.max(0, unpaid - order.unpaid());
    }

    /** For when the store decides alone again: what was set aside for the other instances is free. */
    synchronized void endLocalShare(long now) {
        refill(now);
        share = Math.max(known - unpaid, -rate.deepestDebt());
        localPrice = 1;
    }

    synchronized boolean isFull(long now) {
        refill(now);
        return share >= rate.burst();
    }

    /** Keeps the permits. A lower rate does not make a debt last longer. */
    synchronized void changeTo(Rate next, long now) {
        refill(now);
        known = carried(known, next);
        share = carried(share, next);
        rate = next;
    }

    private double carried(double level, Rate next) {
        return level < 0 ? Math.max(level, -next.permitsIn(rate.nanosFor(-level))) : level;
    }

    /** Threads may bring their readings of the clock out of order. */
    private void refill(long now) {
        long passed = Math.max(0, now - asOf);
        asOf += passed;
        known = Math.min(rate.burst(), known + rate.permitsIn(passed));
        share = Math.min(rate.burst(), share + rate.permitsIn(passed));
        // Once the bucket would be full without them, it has less to miss than these calls.
        unpaid = Math.min(unpaid, (rate.burst() - share) / localPrice);
    }
}
