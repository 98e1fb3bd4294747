package dev.ballast.resilience.internal.ledger.latency;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The attempts that ended in some stretch of time. */
final class Tally {

    /** Those whose duration is the time that the dependency needed to answer. */
    final Histogram answers = new Histogram();

    final Histogram others = new Histogram();
    final AtomicInteger timeouts = new AtomicInteger();

    // These two leave out what a drill has struck.
    final AtomicInteger cut = new AtomicInteger();
    final AtomicInteger failed = new AtomicInteger();

    /** Returns whether the attempt is one of the {@link #answers}. */
    boolean record(@Nullable Failure failure, AttemptOutcome outcome, long nanos, boolean drilled) {
        if (outcome == AttemptOutcome.TIMEOUT) {
            timeouts.incrementAndGet();
        }
        if (!drilled && (failure == null || failure.late() || failure.evidence() == HealthEvidence.SUCCESS)) {
            answers.record(nanos);
            return true;
        }
        others.record(nanos);
        if (!drilled && outcome == AttemptOutcome.TIMEOUT) {
            cut.incrementAndGet();
        } else if (!drilled && outcome == AttemptOutcome.FAILURE) {
            failed.incrementAndGet();
        }
        return false;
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
