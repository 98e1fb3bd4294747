package dev.ballast.resilience.internal.ledger.slo;

import dev.ballast.resilience.internal.time.Nanos;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * Responses by outcome, since the start and in each {@link BurnRateWindow}, in fixed memory. Counting only adds to a running
 * total; a window is the difference to an earlier total. It covers its length and the step now running: 10 seconds for
 * windows up to an hour, 5 minutes for the longer ones.
 */
public final class ResponseCounts {
    private static final long FINE_STEP = MinuteSteps.STEP;
    private static final long COARSE_STEP = 300 * Nanos.SECOND;
    private static final int STEPS_A_MINUTE = MinuteSteps.STEPS_A_MINUTE;
    private static final int MINUTES = 60;

    private final LongAdder complete = new LongAdder();
    private final LongAdder degraded = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private final TotalsHistory fine = new TotalsHistory(FINE_STEP, BurnRateWindow.HOUR);
    private final TotalsHistory coarse = new TotalsHistory(COARSE_STEP, BurnRateWindow.THREE_DAYS);
    private final long origin;
    private volatile long stepEnd;

    public ResponseCounts(long now) {
        origin = now;
        stepEnd = now + FINE_STEP;
    }

    public MinuteSteps steps() {
        return new MinuteSteps(origin);
    }

    public void complete(long now) {
        count(complete, now);
    }

    public void degraded(long now) {
        count(degraded, now);
    }

    public void failed(long now) {
        count(failed, now);
    }

    public ResponseTotals sinceStart() {
        return new ResponseTotals(complete.sum(), degraded.sum(), failed.sum());
    }

    public synchronized ResponseTotals within(BurnRateWindow window, long now) {
        advance(now);
        return sinceStart().minus((window.nanos() <= BurnRateWindow.HOUR.nanos() ? fine : coarse).before(window));
    }

    public synchronized ResponseTotals lastMinute(long now) {
        advance(now);
        return sinceStart().minus(fine.back(STEPS_A_MINUTE));
    }

    /** Sixty entries, oldest first. The last is the minute now running, counted from this instance's start. */
    public synchronized List<ResponseTotals> lastHourByMinute(long now) {
        advance(now);
        long intoMinute = ((stepEnd - origin) / FINE_STEP - 1) % STEPS_A_MINUTE;
        ResponseTotals[] minutes = new ResponseTotals[MINUTES];
        ResponseTotals end = sinceStart();
        for (int ago = 0; ago < MINUTES; ago++) {
            ResponseTotals start = fine.back(intoMinute + (long) ago * STEPS_A_MINUTE);
            minutes[MINUTES - 1 - ago] = end.minus(start);
            end = start;
        }
        return List.of(minutes);
    }

    public synchronized void reset() {
        complete.reset();
        degraded.reset();
        failed.reset();
        fine.clear();
        coarse.clear();
    }

    private void count(LongAdder outcome, long now) {
        if (now - stepEnd >= 0) {
            advance(now);
        }
        outcome.increment();
    }

    private synchronized void advance(long now) {
        if (now - stepEnd >= 0) {
            long elapsed = now - origin;
            ResponseTotals totals = sinceStart();
            fine.advance(elapsed, totals);
            coarse.advance(elapsed, totals);
            stepEnd = now - elapsed % FINE_STEP + FINE_STEP;
        }
    }
}
