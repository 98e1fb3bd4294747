package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.degradation.Recovery;
import dev.ballast.resilience.internal.drill.Drill;
import dev.ballast.resilience.internal.failure.Causes;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.scope.Abortable;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.settings.Catalog;
import dev.ballast.resilience.internal.settings.Policy;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the method, and judges what comes out. */
final class InvokeStage extends Stage {

    private final Target<Object> target;
    private final Classifier classifier;
    private final Recovery recovery;
    private final DrillFaults drills;
    private final boolean leavesFutureRunning;

    InvokeStage(Site site) {
        super(site);
        target = site.target;
        classifier = site.services.classifier();
        recovery = site.services.ledger().recovery(site.id.dependency());
        drills = new DrillFaults(site);
        leavesFutureRunning = site.resolved.has(Policy.TIME_LIMIT) && !site.settings.get(Catalog.INTERRUPT);
    }

    @Override
    @Nullable
    Object run(Frame frame, long now) {
        Object result;
        try {
            Drill drill = drills.striking(now);
            if (drill != null && drill.fault() == Drill.Fault.OFF) {
                return site.reject("drill", 0);
            }
            site.counters.attempted();
            if (drill != null) {
                drills.inflict(drill, frame);
            }
            result = target.invoke(Site.input(frame));
        } catch (Throwable thrown) {
            return thrownHere(thrown, frame, now);
        }
        return returned(result, frame, now);
    }

    @Override
    void start(Async async, long now, Consumer<@Nullable Object> done) {
        Drill drill = drills.striking(now);
        if (drill != null && drill.fault() == Drill.Fault.OFF) {
            done.accept(site.reject("drill", 0));
            return;
        }
        site.counters.attempted();
        if (drill == null) {
            invoke(async, now, done);
        } else if (drill.fault() == Drill.Fault.LATENCY) {
            drills.delay(drill, async, () -> invoke(async, now, done));
        } else {
            done.accept(thrown(DrillFaults.error(drill), async.frame(), now));
        }
    }

    private void invoke(Async async, long began, Consumer<@Nullable Object> done) {
        Frame frame = async.frame();
        Object returned;
        Frame before = Frame.swap(frame);
        try {
            if (frame.aborted()) {
                throw new CancellationException();
            }
            returned = target.invoke(Site.input(frame));
        } catch (Throwable thrown) {
            done.accept(thrownHere(thrown, frame, began));
            return;
        } finally {
            Frame.swap(before);
        }
        CompletionStage<?> source = Futures.stage(returned);
        Registration hook = frame.onAbortInPlace(() -> {
            if (!(leavesFutureRunning && frame instanceof Abortable attempt && attempt.cut())) {
                Futures.cancel(source);
            }
        });
        source.whenComplete((result, error) -> {
            hook.close();
            async.here(() -> done.accept(
                    error == null ? returned(result, frame, began) : thrown(Causes.unwrap(error), frame, began)));
        });
    }

    private @Nullable Object returned(@Nullable Object result, Frame frame, long began) {
        Verdict verdict = result == null ? null : classifier.classifyResult(result);
        if (result == null || verdict == null) {
            recovery.answered(began);
            return result;
        }
        return site.allowFor(Failure.returned(result, verdict), frame, began, site.clock.nanoTime());
    }

    private Failure thrownHere(Throwable thrown, Frame frame, long began) {
        if (Causes.interruptedHere(thrown)) {
            // If the interrupt was a time limit's, that limit takes it back.
            Thread.currentThread().interrupt();
        }
        Failure failure = thrown(thrown, frame, began);
        return Thread.currentThread().isInterrupted() && !frame.aborted() ? Failure.abandoned(thrown) : failure;
    }

    private Failure thrown(Throwable thrown, Frame frame, long began) {
        long now = site.clock.nanoTime();
        site.services.transactions().attemptThrew(thrown);
        Verdict verdict = classify(thrown);
        if (frame.aborted() && !(thrown instanceof Error) && !verdict.answered()) {
            // Whatever aborted work throws, it only tells of the abort.
            verdict = frame.left(now) <= 0 ? verdict.timedOut() : Verdict.of(FailureKind.ABANDONED);
        }
        return site.allowFor(provingAsItsCause(Failure.thrown(thrown, verdict)), frame, began, now);
    }

    /** An unknown outcome from further in says as much about the dependency as the failure behind it. */
    private Failure provingAsItsCause(Failure failure) {
        UnknownOutcomeException unknown = failure.kind() == FailureKind.UNKNOWN_OUTCOME
                ? Causes.find(failure.throwable(), UnknownOutcomeException.class)
                : null;
        Throwable cause = unknown == null ? null : unknown.getCause();
        return cause == null
                ? failure
                : failure.proving(Failure.thrown(cause, classify(cause)).evidence(), false);
    }

    private Verdict classify(Throwable thrown) {
        return classifier.classify(thrown, site.dependency.settings().get(Catalog.IGNORE));
    }
}
