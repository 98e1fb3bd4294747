package dev.ballast.resilience.internal.policy.breaker;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.Nest;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.pipeline.gate.Rejection;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.RandomSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One breaker. Each phase of being closed or tripped is an object of its own, and a permit belongs to the phase that
 * gave it, so a result from an earlier state changes nothing. The state changes under this object's lock, which a call
 * through a closed or an open breaker never takes.
 */
final class Breaker {

    private static final double JITTER = 0.2;

    static final String REASON = "breaker-open";

    private final Clock clock;
    private final RandomSource random;
    private final Transitions transitions;
    private volatile BreakerSettings settings;
    private volatile Object phase;

    Breaker(BreakerSettings settings, Clock clock, RandomSource random, Observer observer) {
        this.settings = settings;
        this.clock = clock;
        this.random = random;
        transitions = new Transitions((from, to) -> observer.changed(this, from, to));
        phase = new Closed(clock.nanoTime(), 0);
    }

    Admission admit(long now) {
        Object current = phase;
        return current instanceof Closed closed ? closed.admit(now) : ((Tripped) current).admit(now);
    }

    /** A call inside a probe is part of that probe, and needs no slot. */
    Admission admitNested(List<Nest> around, long now) {
        for (Nest nest : around) {
            if (nest.permit() instanceof Probe outer && outer.owner == phase) {
                return new Probe(outer.owner, outer.slot);
            }
        }
        return admit(now);
    }

    BreakerState state(long now) {
        if (phase instanceof Tripped tripped) {
            return tripped.opensUntil - now > 0 ? BreakerState.OPEN : BreakerState.HALF_OPEN;
        }
        return BreakerState.CLOSED;
    }

    /** Adds what a window of calls holds. A tripped breaker has no window. */
    void addWindowStatus(StatusSink status) {
        if (phase instanceof Closed closed && closed.window instanceof CountWindow window) {
            window.addStatus(status);
        }
    }

    /** Tells the observer if the breaker has become half-open. Returns for how long it stays open, or zero. */
    long catchUp(long now) {
        if (!(phase instanceof Tripped tripped)) {
            return 0;
        }
        if (tripped.opensUntil - now <= 0) {
            change(tripped, tripped, BreakerState.HALF_OPEN);
        }
        return Math.max(0, tripped.opensUntil - now);
    }

    /** Stays closed, open or half-open. An open one stays so for the new time, counted from when it opened. */
    synchronized void adopt(BreakerSettings next) {
        BreakerSettings before = settings;
        if (next.equals(before)) {
            return;
        }
        settings = next;
        long now = clock.nanoTime();
        if (phase instanceof Closed closed && next.hasWindowOf(before)) {
            closed.window.judgeBy(next);
        } else if (phase instanceof Closed) {
            phase = new Closed(now, 0);
        } else if (phase instanceof Tripped tripped && tripped.opensUntil - now > 0) {
            tripped.setEnd();
        }
    }

    /** For a breaker that is discarded. The observer hears that it has closed, and nothing after that. */
    void retire() {
        synchronized (this) {
            phase = new Closed(clock.nanoTime(), 0);
            transitions.endWith(BreakerState.CLOSED);
        }
        transitions.deliver();
    }

    /** Opens it as failures would, whatever its state. */
    void open() {
        trip(phase);
    }

    private void trip(Object from) {
        // Many calls may see the threshold crossed; only the first opens the breaker.
        if (phase == from) {
            change(from, new Tripped(clock.nanoTime()), BreakerState.OPEN);
        }
    }

    private void change(Object from, Object to, BreakerState state) {
        synchronized (this) {
            if (phase == from) {
                phase = to;
                transitions.add(state);
            }
        }
        transitions.deliver();
    }

    interface Observer {
        /** Hears each change once and in order, outside the breaker's lock. */
        void changed(Breaker breaker, BreakerState from, BreakerState to);
    }

    private abstract class BreakerPermit extends Permit {
        BreakerPermit(boolean coversNestedCalls) {
            super(coversNestedCalls);
        }

        @Override
        public final HealthEvidence evidence(@Nullable Failure failure, long admittedAt) {
            HealthEvidence evidence = HealthEvidence.of(failure);
            // How long a caller chose to follow a stream says nothing about the dependency's speed.
            boolean slow = evidence == HealthEvidence.SUCCESS
                    && (failure == null || !failure.leftAfterAnswer())
                    && settings.slowCall() != Nanos.FOREVER
                    && clock.nanoTime() - admittedAt >= settings.slowCall();
            return slow ? HealthEvidence.FAILURE : evidence;
        }

        @Override
        public void complete(@Nullable Failure failure, long admittedAt) {
            count(evidence(failure, admittedAt), failure, admittedAt);
        }

        @Override
        public final void complete(@Nullable Failure failure, long admittedAt, Nest nest) {
            count(nest.news(evidence(failure, admittedAt)), failure, admittedAt);
        }

        abstract void count(HealthEvidence evidence, @Nullable Failure failure, long admittedAt);
    }

    private final class Closed {
        private final FailureWindow window;
        private final Permit timed = new Pass(true);
        private final Permit untimed = new Pass(false);

        Closed(long now, long successTakes) {
            window = settings.windowCalls() > 0
                    ? new CountWindow(settings)
                    : new TimeWindow(settings, clock, now, successTakes);
        }

        Permit admit(long now) {
            return window.begin(now) ? timed : untimed;
        }

        private final class Pass extends BreakerPermit {
            private final boolean isTimed;

            Pass(boolean isTimed) {
                super(false);
                this.isTimed = isTimed;
            }

            @Override
            public void complete(@Nullable Failure failure, long admittedAt) {
                // The hot path comes first, and is kept short enough to be inlined.
                if (failure == null && !isTimed && settings.slowCall() == Nanos.FOREVER) {
                    if (window.succeeded(admittedAt)) {
                        trip(Closed.this);
                    }
                } else {
                    super.complete(failure, admittedAt);
                }
            }

            @Override
            void count(HealthEvidence evidence, @Nullable Failure failure, long admittedAt) {
                if (window.ended(evidence, admittedAt, isTimed)) {
                    trip(Closed.this);
                }
            }
        }
    }

    /** Open until a point in time, and half-open from then on. */
    private final class Tripped {
        private final long openedAt;
        // The jitter only shortens, so that "open for at most openFor" holds.
        private final double share = 1 - JITTER * random.nextDouble();
        private volatile long opensUntil;
        private final ProbeRounds rounds = new ProbeRounds(settings.probes(), settings.openFor());

        Tripped(long now) {
            openedAt = now;
            setEnd();
        }

        void setEnd() {
            opensUntil = openedAt + (long) (settings.openFor() * share);
        }

        Admission admit(long now) {
            long left = opensUntil - now;
            if (left > 0) {
                return new Rejection(REASON, left);
            }
            ProbeRounds.Slot slot = rounds.take(now);
            if (slot == null) {
                return new Rejection(REASON, 0);
            }
            change(this, this, BreakerState.HALF_OPEN);
            return new Probe(this, slot);
        }
    }

    private final class Probe extends BreakerPermit {
        private final Tripped owner;
        private final ProbeRounds.Slot slot;

        Probe(Tripped owner, ProbeRounds.Slot slot) {
            super(true);
            this.owner = owner;
            this.slot = slot;
            slot.enter();
        }

        @Override
        void count(HealthEvidence evidence, @Nullable Failure failure, long admittedAt) {
            if (evidence == HealthEvidence.NONE && failure != null && failure.kind() == FailureKind.ABANDONED) {
                slot.cancelled(clock.nanoTime());
            }
            boolean allPassed = slot.leave(evidence);
            if (evidence == HealthEvidence.FAILURE) {
                trip(owner);
            } else if (allPassed) {
                long now = clock.nanoTime();
                change(owner, new Closed(now, now - admittedAt), BreakerState.CLOSED);
            }
        }
    }
}
