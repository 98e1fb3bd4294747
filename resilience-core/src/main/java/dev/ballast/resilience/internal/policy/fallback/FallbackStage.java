package dev.ballast.resilience.internal.policy.fallback;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.CompletionStages;
import dev.ballast.resilience.internal.pipeline.EntryStage;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers a failure with the method's fallback, and notes the degradation. */
final class FallbackStage extends Stage.Around {

    private static final String NOT_OPTIONAL = "not-optional";

    private final Fallback<Object> fallback;
    private final Dimension dimension;
    private final List<Class<?>> except;
    private final boolean translates;
    private final boolean hasOwnDeadline;
    private final boolean waitsOnlyForPermits;
    private volatile boolean reportedHiddenCause;

    @SuppressWarnings("unchecked") // As for the target.
    FallbackStage(MethodContext method, Stage next) {
        super(method, next);
        FallbackDeclaration<?> declared = Objects.requireNonNull(method.declaration.find(FallbackDeclaration.class));
        fallback = (Fallback<Object>) declared.fallback();
        dimension = declared.dimension();
        method.services.ledger().expect(method.declaration.reason(), dimension);
        except = method.settings.get(FallbackPolicy.DEGRADE_EXCEPT);
        translates = method.settings.get(FallbackPolicy.TRANSLATES);
        hasOwnDeadline = method.terms.totalLimit() != Nanos.FOREVER;
        waitsOnlyForPermits = next.find(Stage.SlowToRefuse.class) == null;
        Throwable rejection = new CallRejectedException(method.site.dependency(), EntryStage.SHED, Duration.ZERO);
        method.optionality.declare(!translates
                && !CauseChain.contains(rejection, except)
                && fallback.handles(rejection)
                && !fallback.alwaysThrows(rejection));
        reportIfWronglyOptional();
    }

    private void reportIfWronglyOptional() {
        if (!translates
                && !method.optionality.answersRejections()
                && DependencySettings.isDeclared(method.settings, "optional")) {
            method.report(
                    NOT_OPTIONAL,
                    "Its dependency is declared optional, but its fallback does not answer a CallRejectedException. So it"
                            + " counts as critical, and is never skipped.",
                    "Let the fallback return a value for that exception, or declare the dependency critical.");
        }
    }

    @Override
    public boolean needsScopeOnlyToFail() {
        return next.needsScopeOnlyToFail();
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        Object outcome = next.run(scope, now);
        if (!(outcome instanceof Failure failure)) {
            return outcome;
        }
        Object answer = recover(failure, scope, timeOf(failure, scope, now));
        return callsAfterAll(failure, answer, scope) ? run(scope, method.clock.nanoTime()) : answer;
    }

    /** Skipping a call is only a saving. If nothing has answered in its place, it is made, and cannot be skipped again. */
    private boolean callsAfterAll(Failure failure, @Nullable Object answer, Scope scope) {
        boolean unanswered = answer instanceof Failure
                && EntryStage.skipped(failure)
                && method.target.replaceable(MethodContext.input(scope));
        if (unanswered) {
            MethodContext.call(scope).forbidSkipping();
        }
        return unanswered;
    }

    /** When the failure came. A refusal takes no time beyond its wait, so an open breaker needs no reading of the clock. */
    private long timeOf(Failure failure, Scope scope, long began) {
        return waitsOnlyForPermits && failure.notStarted() && failure.stopReason() == null
                ? MethodContext.call(scope).afterWaits(began)
                : method.clock.nanoTime();
    }

    private @Nullable Object recover(Failure failure, Scope scope, long now) {
        Throwable cause = accepted(failure, scope, now);
        if (cause == null) {
            return failure;
        }
        try {
            // On this driver the scope is the thread's already.
            Object value = hasOwnDeadline ? apply(cause, scope) : fallback.apply(MethodContext.input(scope), cause);
            return served(value, failure, scope, now);
        } catch (Throwable thrown) {
            return failed(thrown, cause, failure);
        }
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        next.launch(async, now, outcome -> {
            if (outcome instanceof Failure failure) {
                recoverLater(failure, async, answer -> {
                    if (callsAfterAll(failure, answer, async.scope())) {
                        launch(async, method.clock.nanoTime(), done);
                    } else {
                        done.accept(answer);
                    }
                });
            } else {
                done.accept(outcome);
            }
        });
    }

    private void recoverLater(Failure failure, AsyncContext async, Consumer<@Nullable Object> done) {
        Scope scope = async.scope();
        Throwable cause = accepted(failure, scope, method.clock.nanoTime());
        if (cause == null) {
            done.accept(failure);
            return;
        }
        CompletionStage<?> answer = applyLater(cause, scope);
        Registration hook = scope.onCancelInPlace(() -> CompletionStages.cancel(answer));
        answer.whenComplete((value, error) -> async.runHere(() -> {
            hook.close();
            if (error == null) {
                done.accept(served(value, failure, scope, method.clock.nanoTime()));
            } else {
                done.accept(scope.cancelled() ? Failure.abandoned(error) : failed(thrownBy(error), cause, failure));
            }
        }));
    }

    private boolean passesOnWhatIsThrown() {
        return translates || fallback.takesEveryException();
    }

    /** A translation loses only the wrapper that a future adds. */
    private Throwable thrownBy(Throwable error) {
        if (!passesOnWhatIsThrown()) {
            return CauseChain.unwrap(error);
        }
        Throwable inside = error instanceof CompletionException ? error.getCause() : null;
        return inside == null ? error : inside;
    }

    private CompletionStage<?> applyLater(Throwable cause, Scope scope) {
        try {
            return CompletionStages.stage(apply(cause, scope));
        } catch (Throwable thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }

    /** The exception to hand to the fallback, or null if the failure must propagate. */
    private @Nullable Throwable accepted(Failure failure, Scope scope, long now) {
        if (!isOffered(failure)
                || CauseChain.contains(failure.error(), except)
                || !method.mayReplace(failure, scope, now)) {
            return null;
        }
        Throwable cause = failure.kind() == FailureKind.UNKNOWN_OUTCOME
                ? unknownOutcome(failure.throwable())
                : CauseChain.unwrap(failure.throwable());
        if (!fallback.handles(cause)) {
            reportHiddenCause(cause);
            return null;
        }
        MethodContext.call(scope).beginFallback();
        return cause;
    }

    private boolean isOffered(Failure failure) {
        if (fallback.takesEveryException()) {
            return failure.error() != null && failure.kind() != FailureKind.ABANDONED;
        }
        return switch (failure.kind()) {
            case TRANSIENT, FAILED, REFUSED, REJECTED -> true;
            case UNKNOWN_OUTCOME -> fallback.handlesUnknownOutcome();
            case CALLER, ABANDONED -> false;
        };
    }

    /** A fallback for {@code IOException}, say, never gets the one inside a client's own exception. */
    private void reportHiddenCause(Throwable unanswered) {
        Throwable hidden = reportedHiddenCause || unanswered instanceof ResilienceException
                ? null
                : CauseChain.chain(unanswered).stream()
                        .filter(fallback::handles)
                        .findFirst()
                        .orElse(null);
        if (hidden != null) {
            reportedHiddenCause = true;
            method.report(
                    "fallback-not-reached",
                    "No fallback answered a " + unanswered.getClass().getName() + ". One takes its cause, a "
                            + hidden.getClass().getName() + ", but causes are not searched.",
                    "Add an overload that takes " + unanswered.getClass().getSimpleName() + ".");
        }
    }

    /** As an {@link UnknownOutcomeException}, so that the fallback for that type is chosen, and not a wider overload. */
    private Throwable unknownOutcome(Throwable thrown) {
        UnknownOutcomeException named = CauseChain.find(thrown, UnknownOutcomeException.class);
        return named == null ? new UnknownOutcomeException(method.site.dependency(), List.of(), thrown) : named;
    }

    private @Nullable Object apply(Throwable cause, Scope scope) throws Throwable {
        CallScope call = MethodContext.call(scope);
        Scope before = Scope.swap(
                hasOwnDeadline ? CancellationScope.forFallback(scope, call, method.platform.cancellations()) : scope);
        try {
            return fallback.apply(call.input(), cause);
        } finally {
            Scope.swap(before);
        }
    }

    private @Nullable Object served(@Nullable Object value, Failure failure, Scope scope, long now) {
        DiscardedResults.outcome(failure);
        if (failure.verdict().has(Verdict.Trait.UNRECOGNISED)) {
            method.logOnce(
                    fallback.takesEveryException()
                            ? "was answered by the fallback. To let it propagate, list it in the property degradable.except."
                            : "was answered by the fallback. To let it propagate, add it to @Degradable(except = ...).",
                    failure.throwable());
        }
        if (!translates && failure.error() instanceof CallRejectedException && method.optionality.observe(true)) {
            method.services.findings().withdraw(NOT_OPTIONAL, method.site.dependency(), method.place);
        }
        method.degraded(scope, FailedCall.Cover.FALLBACK, dimension, failure, now);
        return value;
    }

    private Failure failed(Throwable thrown, Throwable cause, Failure failure) {
        if (CauseChain.interruptedHere(thrown)) {
            Thread.currentThread().interrupt();
        }
        if (passesOnWhatIsThrown() || CauseChain.chain(thrown).contains(cause)) {
            // It declined. One that merely broke may answer the next time.
            if (cause instanceof CallRejectedException && method.optionality.observe(false)) {
                reportIfWronglyOptional();
            }
            DiscardedResults.outcome(failure);
            return failure.withError(thrown);
        }
        method.counters.named(FallbackPolicy.BROKEN_FALLBACKS).increment();
        method.logOnce(
                "was thrown by the fallback, so the original failure propagates. If the caller is meant to get it,"
                        + " set @Degradable(translates = true).",
                thrown);
        Throwable original = failure.error();
        // An exception that is thrown again and again must not collect them without end.
        if (original != null && Arrays.stream(original.getSuppressed()).noneMatch(thrown.getClass()::isInstance)) {
            original.addSuppressed(thrown);
        }
        return failure;
    }
}
