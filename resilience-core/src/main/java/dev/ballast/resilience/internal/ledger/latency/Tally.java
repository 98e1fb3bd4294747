package dev.ballast.resilience.internal.ledger.latency;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The attempts that ended in some stretch of time. */
final class Tally {

    private static final long QUICK = Nanos.SECOND / 100_000;
    private static final int FLOOD = 50_000;
    private static final int ONE_IN = 64;

    /** Those whose duration is the time that the dependency needed to answer. */
    final Histogram answers = new Histogram();

    final Histogram others = new Histogram();
    final AtomicInteger timeouts = new AtomicInteger();

    // These two leave out what a drill has struck.
    final AtomicInteger cut = new AtomicInteger();
    final AtomicInteger failed = new AtomicInteger();

    // A lost update only makes the thinning begin later.
    private int quickSuccesses;

    /**
     * Returns for how many of the {@link #answers} the attempt stands: normally one, or none if it is no answer. Threads
     * would spend longer contending for these counts than on a quick success, so a flood of those is sampled.
     */
    int record(@Nullable Failure failure, AttemptOutcome outcome, long nanos, boolean drilled) {
        if (failure != null || drilled || nanos >= QUICK) {
            return recordEach(failure, outcome, nanos, drilled);
        }
        int weight = 1;
        if (quickSuccesses < FLOOD) {
            quickSuccesses++;
        } else if (ThreadLocalRandom.current().nextInt(ONE_IN) == 0) {
            weight = ONE_IN;
        } else {
            return 0;
        }
        answers.record(nanos, weight);
        return weight;
    }

    private int recordEach(@Nullable Failure failure, AttemptOutcome outcome, long nanos, boolean drilled) {
        if (outcome == AttemptOutcome.TIMEOUT) {
            timeouts.incrementAndGet();
        }
        if (!drilled && (failure == null || failure.late() || failure.evidence() == HealthEvidence.SUCCESS)) {
            answers.record(nanos, 1);
            return 1;
        }
        others.record(nanos, 1);
        if (!drilled && outcome == AttemptOutcome.TIMEOUT) {
            cut.incrementAndGet();
        } else if (!drilled && outcome == AttemptOutcome.FAILURE) {
            failed.incrementAndGet();
        }
        return 0;
    }

    Tally add(Tally other) {
        answers.add(other.answers);
        others.add(other.others);
        timeouts.addAndGet(other.timeouts.get());
        cut.addAndGet(other.cut.get());
        failed.addAndGet(other.failed.get());
        return this;
    }

    /** Those that say something about the dependency. */
    long telling() {
        return answers.count() + cut.get() + failed.get();
    }
}
