package dev.ballast.resilience.internal.policy.throttle;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.CallTimes;
import dev.ballast.resilience.internal.pipeline.gate.Gate;
import dev.ballast.resilience.internal.pipeline.gate.Nest;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.pipeline.gate.Rejection;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.RandomSource;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Rejects an attempt with probability {@code max(0, (requests - k * accepts) / (requests + 1))}. Both counts decay with
 * the half-life. An attempt is counted when it ends, so calls in flight and calls without evidence weigh nothing.
 */
public final class Throttle implements Gate {

    static final Rejection THROTTLED = new Rejection("throttled", 0);
    private static final int DECAY_STEPS_PER_HALF_LIFE = 100;
    private static final long FORGET_AFTER = 5 * Nanos.SECOND;
    private static final long PROBE_EVERY = Nanos.SECOND;
    // With few calls counted, one failure makes the probability high. Unused probes add up, so such calls still pass.
    private static final int SAVED_PROBES = 3;

    private final Clock clock;
    private final RandomSource random;
    private final CallTimes times;
    private final Permit timedPermit = new CountingPermit(true);
    private final Permit untimedPermit = new CountingPermit(false);
    // Successes while nothing is rejected cannot change that, so they are counted without the lock.
    private final LongAdder quietSuccesses = new LongAdder();

    private double k;
    private double requests;
    private double accepts;
    private long nextProbe;
    private long successesInARow;
    private long firstSuccess;
    private long failureTook;
    private volatile long halfLife;
    private volatile long decayedAt;
    private volatile boolean rejecting;

    public Throttle(Settings settings, Clock clock, RandomSource random) {
        this.k = settings.get(ThrottlePolicy.THROTTLE_K);
        this.halfLife = settings.nanos(ThrottlePolicy.HALF_LIFE);
        this.clock = clock;
        this.random = random;
        decayedAt = clock.nanoTime();
        times = new CallTimes(decayedAt, 0);
        nextProbe = decayedAt - SAVED_PROBES * PROBE_EVERY;
    }

    /** Keeps its counts, and judges them by the new settings. */
    synchronized Throttle changedTo(Settings settings) {
        catchUp(clock.nanoTime());
        k = settings.get(ThrottlePolicy.THROTTLE_K);
        halfLife = settings.nanos(ThrottlePolicy.HALF_LIFE);
        rejecting = probability() > 0;
        return this;
    }

    @Override
    public Admission admit(@Nullable Object key, long now, long timeLeft) {
        return rejecting || decayIsDue(now) ? decide(now) : permit(now);
    }

    /**
     * A call that has passed is not drawn for again by the calls inside it. That ends when one of those fails, so a batch
     * or a retry inside it is still held back.
     */
    @Override
    public Admission admitNested(List<Nest> around, @Nullable Object key, long now, long timeLeft) {
        return rejecting && around.stream().noneMatch(Nest::sawFailure) ? permit(now) : admit(key, now, timeLeft);
    }

    private Permit permit(long now) {
        return times.begin(now) ? timedPermit : untimedPermit;
    }

    /** The formula's value now. However high it is, about one call a second passes as a probe. */
    public synchronized double rejectionProbability() {
        catchUp(clock.nanoTime());
        return probability();
    }

    private synchronized Admission decide(long now) {
        catchUp(now);
        if (!rejecting || random.nextDouble() >= probability() || takeProbe(now)) {
            return permit(now);
        }
        requests++;
        return THROTTLED;
    }

    private boolean takeProbe(long now) {
        long overdue = now - nextProbe;
        if (overdue < 0) {
            return false;
        }
        nextProbe = now - Math.min(overdue, (SAVED_PROBES - 1) * PROBE_EVERY) + PROBE_EVERY;
        return true;
    }

    private synchronized void failed(long began, long now) {
        catchUp(now);
        requests++;
        failureTook = now - began;
        // A call from before the successes began says nothing about the time since.
        if (began - firstSuccess >= 0 || !rejecting) {
            successesInARow = 0;
        }
        rejecting = probability() > 0;
    }

    private synchronized void succeeded(long now) {
        catchUp(now);
        requests++;
        accepts++;
        if (successesInARow++ == 0) {
            firstSuccess = now;
        } else if (rejecting && now - firstSuccess >= FORGET_AFTER + failureTook) {
            // Any call of those first seconds that was going to fail has had the time to.
            requests = successesInARow;
            accepts = successesInARow;
        }
        rejecting = probability() > 0;
    }

    private void catchUp(long now) {
        long successes = quietSuccesses.sumThenReset();
        requests += successes;
        accepts += successes;
        if (decayIsDue(now)) {
            double kept = Math.pow(0.5, (double) (now - decayedAt) / halfLife);
            requests *= kept;
            accepts *= kept;
            decayedAt = now;
        }
    }

    private boolean decayIsDue(long now) {
        return now - decayedAt > halfLife / DECAY_STEPS_PER_HALF_LIFE;
    }

    private double probability() {
        double shortfall = requests - k * accepts;
        int due = times.successesDue();
        return Math.max(0, (shortfall + (1 - k) * due) / (requests + due + 1));
    }

    private final class CountingPermit extends Permit {
        private final boolean timed;

        CountingPermit(boolean timed) {
            this.timed = timed;
        }

        @Override
        public void complete(@Nullable Failure failure, long admittedAt) {
            count(HealthEvidence.of(failure), admittedAt);
        }

        @Override
        public void complete(@Nullable Failure failure, long admittedAt, Nest nest) {
            count(nest.news(HealthEvidence.of(failure)), admittedAt);
        }

        private void count(HealthEvidence evidence, long began) {
            boolean quiet = evidence == HealthEvidence.SUCCESS && !rejecting;
            if (quiet && !timed) {
                quietSuccesses.increment();
                return;
            }
            long now = clock.nanoTime();
            if (timed) {
                times.ended(evidence, began, now);
            }
            // The time that has passed must not age the success of a long call, so it is taken off the counts first.
            if (quiet && !decayIsDue(now)) {
                quietSuccesses.increment();
            } else if (evidence == HealthEvidence.SUCCESS) {
                succeeded(now);
            } else if (evidence == HealthEvidence.FAILURE) {
                failed(began, now);
            }
        }
    }
}
