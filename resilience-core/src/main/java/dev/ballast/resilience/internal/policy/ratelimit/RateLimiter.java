package dev.ballast.resilience.internal.policy.ratelimit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.Gate;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.pipeline.gate.Rejection;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The generic cell rate algorithm. Each call books {@code per / permits} on a schedule, which may run {@code burst}
 * calls ahead of the clock. So any span of time {@code t} admits at most {@code burst + t * permits / per} calls.
 */
public final class RateLimiter implements Gate {

    static final String REASON = "rate-limited";

    private final long interval;
    private final long lead;
    private final long maxWait;
    private final Clock clock;
    private final AtomicLong unkeyed;
    private volatile @Nullable RateLimiter successor;
    private final Cache<Object, AtomicLong> keyed;

    public RateLimiter(Settings settings, Clock clock) {
        Rate rate = Rate.of(settings);
        // Rounded up, so that the rate is never above the one asked for.
        interval = (rate.per() + rate.permits() - 1) / rate.permits();
        lead = Math.min(rate.burst() - 1L, Nanos.FOREVER / interval) * interval;
        maxWait = rate.maxWait();
        this.clock = clock;
        unkeyed = new AtomicLong(clock.nanoTime());
        keyed = Caffeine.newBuilder()
                .maximumSize(rate.maxKeys())
                .executor(Runnable::run)
                .build();
    }

    @Override
    public Admission admit(@Nullable Object key, long now, long timeLeft) {
        AtomicLong schedule = scheduleOf(key, now);
        long at = now;
        boolean reread = false;
        while (true) {
            long bookedUntil = schedule.get();
            long ahead = Math.max(0, bookedUntil - at);
            long wait = ahead - lead;
            if (wait > 0 && !reread) {
                // The caller's reading may be older than the latest booking, which would refuse a call that is due.
                at = clock.nanoTime();
                reread = true;
                continue;
            }
            if (wait > 0 && (wait > maxWait || wait >= timeLeft - (at - now))) {
                return new Rejection(REASON, wait);
            }
            long booking = at + ahead + interval;
            // Two callers may go for the same place on the schedule.
            if (schedule.compareAndSet(bookedUntil, booking)) {
                chargeSuccessors(key, at);
                return wait > 0 ? new Turn(schedule, booking, wait) : Permit.FREE;
            }
        }
    }

    /** A limiter on which as many calls are booked as on this one. Calls in flight stay here, and are charged there too. */
    RateLimiter changedTo(Settings settings) {
        RateLimiter next = new RateLimiter(settings, clock);
        // First, so that a call which races with this is charged twice rather than not at all.
        successor = next;
        long now = clock.nanoTime();
        next.book(null, now, carried(unkeyed, now, next));
        keyed.asMap().forEach((key, schedule) -> next.book(key, now, carried(schedule, now, next)));
        return next;
    }

    /** The time that the bookings take at the next rate. A lower one must not turn a second's calls into hours of debt. */
    private long carried(AtomicLong schedule, long now, RateLimiter next) {
        long ahead = Math.max(0, schedule.get() - now);
        long waiting = Math.max(0, ahead - lead - interval);
        double scale = (double) next.interval / interval;
        return (long) (Math.min((ahead - waiting) * scale, (double) next.lead + next.interval)
                + waiting * Math.min(1, scale));
    }

    private void chargeSuccessors(@Nullable Object key, long now) {
        for (RateLimiter next = successor; next != null; next = next.successor) {
            // Calls that pass at a higher old rate use up the burst, but leave no debt.
            if (next.scheduleOf(key, now).get() - now <= next.lead) {
                next.book(key, now, next.interval);
            }
        }
    }

    private void book(@Nullable Object key, long now, long nanos) {
        if (nanos > 0) {
            scheduleOf(key, now).updateAndGet(until -> now + Math.max(0, until - now) + nanos);
        }
    }

    private AtomicLong scheduleOf(@Nullable Object key, long now) {
        return key == null ? unkeyed : keyed.get(key, any -> new AtomicLong(now));
    }

    /** How many keys are remembered. */
    public long keys() {
        keyed.cleanUp();
        return keyed.estimatedSize();
    }

    private final class Turn extends PermitWait {

        private final AtomicLong schedule;
        private final long booking;

        Turn(AtomicLong schedule, long booking, long wait) {
            super(wait);
            this.schedule = schedule;
            this.booking = booking;
        }

        @Override
        public Admission finish() {
            long due = booking - interval - lead;
            if (clock.nanoTime() - due >= 0) {
                return Permit.FREE;
            }
            return new Permit() {
                @Override
                public void complete(@Nullable Failure failure, long admittedAt) {
                    // Only the last booking can be given back: an earlier one has others queued up behind it.
                    if (failure != null) {
                        schedule.compareAndSet(booking, booking - interval);
                    }
                }
            };
        }
    }
}
