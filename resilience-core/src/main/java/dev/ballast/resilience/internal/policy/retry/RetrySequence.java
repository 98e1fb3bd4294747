package dev.ballast.resilience.internal.policy.retry;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.effects.CallEffects;
import dev.ballast.resilience.internal.effects.Effect;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.failure.Verdict.Trait;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Shutdown;
import dev.ballast.resilience.internal.scope.AttemptScope;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The retries of one call, from its first failure on. It decides; the driver waits and makes the attempts. */
final class RetrySequence {

    /** What {@link #afterFailure} returns when there is to be no retry. */
    static final long STOP = -1;

    private final RetryRules rules;
    private final RetryBudget.Account budget;
    private final Shutdown.Call shutdown;
    private final Scope scope;
    private final CallScope call;
    private final long began;
    private Failure last;
    private boolean lastDiscarded;
    private int attempts;
    private long pause;
    private StopReason reason = StopReason.NOT_TRANSIENT;

    RetrySequence(
            RetryRules rules,
            RetryBudget.Account budget,
            Shutdown.Call shutdown,
            Scope scope,
            Failure first,
            long began) {
        this.rules = rules;
        this.budget = budget;
        this.shutdown = shutdown;
        this.scope = scope;
        this.call = MethodContext.call(scope);
        this.last = first;
        this.began = began;
    }

    /**
     * The pause before the next attempt, which is then paid for, or {@link #STOP}.
     *
     * @param attempt the scope that the failed attempt ran in
     */
    long afterFailure(Failure failure, Scope attempt, boolean repeatable, long now) {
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
        if (payForPause(failure, scope.timeLeft(now), now) == STOP) {
            return STOP;
        }
        lastDiscarded = failure.result() instanceof AutoCloseable;
        DiscardedResults.outcome(failure);
        return pause;
    }

    /** For an observed retry: whether one would be safe and of use after the first failure. The attempt is left alone. */
    boolean wouldBeAllowed(Scope attempt, boolean repeatable, long now) {
        attempts = 1;
        return obstacle(last, attempt, repeatable, now) == null;
    }

    /** The pause before a retry that is allowed, if there is time and budget for it, or else {@link #STOP}. */
    long payForPause(Failure failure, long timeLeft, long now) {
        long room = timeLeft - rules.minRemaining;
        long retryAfter = failure.verdict().retryAfterNanos();
        if (retryAfter > rules.maxRetryAfter || (retryAfter > 0 && retryAfter > room)) {
            return stop(StopReason.RETRY_AFTER_TOO_LONG);
        }
        if (attempts >= rules.maxAttempts) {
            return stop(StopReason.MAX_ATTEMPTS);
        }
        pause = rules.pause(attempts, retryAfter, room);
        if (pause > room) {
            return stop(StopReason.DEADLINE_EXHAUSTED);
        }
        if (shutdown.mustStop()) {
            return stop(StopReason.SHUTTING_DOWN);
        }
        if (!failure.verdict().isConflict() && !budget.trySpend(now)) {
            return stop(StopReason.BUDGET_EXHAUSTED);
        }
        return pause;
    }

    /** A signal that cuts the pause short. Complete it when the pause is over. */
    CompletableFuture<Void> beginPause() {
        return shutdown.beginPause();
    }

    /** Whether the attempt may start, now that the pause is over. */
    boolean afterPause(boolean interrupted, long now) {
        boolean overdue = scope.timeLeft(now) < Math.max(1, rules.minRemaining);
        boolean abandoned = interrupted || scope.cancelled();
        if (!overdue && !abandoned && !shutdown.mustStop()) {
            Effect.rewind(call);
            call.discardReplies(call);
            return true;
        }
        last = lastDiscarded ? last.withError(last.throwable()) : last;
        if (overdue) {
            reason = StopReason.DEADLINE_EXHAUSTED;
        } else if (abandoned) {
            reason = StopReason.INTERRUPTED;
            last = last.as(FailureKind.ABANDONED);
        } else {
            reason = StopReason.SHUTTING_DOWN;
        }
        return false;
    }

    /** The attempts that reached the method. */
    int attempts() {
        return attempts;
    }

    /** The latest pause that was decided on. */
    long pause() {
        return pause;
    }

    Failure lastFailure() {
        return last;
    }

    /** How the call ends. */
    Failure giveUp(long now) {
        Failure end = last;
        StopReason why = reason;
        CallEffects effects = CallEffects.of(call);
        if (outcomeUnknown(effects)) {
            if (!(end.error() instanceof UnknownOutcomeException)) {
                List<String> keys = effects == null ? List.of() : effects.possibleKeys();
                DiscardedResults.outcome(end);
                end = end.withError(new UnknownOutcomeException(call.site().dependency(), keys, end.throwable()));
            }
            end = end.as(FailureKind.UNKNOWN_OUTCOME);
            why = rules.idempotency == Idempotency.KEYED ? why : StopReason.UNKNOWN_RESULT;
        }
        if (end.error() != null) {
            StopNote.attach(end.error(), call.site(), attempts, why, now);
        }
        return end.stopped(why);
    }

    private @Nullable StopReason obstacle(Failure failure, Scope attempt, boolean repeatable, long now) {
        Verdict verdict = failure.verdict();
        if (failure.kind() == FailureKind.ABANDONED) {
            return CauseChain.unwrap(failure.throwable()) instanceof Error
                    ? StopReason.NOT_TRANSIENT
                    : StopReason.INTERRUPTED;
        }
        if (failure.kind() == FailureKind.REJECTED) {
            return StopReason.REJECTED;
        }
        if (failure.kind() == FailureKind.UNKNOWN_OUTCOME) {
            return StopReason.UNKNOWN_RESULT;
        }
        CallEffects effects = CallEffects.of(call);
        if (!rules.worthRetrying(failure, effects != null && effects.inProgress())) {
            return StopReason.NOT_TRANSIENT;
        }
        if (unsafe(effects, verdict) && outcomeUnknown(effects)) {
            // No retry follows, and the caller is told that it may have happened. So the attempt's tasks may finish.
            return StopReason.UNKNOWN_RESULT;
        }
        if (!rules.observed && attempt instanceof AttemptScope failed) {
            failed.giveUp();
        }
        // Read again: another thread of the attempt may have begun the call's first write just before that.
        if (unsafe(CallEffects.of(call), verdict)) {
            return StopReason.UNKNOWN_RESULT;
        }
        if (verdict.has(Trait.NO_RETRY) || rules.leftToSdk(failure) || spentBelow(failure)) {
            return StopReason.RETRIED_BELOW;
        }
        if (rules.transactions.doomedBy(failure)
                || droppedCallersChanges()
                || (attempt instanceof AttemptScope failed && leftChanges(failed))) {
            return StopReason.IN_TRANSACTION;
        }
        if (scope.overdue(now)) {
            return StopReason.DEADLINE_EXHAUSTED;
        }
        return repeatable ? null : StopReason.NOT_REPEATABLE;
    }

    private boolean leftChanges(AttemptScope attempt) {
        if (attempt.leftUncommittedWrites()) {
            return true;
        }
        // The exact question makes an ORM cascade its saves, which an observed retry must not bring about.
        return rules.observed
                ? !rules.transactions.sessionsAreClean()
                : rules.transactions.holdsChangedEntities(attempt::readFrom);
    }

    /** A retry would not make those again, and its success would hide that they are lost. */
    private boolean droppedCallersChanges() {
        return Boolean.TRUE.equals(call.metCallersChanges()) && rules.transactions.sessionsAreClean();
    }

    private boolean unsafe(@Nullable CallEffects effects, Verdict verdict) {
        return switch (rules.idempotency) {
            case NATURAL -> false;
            case AUTO ->
                verdict.has(Trait.UNSEEN_WRITE) || (effects != null && (effects.any() || effects.anyUnrepeatable()));
            case KEYED ->
                effects != null
                        && ((rules.observed ? effects.anyThatTakesNoKey() : effects.anyUnkeyed())
                                || effects.anyUnrepeatable());
            case NONE -> !verdict.has(Trait.NOT_SENT) || (effects != null && effects.anySent());
        };
    }

    private boolean spentBelow(Failure failure) {
        return call.givenUpBelow(failure.subject())
                || call.statusGivenUpBelow(failure.verdict().status())
                || CauseChain.chain(failure.error()).stream().anyMatch(call::givenUpBelow)
                || StopNote.spentElsewhere(failure.error(), call.site(), began);
    }

    private boolean outcomeUnknown(@Nullable CallEffects effects) {
        FailureKind kind = last.kind();
        if (kind == FailureKind.ABANDONED || rules.isTheMethodsAnswer(last)) {
            return false;
        }
        if (kind == FailureKind.UNKNOWN_OUTCOME) {
            return !CauseChain.contains(last.error(), List.of(UnknownOutcomeException.class));
        }
        return effects != null
                && switch (rules.idempotency) {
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
