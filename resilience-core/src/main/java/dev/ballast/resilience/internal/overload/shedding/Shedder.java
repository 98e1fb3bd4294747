package dev.ballast.resilience.internal.overload.shedding;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.overload.limit.AdaptiveLimit;
import dev.ballast.resilience.internal.overload.limit.CallKind;
import dev.ballast.resilience.internal.overload.limit.Ending;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.pipeline.gate.Rejection;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which requests a server takes on. As it fills up, requests first do without their optional dependencies, then
 * wait briefly in order of importance, and then are refused, the least important first. It never blocks.
 */
public final class Shedder {

    public static final Duration DEFAULT_MAX_QUEUE_AGE = Duration.ofMillis(100);

    private static final Rejection SHED = new Rejection("shed", Nanos.SECOND);
    private static final Importance[] LEVELS = Importance.values();
    private static final int MAX_QUEUE = 64;
    private static final int MAX_LIMIT = 100_000;
    private static final int CRITICAL_EXTRA = 6;
    private static final double NEARLY_FULL = 0.8;
    private static final long PRESSURE_LASTS = Nanos.SECOND;

    private final @Nullable AdaptiveLimit adaptive;
    private final int ceiling;
    private final ServerEntry entry;
    private final ThreadReserve reserve;
    private final StartDelay startDelay = new StartDelay();
    private final long maxQueueAge;
    private final boolean observes;
    private final Clock clock;
    private final List<AdaptiveLifoQueue<Waiter>> queues;
    private final long[] shed = new long[LEVELS.length];
    /** For each level, when a request of that level was last turned away for want of room. */
    private final long[] crowdedOutAt = new long[LEVELS.length];

    private int inFlight;
    private int criticalInFlight;
    private int queued;

    /** For a server whose requests hold no thread from a bounded pool. */
    public Shedder(@Nullable Integer maxConcurrent, Duration maxQueueAge, Clock clock) {
        this(maxConcurrent, maxQueueAge, ServerEntry.OPEN, clock);
    }

    /** For a shedder whose answers are heeded. */
    public Shedder(@Nullable Integer maxConcurrent, Duration maxQueueAge, ServerEntry entry, Clock clock) {
        this(maxConcurrent, maxQueueAge, false, entry, clock);
    }

    /**
     * Creates a shedder.
     *
     * @param maxConcurrent null for an adaptive limit
     * @param maxQueueAge zero for no queue
     * @param observes whether each answer only goes to an {@link ObservedRequest}
     */
    public Shedder(
            @Nullable Integer maxConcurrent, Duration maxQueueAge, boolean observes, ServerEntry entry, Clock clock) {
        InvalidSettingsException.require(
                maxConcurrent == null || maxConcurrent >= 1,
                "resilience.shedding.max-concurrent",
                maxConcurrent,
                "a whole number of 1 or more, or leave it out for an adaptive limit");
        InvalidSettingsException.require(
                !maxQueueAge.isNegative(),
                "resilience.shedding.max-queue-age",
                maxQueueAge,
                "a duration of zero or more, such as 100ms");
        this.maxQueueAge = Nanos.of(maxQueueAge);
        this.observes = observes;
        this.clock = clock;
        reserve = new ThreadReserve(entry.threads(), entry::awaitingThread);
        this.entry = entry;
        ceiling = maxConcurrent == null ? MAX_LIMIT : maxConcurrent;
        adaptive = maxConcurrent == null ? new AdaptiveLimit(Math.min(MAX_LIMIT, entry.threads())) : null;
        queues = Arrays.stream(LEVELS)
                .map(level -> new AdaptiveLifoQueue<Waiter>(Nanos.of(maxQueueAge)))
                .toList();
        Arrays.fill(crowdedOutAt, clock.nanoTime() - PRESSURE_LASTS);
    }

    /**
     * Decides on one request.
     *
     * @param route the same object for all requests to one handler
     * @param timeLeft the nanoseconds until its deadline
     * @return a {@link RequestPermit}, a {@link Rejection}, or a {@link PermitWait} that ends in one of those
     */
    public Admission admit(Importance importance, CallKind route, long now, long timeLeft) {
        Waiter displaced = null;
        Waiter waiter;
        long waitedToStart = adaptive == null ? 0 : entry.waitedToStart();
        synchronized (this) {
            reserve.arrived();
            if (startDelay.isTooLate(now, waitedToStart) && importance != Importance.CRITICAL) {
                return refuse(importance, route, now, true);
            }
            boolean outranked = crowdedOut(importance.ordinal(), now);
            boolean nearlyFull = nearlyFull(route, now);
            if (hasRoom(importance, route, now) && !(outranked && nearlyFull)) {
                return enter(importance, route, now, nearlyFull || crowdedOut(LEVELS.length, now));
            }
            // Waiting is pointless once too little time is left for the work itself.
            long slack = timeLeft - (adaptive == null ? 0 : adaptive.baselineNanos());
            if (outranked || maxQueueAge == 0 || slack <= 0) {
                return refuse(importance, route, now, slack > 0);
            }
            if (queued >= MAX_QUEUE || !reserve.hasThreadsFor(queued + 1)) {
                displaced = displace(importance, now);
                if (displaced == null) {
                    return refuse(importance, route, now, true);
                }
            }
            waiter = new Waiter(importance, route, now, Math.min(maxQueueAge, slack));
            queues.get(importance.ordinal()).add(waiter, now);
            queued++;
        }
        if (displaced != null) {
            displaced.signal().complete(true);
        }
        return waiter;
    }

    public synchronized int limit() {
        if (adaptive == null) {
            return ceiling;
        }
        adaptive.passTime(clock.nanoTime());
        return adaptive.current();
    }

    /** Whether neither the server's threads nor an overload bound the requests in flight. */
    public boolean isUnlimited() {
        return limit() == MAX_LIMIT;
    }

    public synchronized int inFlight() {
        return inFlight;
    }

    public synchronized int queued() {
        return observes ? 0 : queued;
    }

    /** The requests of that level that were refused, or that left the queue unserved. */
    public synchronized long shed(Importance importance) {
        return observes ? 0 : shed[importance.ordinal()];
    }

    public boolean observes() {
        return observes;
    }

    /** What {@link #shed} would be, if it did not only observe. */
    public synchronized long wouldHaveShed(Importance importance) {
        return shed[importance.ordinal()];
    }

    void ended(RequestPermit permit, Ending ending) {
        List<Waiter> answered;
        synchronized (this) {
            // A response can complete and be cancelled at the same time.
            if (permit.ended) {
                return;
            }
            permit.ended = true;
            long now = clock.nanoTime();
            if (adaptive != null && permit.ticket != null) {
                adaptive.leave(permit.ticket, ending, now);
            }
            inFlight--;
            if (permit.importance == Importance.CRITICAL) {
                criticalInFlight--;
            }
            leftThread(permit);
            answered = queued == 0 ? List.of() : serveQueue(now);
        }
        answered.forEach(waiter -> waiter.signal().complete(true));
    }

    synchronized void leftThread(RequestPermit permit) {
        if (permit.holdsThread) {
            permit.holdsThread = false;
            reserve.giveBack();
        }
    }

    private List<Waiter> serveQueue(long now) {
        List<Waiter> answered = new ArrayList<>();
        for (Importance level : LEVELS) {
            AdaptiveLifoQueue<Waiter> queue = queues.get(level.ordinal());
            Waiter next = queue.next(now);
            while (next != null && hasRoom(level, next.route, now)) {
                queue.remove(next);
                queued--;
                next.answer = next.expired(now) ? next.dropped(now) : enter(level, next.route, now, true);
                answered.add(next);
                next = queue.next(now);
            }
        }
        return answered;
    }

    /** Drops the oldest waiter of the lowest level, unless all of them matter more than the newcomer. */
    private @Nullable Waiter displace(Importance newcomer, long now) {
        for (int level = LEVELS.length - 1; level >= newcomer.ordinal(); level--) {
            Waiter oldest = queues.get(level).takeOldest();
            if (oldest != null) {
                queued--;
                oldest.answer = refuse(oldest.importance, oldest.route, now, true);
                return oldest;
            }
        }
        return null;
    }

    /**
     * An adaptive limit is an estimate, so critical requests need not wait for lesser ones to end: they are held to the
     * limit among themselves. A limit set by hand holds for all.
     */
    private boolean hasRoom(Importance importance, CallKind route, long now) {
        if (adaptive == null || inFlight >= ceiling) {
            return inFlight < ceiling;
        }
        int counted = adaptive.counted(now);
        boolean threadsAreShort = reserve.isReached() && (reserve.isKept() || adaptive.mostAreStuck(now));
        if (importance == Importance.CRITICAL) {
            return (!threadsAreShort || criticalInFlight < reserve.usable() * NEARLY_FULL)
                    && (!adaptive.applies(route, now) || criticalInFlight < adaptive.current() + CRITICAL_EXTRA);
        }
        return !threadsAreShort && (!adaptive.applies(route, now) || counted < adaptive.current());
    }

    /** An adaptive limit that refuses nothing says nothing about how much room is left. */
    private boolean nearlyFull(CallKind route, long now) {
        if (adaptive == null) {
            return nearly(inFlight, ceiling);
        }
        return startDelay.isOverloaded()
                || (reserve.isKept() && nearly(inFlight, reserve.usable()))
                || (adaptive.isPressed()
                        && adaptive.applies(route, now)
                        && nearly(adaptive.counted(now), adaptive.current()));
    }

    private static boolean nearly(int used, int limit) {
        return used >= Math.max(1, (int) (NEARLY_FULL * limit));
    }

    /** Whether a request of one of so many top levels was lately turned away. */
    private boolean crowdedOut(int levels, long now) {
        for (int level = 0; level < levels; level++) {
            if (now - crowdedOutAt[level] < PRESSURE_LASTS) {
                return true;
            }
        }
        return false;
    }

    private RequestPermit enter(Importance importance, CallKind route, long now, boolean skipsOptional) {
        inFlight++;
        if (importance == Importance.CRITICAL) {
            criticalInFlight++;
        }
        reserve.take();
        return new RequestPermit(this, importance, adaptive == null ? null : adaptive.admit(route, now), skipsOptional);
    }

    /** A request that was merely short of time, or whose caller left, is no sign of pressure. */
    private Rejection refuse(Importance importance, CallKind route, long now, boolean forWantOfRoom) {
        shed[importance.ordinal()]++;
        if (forWantOfRoom) {
            crowdedOutAt[importance.ordinal()] = now;
            if (adaptive != null) {
                adaptive.refused(route, now);
            }
        }
        return SHED;
    }

    private final class Waiter extends PermitWait {

        private final Importance importance;
        private final CallKind route;
        private final long arrived;
        private @Nullable Admission answer;

        Waiter(Importance importance, CallKind route, long arrived, long nanos) {
            super(nanos);
            this.importance = importance;
            this.route = route;
            this.arrived = arrived;
        }

        @Override
        public Admission finish() {
            synchronized (Shedder.this) {
                if (answer == null) {
                    queues.get(importance.ordinal()).remove(this);
                    queued--;
                    answer = dropped(clock.nanoTime());
                }
                return answer;
            }
        }

        boolean expired(long now) {
            return now - arrived >= nanos();
        }

        Rejection dropped(long now) {
            return refuse(importance, route, now, expired(now) && nanos() == maxQueueAge);
        }
    }
}
