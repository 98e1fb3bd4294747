package dev.ballast.resilience.internal.failure;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.failure.Verdict.Trait;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * An outcome other than a good result, judged once. Within a pipeline it travels as a value rather than being thrown,
 * so no stage can miss it.
 *
 * @param error what to throw; absent if the method returned
 * @param result what the method returned: a bad result, or a good one that came too late
 * @param late whether the method succeeded, but after its limit
 * @param excused whether it failed only because of a deadline that a remote caller set, and so burns no error budget
 * @param lingering completes when work that was given up on really ends
 */
public record Failure(
        @Nullable Throwable error,
        @Nullable Object result,
        Verdict verdict,
        HealthEvidence evidence,
        boolean late,
        boolean excused,
        @Nullable StopReason stopReason,
        @Nullable CompletionStage<?> lingering) {

    private static final Object NULL_RESULT = new Object();
    private static final Verdict REJECTED = Verdict.of(FailureKind.REJECTED);
    private static final Verdict TIMED_OUT = Verdict.of(FailureKind.TRANSIENT, Trait.TIMEOUT);

    public static Failure thrown(Throwable error, Verdict verdict) {
        return new Failure(error, null, verdict, HealthEvidence.of(verdict), false, false, null, null);
    }

    public static Failure returned(@Nullable Object result, Verdict verdict) {
        return new Failure(null, result, verdict, HealthEvidence.of(verdict), false, false, null, null);
    }

    public static Failure rejected(ResilienceException error) {
        return thrown(error, REJECTED);
    }

    public static Failure abandoned(Throwable error) {
        return thrown(error, Verdict.of(FailureKind.ABANDONED));
    }

    public static Failure overrun(@Nullable Object result) {
        return new Failure(null, result, TIMED_OUT, HealthEvidence.FAILURE, true, false, null, null);
    }

    /** The outcome of a stage as a failure, or null if it is a good result. */
    public static @Nullable Failure in(@Nullable Object outcome) {
        return outcome instanceof Failure failure ? failure : null;
    }

    public FailureKind kind() {
        return verdict.kind();
    }

    /** Whether the attempt never reached the method. */
    public boolean notStarted() {
        return verdict == REJECTED;
    }

    /** Whether the caller left of its own accord, after the dependency had begun to answer. */
    public boolean leftAfterAnswer() {
        return error instanceof CancelledAfterAnswer && kind() == FailureKind.ABANDONED;
    }

    /** The exception, or else the result. One object stands for all results that are null. */
    public Object subject() {
        return error == null ? Objects.requireNonNullElse(result, NULL_RESULT) : error;
    }

    /** The exception, or one that stands for the bad result. */
    public Throwable throwable() {
        return error == null ? new BadResultException(verdict.status()) : error;
    }

    /** For the ledger: a rejection's reason, {@code deadline-exhausted}, {@code timeout}, {@code refused} or {@code error}. */
    public String cause() {
        if (error instanceof CallRejectedException rejection) {
            return rejection.reason();
        }
        if (error instanceof TimeLimitException timeout && timeout.limit().isZero()) {
            return StopReason.DEADLINE_EXHAUSTED.tag();
        }
        return switch (kind()) {
            case REFUSED -> "refused";
            case UNKNOWN_OUTCOME -> StopReason.UNKNOWN_RESULT.tag();
            default -> verdict.has(Trait.TIMEOUT) ? "timeout" : "error";
        };
    }

    /** Whether no layer further out should retry it. */
    public boolean retriesSpent() {
        return (stopReason != null && stopReason.binding())
                || verdict.has(Trait.NO_RETRY)
                || kind() == FailureKind.UNKNOWN_OUTCOME;
    }

    public Failure as(FailureKind kind) {
        return new Failure(error, result, verdict.as(kind), evidence, late, excused, stopReason, lingering);
    }

    public Failure withError(Throwable other) {
        return new Failure(other, null, verdict, evidence, false, excused, stopReason, lingering);
    }

    public Failure withEvidence(HealthEvidence other, boolean nowExcused) {
        return new Failure(error, result, verdict, other, late, nowExcused, stopReason, lingering);
    }

    public Failure stopped(StopReason reason) {
        return new Failure(error, result, verdict, evidence, late, excused, reason, lingering);
    }

    public Failure lingeringUntil(CompletionStage<?> end) {
        return new Failure(error, result, verdict, evidence, late, excused, stopReason, end);
    }

    private static final class BadResultException extends RuntimeException {
        private static final long serialVersionUID = 1;

        BadResultException(int status) {
            super(status == 0 ? "The result was classified as a failure" : "The result has status " + status);
        }
    }
}
