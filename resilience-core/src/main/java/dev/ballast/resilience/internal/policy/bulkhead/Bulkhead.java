package dev.ballast.resilience.internal.policy.bulkhead;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.overload.limit.ConcurrencyLimit;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.Gate;
import dev.ballast.resilience.internal.pipeline.gate.Nest;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.pipeline.gate.Rejection;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the calls in flight against a limit, with an optional bounded queue that is served in order. A change of settings
 * brings another object, with the same permits and the same queue.
 */
public final class Bulkhead implements Gate {

    static final Rejection FULL = new Rejection("bulkhead-full", 0);
    private static final int MAX_STRIPES = 8;

    private final ConcurrencyLimit limit;

    private final long maxWait;
    private final int maxQueue;
    private final StripedPermits permits;
    private final Permit[] slots;
    private final WaitingLine line;

    /** With a fixed limit. */
    public Bulkhead(Settings settings, int max) {
        this(settings, () -> max, new StripedPermits(Math.min(MAX_STRIPES, Integer.highestOneBit(max))), null);
        permits.expectLimit(max);
    }

    /** With a limit that may change, and that learns from each call. */
    public Bulkhead(Settings settings, ConcurrencyLimit limit) {
        this(settings, limit, new StripedPermits(1), null);
    }

    private Bulkhead(Settings settings, ConcurrencyLimit limit, StripedPermits permits, @Nullable WaitingLine line) {
        this.limit = limit;
        this.permits = permits;
        slots = IntStream.range(0, permits.stripes())
                .mapToObj(stripe -> new Slot(stripe, null))
                .toArray(Permit[]::new);
        maxWait = settings.nanos(BulkheadPolicy.BULKHEAD_MAX_WAIT);
        maxQueue = Objects.requireNonNullElse(
                settings.find(BulkheadPolicy.MAX_QUEUE), settings.get(BulkheadPolicy.MAX_CONCURRENT));
        this.line = line == null ? new WaitingLine(this) : line;
    }

    /** Calls in flight count against the new limit. Those that wait keep their place, and gain from a higher one. */
    Bulkhead changedTo(Settings settings, ConcurrencyLimit next) {
        permits.expectLimit(settings.get(BulkheadPolicy.MAX_CONCURRENT));
        Bulkhead successor = new Bulkhead(settings, next, permits, line);
        line.latest = successor;
        serveQueue();
        return successor;
    }

    ConcurrencyLimit algorithm() {
        return limit;
    }

    @Override
    public Admission admit(@Nullable Object key, long now, long timeLeft) {
        return acquire(List.of(), timeLeft);
    }

    /** Each attempt lends its slot to one nested call at a time. Those that run beside that one need their own. */
    @Override
    public Admission admitNested(List<Nest> around, @Nullable Object key, long now, long timeLeft) {
        for (Nest nest : around) {
            if (nest.borrow()) {
                return new Loan(nest);
            }
        }
        return acquire(around, timeLeft);
    }

    private Admission acquire(List<Nest> around, long timeLeft) {
        Permit permit = line.length == 0 ? tryAcquire() : null;
        if (permit != null) {
            return permit;
        }
        long nanos = Math.min(maxWait, timeLeft);
        if (nanos <= 0) {
            return refuse();
        }
        Waiter waiter = new Waiter(nanos, around);
        if (!line.enqueue(waiter, maxQueue)) {
            return refuse();
        }
        // A permit may have come back before the queue showed this waiter.
        serveQueue();
        around.forEach(this::lendToWaiter);
        return waiter;
    }

    public int inUse() {
        return permits.inUse();
    }

    public int limit() {
        return limit.current();
    }

    public int queued() {
        return line.length;
    }

    @Nullable
    Permit tryAcquire() {
        int stripe = permits.tryAcquire(limit.current());
        if (stripe == StripedPermits.NONE) {
            return null;
        }
        ConcurrencyLimit.Learner learner = limit.admitted();
        return learner == null ? slots[stripe] : new Slot(stripe, learner);
    }

    private Rejection refuse() {
        limit.refused();
        return FULL;
    }

    private void released() {
        if (line.length > 0) {
            serveQueue();
        }
    }

    private void serveQueue() {
        for (Waiter next = line.grantNext(); next != null; next = line.grantNext()) {
            next.signal().complete(true);
        }
    }

    private void lendToWaiter(Nest lender) {
        Waiter next = line.grantLoan(lender);
        if (next != null) {
            next.signal().complete(true);
        }
    }

    /** Completes when the attempt's work has really ended and no nested call has its slot. Null if that is so now. */
    private static @Nullable CompletionStage<?> stillInUse(@Nullable Failure failure, @Nullable Nest nest) {
        CompletionStage<?> lingering = failure == null ? null : failure.lingering();
        CompletionStage<?> loan = nest == null ? null : nest.loan();
        if (lingering == null || loan == null) {
            return lingering == null ? loan : lingering;
        }
        return CompletableFuture.allOf(lingering.toCompletableFuture(), loan.toCompletableFuture());
    }

    /** A permit that is given back only when nothing uses it any more. */
    private abstract static class Held extends Permit {
        @Override
        public final void complete(@Nullable Failure failure, long admittedAt) {
            release(failure, admittedAt, stillInUse(failure, null));
        }

        @Override
        public final void complete(@Nullable Failure failure, long admittedAt, Nest nest) {
            release(failure, admittedAt, stillInUse(failure, nest));
        }

        abstract void release(@Nullable Failure failure, long admittedAt, @Nullable CompletionStage<?> after);
    }

    private final class Slot extends Held {
        private final int stripe;
        private final ConcurrencyLimit.@Nullable Learner learner;

        Slot(int stripe, ConcurrencyLimit.@Nullable Learner learner) {
            this.stripe = stripe;
            this.learner = learner;
        }

        @Override
        void release(@Nullable Failure failure, long admittedAt, @Nullable CompletionStage<?> after) {
            if (learner != null) {
                learner.ended(failure);
            }
            if (after == null) {
                permits.release(stripe);
                released();
            } else {
                after.whenComplete((result, error) -> {
                    permits.release(stripe);
                    released();
                });
            }
        }
    }

    /** The slot of an enclosing attempt, in the hands of a nested call. */
    private final class Loan extends Held {
        private final Nest lender;

        Loan(Nest lender) {
            this.lender = lender;
        }

        @Override
        void release(@Nullable Failure failure, long admittedAt, @Nullable CompletionStage<?> after) {
            if (after == null) {
                giveBack();
            } else {
                after.whenComplete((result, error) -> giveBack());
            }
        }

        private void giveBack() {
            lender.giveBack();
            if (line.length > 0) {
                lendToWaiter(lender);
            }
        }
    }

    final class Waiter extends PermitWait {
        final List<Nest> around;
        Admission granted = FULL;

        Waiter(long nanos, List<Nest> around) {
            super(nanos);
            this.around = around;
        }

        Bulkhead bulkhead() {
            return Bulkhead.this;
        }

        void borrowFrom(Nest lender) {
            granted = new Loan(lender);
        }

        @Override
        public Admission finish() {
            // This takes the lock under which permits are granted, so afterwards no grant can come.
            line.leave(this);
            return granted == FULL ? refuse() : granted;
        }
    }
}
