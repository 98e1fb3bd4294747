package dev.ballast.resilience.internal.policy.retry;

import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.SlidingCount;
import org.jspecify.annotations.Nullable;

/**
 * Within a sliding window: {@code retries <= ratio * first attempts + reserve}. A call may outlast the window, and with
 * it the first attempts that should pay for its retry. So it may also count from the window in which it began.
 *
 * <p>Both are read from one <i>balance</i>: all that first attempts have ever earned, less all retries. A span of time
 * affords a retry if the balance has not fallen by the reserve since its start. A budget that is switched off affords
 * them all.
 */
public final class RetryBudget {

    // Keeps 0.1 * 30 from falling just short of 3.
    private static final double ROUNDING = 1e-6;

    private final Clock clock;
    private final long window;
    private final boolean enabled;
    private final double ratio;
    private final int reserve;
    private final boolean reserveChosen;
    private final SlidingCount firstAttempts;
    private final SlidingCount retries;

    public RetryBudget(Settings settings, Clock clock) {
        this(settings, clock, null);
    }

    private RetryBudget(Settings settings, Clock clock, @Nullable RetryBudget previous) {
        this.clock = clock;
        enabled = settings.get(RetryPolicy.BUDGET_ENABLED);
        ratio = settings.get(RetryPolicy.BUDGET_RATIO);
        reserve = settings.get(RetryPolicy.BUDGET_RESERVE);
        reserveChosen = settings.chosen().contains(RetryPolicy.BUDGET_RESERVE);
        window = settings.nanos(RetryPolicy.BUDGET_WINDOW);
        if (previous != null && previous.window == window) {
            firstAttempts = previous.firstAttempts;
            retries = previous.retries;
        } else {
            long now = clock.nanoTime();
            firstAttempts = new SlidingCount(window, now);
            retries = new SlidingCount(window, now);
        }
    }

    /** A budget on the same counts, unless its window has another length. */
    RetryBudget changedTo(Settings settings) {
        return new RetryBudget(settings, clock, this);
    }

    public void firstAttempt(long now) {
        firstAttempts.increment(now);
    }

    /** Takes back a first attempt that a gate refused: calls that were never made earn no retries. */
    public void notAttempted(long began) {
        firstAttempts.takeBack(began);
    }

    /** The balance at the start of the window. It is cheap enough for every call to read as it begins. */
    public double openingBalance(long now) {
        return ratio * firstAttempts.beforeWindow(now) - retries.beforeWindow(now);
    }

    /**
     * What pays for the retries or hedges of one call.
     *
     * @param openingBalance as it was when the call began
     * @param wanted the most that the call may ask for
     */
    public Account account(double openingBalance, int wanted) {
        return new Account(openingBalance, wanted);
    }

    /** Pays for one retry of a call that has just begun, if the budget allows. */
    public boolean trySpend(long now) {
        return account(openingBalance(now), 1).trySpend(now);
    }

    /** The retries that could be paid for now. */
    public long left(long now) {
        return Math.max(0, earnedSince(openingBalance(now)) + reserve);
    }

    private long earnedSince(double balance) {
        return (long) Math.floor(ratio * firstAttempts.total() - retries.total() - balance + ROUNDING);
    }

    /** One call's claim on the budget. */
    public final class Account {
        private final double openingBalance;
        private final int wanted;
        private long spent;

        private Account(double openingBalance, int wanted) {
            this.openingBalance = openingBalance;
            this.wanted = wanted;
        }

        /** Pays for one retry or hedge, if the budget allows. */
        public boolean trySpend(long now) {
            if (!enabled) {
                return true;
            }
            synchronized (retries) {
                boolean affordable = earnedSince(Math.min(openingBalance, openingBalance(now))) + ownReserve() > 0;
                if (affordable) {
                    retries.increment(now);
                    spent++;
                }
                return affordable;
            }
        }

        /**
         * The default reserve grows until a lone call has all its attempts. It grows only by the call's own retries, so
         * a huge {@code maxAttempts} does not switch the budget off for a crowd.
         */
        private long ownReserve() {
            return reserveChosen ? reserve : Math.max(reserve, Math.min(wanted, reserve + spent));
        }
    }
}
