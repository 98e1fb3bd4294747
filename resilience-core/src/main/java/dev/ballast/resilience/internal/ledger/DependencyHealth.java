package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.ledger.observation.DependencyCounters;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What the latest calls say of one dependency. Its good answers are what ends its episodes. */
public final class DependencyHealth {
    /** How long calls must have stayed away before that is worth saying. */
    static final long SILENCE = 10 * Nanos.SECOND;

    // Not at every call: all threads read this object, and each write takes it out of their caches.
    private static final long PRECISION = Nanos.SECOND / 10;
    private static final double TOO_MANY_ERRORS = 0.05;
    private static final int MAX_TROUBLED = 100;
    private static final OpenEpisode[] NONE = {};

    /** Its one episode of failing responses, if that is open. */
    final DegradationReason failing;

    private final Clock clock;
    private final Set<String> troubled = ConcurrentHashMap.newKeySet(1);
    private volatile OpenEpisode[] open = NONE;
    private volatile @Nullable Status last;
    private volatile long lastCall;
    private volatile @Nullable Long waitingSince;
    private volatile @Nullable ErrorWindow errors;

    /** Worst first. */
    public enum Status {
        /** Its failure has failed responses, and it has not answered well for the quiet period since. */
        FAILING,
        /** It has an active degradation. */
        DEGRADED,
        /** Its last call failed, or more than 5% of the latest did, but no response is known to have suffered. */
        ERRORS,
        /** A call has been under way for ten seconds, and none has ended since it began. It hangs, or is a long stream. */
        WAITING,
        /** No call has reached it lately, so nothing is known. */
        NO_CALLS,
        HEALTHY;

        public String tag() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    DependencyHealth(String dependency, Clock clock) {
        this.clock = clock;
        lastCall = clock.nanoTime() - PRECISION;
        failing = new DegradationReason(ReasonRegistry.printable(dependency));
    }

    /** An attempt begins. */
    public void began(long now) {
        if (now - lastCall >= PRECISION) {
            lastCall = now;
            if (waitingSince == null) {
                waitingSince = now;
            }
        }
    }

    /** An attempt that began at that time has ended, in whatever way. */
    public void ended(long began) {
        // So the clock is read at most ten times a second, or for a slow call.
        if (waitingSince != null || lastCall - began >= Nanos.SECOND) {
            waitingSince = null;
            lastCall = clock.nanoTime();
        }
    }

    /** An attempt of that method, which began at that time, has succeeded. */
    public void answered(String method, long began) {
        called(Status.HEALTHY, began);
        for (OpenEpisode episode : open) {
            episode.answered(began, troubled.isEmpty() || troubled.contains(method));
        }
    }

    /** The dependency has said no, as with a 404. So it is up, but that need not be all that was wrong. */
    public void refused(long began) {
        called(Status.HEALTHY, began);
        for (OpenEpisode episode : open) {
            episode.answered(began, false);
        }
    }

    /** Notes that a method has failed or been degraded. The successes of other methods then prove less than its own. */
    public void troubles(String method) {
        if (!troubled.contains(method) && troubled.size() < MAX_TROUBLED) {
            troubled.add(method);
        }
    }

    /** A call has failed, whether or not something has answered in its place. */
    public void failed(DependencyCounters counters, long now) {
        if (waitingSince != null) {
            // An attempt that was given up may never end.
            waitingSince = null;
        }
        called(Status.ERRORS, now);
        ErrorWindow window = errors;
        if (window == null || now - window.opened >= SILENCE) {
            window = new ErrorWindow(counters, now);
            errors = window;
        }
        window.failed(now);
    }

    /** Read the ledger's episodes first, since that ends those that are over. */
    public Status status(long now) {
        if (failing.active()) {
            return Status.FAILING;
        }
        if (open.length > 0) {
            return Status.DEGRADED;
        }
        ErrorWindow window = errors;
        if (window != null && window.tooMany(now)) {
            return Status.ERRORS;
        }
        if (waitingSince() != null) {
            return Status.WAITING;
        }
        Status latest = Objects.requireNonNullElse(last, Status.NO_CALLS);
        return latest == Status.HEALTHY && silent(now) ? Status.NO_CALLS : latest;
    }

    public boolean isFailing() {
        return failing.active();
    }

    /** The time of the last call, if there was one and it is ten seconds ago or more. */
    public @Nullable Instant noCallsSince() {
        long now = clock.nanoTime();
        return last != null && waitingSince == null && silent(now) ? clock.now().minusNanos(now - lastCall) : null;
    }

    /** Since when attempts have been under way and none has ended, if that is ten seconds ago or more. */
    public @Nullable Instant waitingSince() {
        Long since = waitingSince;
        long waited = since == null ? 0 : clock.nanoTime() - since;
        return waited >= SILENCE ? clock.now().minusNanos(waited) : null;
    }

    synchronized void opened(OpenEpisode episode) {
        open = episode.addedTo(open);
    }

    /** An episode has ended. If no call has failed since its good answers began, the errors were its own and end with it. */
    void recovered(long answeringSince) {
        ErrorWindow window = errors;
        if (window != null && answeringSince - window.latest >= 0) {
            errors = null;
        }
    }

    synchronized void closed(OpenEpisode episode) {
        open = episode.removedFrom(open);
        if (open.length == 0) {
            troubled.clear();
        }
    }

    /** Notes a call that was turned away on purpose, which says nothing of the dependency but that it is still wanted. */
    public void skipped(long now) {
        called(last == Status.ERRORS ? Status.ERRORS : Status.NO_CALLS, now);
    }

    void reset() {
        last = null;
        waitingSince = null;
        errors = null;
        troubled.clear();
    }

    private void called(Status outcome, long now) {
        if (now - lastCall >= PRECISION) {
            lastCall = now;
        }
        if (last != outcome) {
            last = outcome;
        }
    }

    private boolean silent(long now) {
        return now - lastCall >= SILENCE;
    }

    /** The counters as they stood before a failure. Calls that succeed need not know of it. */
    private static final class ErrorWindow {
        final long opened;
        private final LongAdder failures = new LongAdder();
        private final DependencyCounters counters;
        private final long successesBefore;
        private volatile long latest;

        ErrorWindow(DependencyCounters counters, long opened) {
            this.counters = counters;
            this.opened = opened;
            latest = opened;
            successesBefore = successes();
        }

        void failed(long now) {
            failures.increment();
            if (now - latest >= PRECISION) {
                latest = now;
            }
        }

        boolean tooMany(long now) {
            long failed = failures.sum();
            return now - opened < SILENCE && failed > TOO_MANY_ERRORS * (failed + successes() - successesBefore);
        }

        private long successes() {
            return counters.calls(CallOutcome.SUCCESS).sum();
        }
    }
}
