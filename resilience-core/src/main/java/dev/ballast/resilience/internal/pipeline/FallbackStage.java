package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.failure.Causes;
import dev.ballast.resilience.internal.failure.Discard;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.scope.Abortable;
import dev.ballast.resilience.internal.scope.Call;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.settings.Catalog;
import dev.ballast.resilience.internal.settings.Policy;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers a failure with the method's fallback, and notes the degradation. */
final class FallbackStage extends Stage {

    private final Stage next;
    private final Fallback<Object> fallback;
    private final String reason;
    private final Dimension dimension;
    private final List<Class<?>> except;
    private final boolean hasOwnDeadline;
    private final boolean waitsOnlyForPermits;

    @SuppressWarnings("unchecked") // As for the target.
    FallbackStage(Site site, MethodSpec<?> spec, Stage next) {
        super(site);
        this.next = next;
        fallback = (Fallback<Object>) Objects.requireNonNull(spec.fallback);
        reason = spec.reason;
        dimension = spec.dimension;
        site.services.ledger().expect(reason, dimension);
        except = site.settings.get(Catalog.DEGRADE_EXCEPT);
        hasOwnDeadline = site.resolved.limit(Catalog.TOTAL_LIMIT) != Nanos.FOREVER;
        waitsOnlyForPermits = !site.resolved.has(Policy.STALE) && !site.resolved.has(Policy.HEDGE);
    }

    @Override
    @Nullable
    Object run(Frame frame, long now) {
        Object outcome = next.run(frame, now);
        return outcome instanceof Failure failure ? recover(failure, frame, timeOf(failure, frame, now)) : outcome;
    }

    /** A refusal takes no time beyond its wait for a permit, which spares an open breaker a reading of the clock. */
    private long timeOf(Failure failure, Frame frame, long began) {
        return waitsOnlyForPermits && failure.notStarted() && failure.stopReason() == null
                ? Site.call(frame).afterWaits(began)
                : site.clock.nanoTime();
    }

    private @Nullable Object recover(Failure failure, Frame frame, long now) {
        Throwable cause = accepted(failure, frame, now);
        if (cause == null) {
            return failure;
        }
        try {
            // On this driver the frame is the thread's already.
            Object value = hasOwnDeadline ? apply(cause, frame) : fallback.apply(Site.input(frame), cause);
            return served(value, failure, frame, now);
        } catch (Throwable thrown) {
            return failed(thrown, cause, failure);
        }
    }

    @Override
    void start(Async async, long now, Consumer<@Nullable Object> done) {
        next.launch(async, now, outcome -> {
            Throwable cause =
                    outcome instanceof Failure failure ? accepted(failure, async.frame(), site.clock.nanoTime()) : null;
            if (cause != null && outcome instanceof Failure failure) {
                recoverLater(cause, failure, async, done);
            } else {
                done.accept(outcome);
            }
        });
    }

    private void recoverLater(Throwable cause, Failure failure, Async async, Consumer<@Nullable Object> done) {
        Frame frame = async.frame();
        CompletionStage<?> answer = applyLater(cause, frame);
        Registration hook = frame.onAbortInPlace(() -> Futures.cancel(answer));
        answer.whenComplete((value, error) -> async.here(() -> {
            hook.close();
            if (error == null) {
                done.accept(served(value, failure, frame, site.clock.nanoTime()));
            } else {
                done.accept(frame.aborted() ? Failure.abandoned(error) : failed(Causes.unwrap(error), cause, failure));
            }
        }));
    }

    private CompletionStage<?> applyLater(Throwable cause, Frame frame) {
        try {
            return Futures.stage(apply(cause, frame));
        } catch (Throwable thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }

    /** The exception to hand to the fallback, or null if the failure must propagate. */
    private @Nullable Throwable accepted(Failure failure, Frame frame, long now) {
        boolean replaceable =
                switch (failure.kind()) {
                    case TRANSIENT, FAILED, REFUSED, REJECTED -> true;
                    case UNKNOWN_OUTCOME -> fallback.handlesUnknownOutcome();
                    case CALLER, ABANDONED -> false;
                };
        if (!replaceable || Causes.contains(failure.error(), except) || !site.mayHide(failure, frame, now)) {
            return null;
        }
        Throwable cause = failure.kind() == FailureKind.UNKNOWN_OUTCOME
                ? unknownOutcome(failure.throwable())
                : Causes.unwrap(failure.throwable());
        if (!fallback.handles(cause)) {
            return null;
        }
        // It matters only to what heeds a deadline, so other calls are spared the note.
        if (frame.deadline() != null) {
            Site.call(frame).beginFallback();
        }
        return cause;
    }

    /** As the type that names it, so that no wider overload of the fallback is chosen. */
    private Throwable unknownOutcome(Throwable thrown) {
        UnknownOutcomeException named = Causes.find(thrown, UnknownOutcomeException.class);
        return named == null ? new UnknownOutcomeException(site.id.dependency(), List.of(), thrown) : named;
    }

    private @Nullable Object apply(Throwable cause, Frame frame) throws Throwable {
        Call call = Site.call(frame);
        Frame before = Frame.swap(hasOwnDeadline ? Abortable.afterwards(frame, call, site.platform.aborts()) : frame);
        try {
            return fallback.apply(call.input(), cause);
        } finally {
            Frame.swap(before);
        }
    }

    private @Nullable Object served(@Nullable Object value, Failure failure, Frame frame, long now) {
        Discard.outcome(failure);
        if (failure.verdict().has(Verdict.Trait.UNRECOGNISED)) {
            site.logOnce(
                    "was answered by the fallback. To let it propagate, add it to @Degradable(except = ...).",
                    failure.throwable());
        }
        site.degraded(frame, reason, dimension, failure, now);
        return value;
    }

    private Failure failed(Throwable thrown, Throwable cause, Failure failure) {
        if (Causes.interruptedHere(thrown)) {
            Thread.currentThread().interrupt();
        }
        if (Causes.chain(thrown).contains(cause)) {
            Discard.outcome(failure);
            return failure.throwing(thrown);
        }
        site.counters.brokenFallbacks().increment();
        site.logOnce("was thrown by the fallback, so the original failure propagates.", thrown);
        Throwable original = failure.error();
        // An exception that is thrown again and again must not collect them without end.
        if (original != null && Arrays.stream(original.getSuppressed()).noneMatch(thrown.getClass()::isInstance)) {
            original.addSuppressed(thrown);
        }
        return failure;
    }
}
