package dev.ballast.resilience.internal.retry;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.budget.RetryBudget;
import dev.ballast.resilience.internal.failure.Causes;
import dev.ballast.resilience.internal.failure.Discard;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.failure.Verdict.Trait;
import dev.ballast.resilience.internal.scope.AttemptScope;
import dev.ballast.resilience.internal.scope.Call;
import dev.ballast.resilience.internal.scope.Effect;
import dev.ballast.resilience.internal.scope.Effects;
import dev.ballast.resilience.internal.scope.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The retries of one call, from its first failure on. It decides; the driver waits and makes the attempts. */
public final class Retries {

    /** What {@link #afterFailure} returns when there is to be no retry. */
    public static final long STOP = -1;

    private final RetryPolicy policy;
    private final RetryBudget budget;
    private final Frame frame;
    private final Call call;
    private final long began;
    private Failure last;
    private boolean lastDiscarded;
    private int attempts;
    private StopReason reason = StopReason.NOT_TRANSIENT;

    public Retries(RetryPolicy policy, RetryBudget budget, Frame frame, Call call, Failure first, long began) {
        this.policy = policy;
        this.budget = budget;
        this.frame = frame;
        this.call = call;
        this.last = first;
        this.began = began;
    }

    /**
     * The pause before the next attempt, which is then paid for, or {@link #STOP}.
     *
     * @param attempt the frame that the failed attempt ran in
     */
    public long afterFailure(Failure failure, Frame attempt, boolean repeatable, long now) {
        if (failure.notStarted()) {
            // The caller learns more from the last real failure, unless that was a result which has been closed.
            last = lastDiscarded ? failure : last;
            return stop(
                    failure.error() instanceof TimeLimitException
                            ? StopReason.DEADLINE_EXHAUSTED
                            : StopReason.REJECTED);
        }
        attempts++;
        last = failure;
        StopReason obstacle = obstacle(failure, attempt, repeatable, now);
        if (obstacle != null) {
            return stop(obstacle);
        }
        long room = frame.left(now) - policy.minRemaining;
        long retryAfter = failure.verdict().retryAfterNanos();
        if (retryAfter > policy.maxRetryAfter || (retryAfter > 0 && retryAfter > room)) {
            return stop(StopReason.RETRY_AFTER_TOO_LONG);
        }
        if (attempts >= policy.maxAttempts) {
            return stop(StopReason.MAX_ATTEMPTS);
        }
        long pause = policy.pause(attempts, retryAfter, room);
        if (pause > room) {
            return stop(StopReason.DEADLINE_EXHAUSTED);
        }
        if (!budget.trySpend(now)) {
            return stop(StopReason.BUDGET_EXHAUSTED);
        }
        lastDiscarded = failure.result() instanceof AutoCloseable;
        Discard.outcome(failure);
        return pause;
    }

    /** Whether the attempt may start, now that the pause is over. */
    public boolean afterPause(boolean interrupted, long now) {
        boolean overdue = frame.left(now) < Math.max(1, policy.minRemaining);
        if (!interrupted && !overdue && !frame.aborted()) {
            Effect.rewind(call);
            return true;
        }
        last = lastDiscarded ? last.throwing(last.throwable()) : last;
        reason = overdue ? StopReason.DEADLINE_EXHAUSTED : StopReason.INTERRUPTED;
        last = overdue ? last : last.as(FailureKind.ABANDONED);
        return false;
    }

    /** The attempts that reached the method. */
    public int attempts() {
        return attempts;
    }

    /** How the call ends. */
    public Failure giveUp(long now) {
        Failure end = last;
        StopReason why = reason;
        Effects effects = call.effects();
        if (outcomeUnknown(effects)) {
            if (!(end.error() instanceof UnknownOutcomeException)) {
                List<String> keys = effects == null ? List.of() : effects.possibleKeys();
                Discard.outcome(end);
                end = end.throwing(new UnknownOutcomeException(call.site().dependency(), keys, end.throwable()));
            }
            end = end.as(FailureKind.UNKNOWN_OUTCOME);
            why = policy.idempotency == Idempotency.KEYED ? why : StopReason.UNKNOWN_RESULT;
        }
        if (end.error() != null) {
            StopNote.attach(end.error(), call.site(), attempts, why, now);
        }
        return end.stopped(why);
    }

    private @Nullable StopReason obstacle(Failure failure, Frame attempt, boolean repeatable, long now) {
        Verdict verdict = failure.verdict();
        if (failure.kind() == FailureKind.ABANDONED) {
            return Causes.unwrap(failure.throwable()) instanceof Error
                    ? StopReason.NOT_TRANSIENT
                    : StopReason.INTERRUPTED;
        }
        if (failure.kind() == FailureKind.REJECTED) {
            return StopReason.REJECTED;
        }
        if (failure.kind() == FailureKind.UNKNOWN_OUTCOME) {
            return StopReason.UNKNOWN_RESULT;
        }
        Effects effects = call.effects();
        if (!policy.worthRetrying(failure, effects != null && effects.inProgress())) {
            return StopReason.NOT_TRANSIENT;
        }
        if (unsafe(effects, verdict) && outcomeUnknown(effects)) {
            // No retry follows, and the caller is told that it may have happened. So the attempt's tasks may finish.
            return StopReason.UNKNOWN_RESULT;
        }
        if (attempt instanceof AttemptScope failed) {
            failed.giveUp();
        }
        // Read again: another thread of the attempt may have begun the call's first write just before that.
        if (unsafe(call.effects(), verdict)) {
            return StopReason.UNKNOWN_RESULT;
        }
        if (verdict.has(Trait.NO_RETRY) || spentBelow(failure)) {
            return StopReason.RETRIED_BELOW;
        }
        if (policy.transactions.doomedBy(failure) || (attempt instanceof AttemptScope failed && leftChanges(failed))) {
            return StopReason.IN_TRANSACTION;
        }
        if (frame.overdue(now)) {
            return StopReason.DEADLINE_EXHAUSTED;
        }
        return repeatable ? null : StopReason.NOT_REPEATABLE;
    }

    private boolean leftChanges(AttemptScope attempt) {
        return attempt.leftUncommittedWrites() || (attempt.readData() && policy.transactions.holdsChangedEntities());
    }

    private boolean unsafe(@Nullable Effects effects, Verdict verdict) {
        return switch (policy.idempotency) {
            case NATURAL -> false;
            case AUTO -> effects != null && effects.any();
            case KEYED -> effects != null && effects.anyUnkeyed();
            case NONE -> !verdict.has(Trait.NOT_SENT) || (effects != null && effects.anySent());
        };
    }

    private boolean spentBelow(Failure failure) {
        return call.givenUpBelow(failure.result())
                || Causes.chain(failure.error()).stream().anyMatch(call::givenUpBelow)
                || StopNote.spentElsewhere(failure.error(), call.site(), began);
    }

    private boolean outcomeUnknown(@Nullable Effects effects) {
        FailureKind kind = last.kind();
        if (kind == FailureKind.ABANDONED || policy.isTheMethodsAnswer(last)) {
            return false;
        }
        if (kind == FailureKind.UNKNOWN_OUTCOME) {
            return !Causes.contains(last.error(), List.of(UnknownOutcomeException.class));
        }
        return effects != null
                && switch (policy.idempotency) {
                    case NATURAL -> false;
                    case KEYED -> effects.anyOpen();
                    case AUTO, NONE -> effects.any();
                };
    }

    private long stop(StopReason why) {
        reason = why;
        return STOP;
    }
}
