package dev.ballast.resilience.internal.ledger.route;

import dev.ballast.resilience.internal.ledger.slo.MinuteSteps;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What running totals have gained in the last minute, or in up to ten seconds more. It remembers them as they stood at
 * no more than seven moments, and only while responses come, so an idle route costs next to nothing.
 */
final class RecentTotals {
    private final MinuteSteps grid;
    private final Supplier<ResponseTotals> totals;
    private final Deque<Step> steps = new ArrayDeque<>(1);
    private volatile @Nullable Step current;

    RecentTotals(MinuteSteps grid, Supplier<ResponseTotals> totals) {
        this.grid = grid;
        this.totals = totals;
    }

    void beforeCounting(long now) {
        if (stepIsDue(now)) {
            begin(now);
        }
    }

    synchronized ResponseTotals lastMinute(long now) {
        dropOld(now);
        Step oldest = steps.peekFirst();
        return oldest == null ? ResponseTotals.NONE : totals.get().minus(oldest.before);
    }

    synchronized void reset() {
        steps.clear();
        current = null;
    }

    private synchronized void begin(long now) {
        if (stepIsDue(now)) {
            dropOld(now);
            Step next = new Step(grid.stepStart(now), totals.get());
            steps.addLast(next);
            current = next;
        }
    }

    private boolean stepIsDue(long now) {
        Step step = current;
        return step == null || grid.stepStart(now) - step.began > 0;
    }

    private void dropOld(long now) {
        long start = grid.minuteStart(now);
        steps.removeIf(step -> step.began - start < 0);
    }

    private record Step(long began, ResponseTotals before) {}
}
