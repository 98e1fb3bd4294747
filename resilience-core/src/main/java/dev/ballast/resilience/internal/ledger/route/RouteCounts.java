package dev.ballast.resilience.internal.ledger.route;

import dev.ballast.resilience.internal.ledger.slo.MinuteSteps;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.internal.scope.DependencyCalls;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The responses of one route since the start. It tells 50 reasons and 100 dependencies apart; the rest are {@code other}. */
public final class RouteCounts {
    public static final int MAX_REASONS = 50;
    private static final String OTHER = "other";

    private final Route route;
    private final AtomicBoolean announced = new AtomicBoolean();
    private final LongAdder complete = new LongAdder();
    private final LongAdder degraded = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private final BoundedTable<String, Tally> byReason = new BoundedTable<>(MAX_REASONS, OTHER, any -> new Tally());
    private final BoundedTable<String, Tally> failedBy =
            new BoundedTable<>(DependencyCalls.MAX_DEPENDENCIES, OTHER, any -> new Tally());
    private final BoundedTable<String, DependencyUse> dependencies =
            new BoundedTable<>(DependencyCalls.MAX_DEPENDENCIES, OTHER, any -> new DependencyUse());
    private final LastMinute failedByItself = new LastMinute();
    private final LastMinute hurt = new LastMinute();
    private final LastMinute shed = new LastMinute();
    private final LastMinute unblamed = new LastMinute();
    private final RecentTotals recent;
    // Trouble is noted at the start of its step, so that it leaves the last minute together with its responses.
    private final MinuteSteps steps;

    RouteCounts(Route route, MinuteSteps steps) {
        this.steps = steps;
        this.recent = new RecentTotals(steps, this::totals);
        this.route = route;
    }

    public Route route() {
        return route;
    }

    public ResponseTotals totals() {
        return new ResponseTotals(complete.sum(), degraded.sum(), failed.sum());
    }

    /** Degraded responses. One may count for several reasons. */
    public SortedMap<String, Long> byReason() {
        return sums(byReason);
    }

    /** Failed responses, by the dependency that failed them. Those that failed for some other cause are left out. */
    public SortedMap<String, Long> failedBy() {
        return sums(failedBy);
    }

    /** Marked drills count here, and nowhere else. */
    public SortedMap<String, DependencyUse> dependencies() {
        return new TreeMap<>(dependencies.all());
    }

    /** Whether a response has failed in the last minute though none of its calls had. */
    public boolean failedByItselfLately(long now) {
        return failedByItself.happened(now);
    }

    /** Null if no response was degraded or has failed in the last minute. Marked drills do not count. */
    public @Nullable RouteTrouble trouble(long now) {
        long start = steps.minuteStart(now);
        if (!hurt.happenedSince(start)) {
            return null;
        }
        return new RouteTrouble(
                recent.lastMinute(now),
                lately(byReason, start),
                lately(failedBy, start),
                shed.happenedSince(start),
                unblamed.happenedSince(start));
    }

    public void countComplete(long now) {
        recent.beforeCounting(now);
        complete.increment();
    }

    public void countDegraded(Collection<String> reasons, long now) {
        recent.beforeCounting(now);
        degraded.increment();
        long step = steps.stepStart(now);
        reasons.stream().map(byReason::of).distinct().forEach(tally -> tally.add(step));
        hurt.note(step);
    }

    public void countFailed(@Nullable FailedCall culprit, long now) {
        recent.beforeCounting(now);
        failed.increment();
        long step = steps.stepStart(now);
        if (culprit != null) {
            failedBy.of(culprit.dependency()).add(step);
        }
        hurt.note(step);
    }

    /** Learns from the calls of a response that did not fail. */
    public void survived(RequestScope request, long now) {
        countCalls(request.calls());
        List<FailedCall> failures = request.calls().failures();
        if (failures.isEmpty()) {
            return;
        }
        Set<DependencyUse> counted = new HashSet<>();
        for (FailedCall failure : failures) {
            boolean covered = failure.cover() != FailedCall.Cover.NONE;
            // A handler that turns an exception into a 404 has not done without the dependency.
            if (covered ? !failure.shortOfTime() : failure.isFault() && !request.turnedDown()) {
                DependencyUse use = dependencies.of(failure.dependency());
                use.survived(failure.cover(), counted.add(use), now);
            }
        }
    }

    /** Learns from the calls of a response that failed, and returns the one that failed it, if any did. */
    public @Nullable FailedCall failed(RequestScope request, Predicate<Throwable> fromOutside, long now) {
        countCalls(request.calls());
        List<FailedCall> failures = request.calls().failures();
        if (failures.stream().noneMatch(FailedCall::isFault) && !request.shed()) {
            failedByItself.note(now);
        }
        FailedCall culprit = new Blame(failures, failure -> survivedLately(failure, now), fromOutside)
                .culprit(request.thrown(), failedByItselfLately(now));
        if (culprit != null) {
            dependencies.of(culprit.dependency()).failedAResponse();
        } else if (request.mark() == null) {
            (request.shed() ? shed : unblamed).note(steps.stepStart(now));
        }
        return culprit;
    }

    /** Returns true once. */
    boolean isNew() {
        return !announced.get() && announced.compareAndSet(false, true);
    }

    void reset() {
        List.of(complete, degraded, failed).forEach(LongAdder::reset);
        List.of(byReason, failedBy, dependencies).forEach(BoundedTable::clear);
        List.of(failedByItself, hurt, shed, unblamed).forEach(LastMinute::forget);
        recent.reset();
    }

    private void countCalls(DependencyCalls calls) {
        calls.forEach((dependency, count) -> dependencies.of(dependency).called(count));
    }

    private boolean survivedLately(FailedCall failure, long now) {
        DependencyUse use = dependencies.find(failure.dependency());
        return use != null && use.survivedLately(failure.cover(), now);
    }

    private static SortedMap<String, Long> sums(BoundedTable<String, Tally> table) {
        SortedMap<String, Long> sums = new TreeMap<>();
        table.all().forEach((name, tally) -> sums.put(name, tally.count.sum()));
        return sums;
    }

    private static List<String> lately(BoundedTable<String, Tally> table, long start) {
        return table.all().entrySet().stream()
                .filter(entry -> entry.getValue().latest.happenedSince(start))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    private static final class Tally {
        final LongAdder count = new LongAdder();
        final LastMinute latest = new LastMinute();

        void add(long now) {
            count.increment();
            latest.note(now);
        }
    }
}
