package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.dependency.DependencyState;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.retry.Retries;
import dev.ballast.resilience.internal.retry.RetryPolicy;
import dev.ballast.resilience.internal.scope.AttemptScope;
import dev.ballast.resilience.internal.scope.Frame;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out the pauses that {@link Retries} decides on. */
final class RetryStage extends Stage {

    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    private final Stage next;
    private final RetryPolicy policy;
    private final DependencyState dependency;

    RetryStage(Site site, Stage next) {
        super(site);
        this.next = next;
        dependency = site.dependency;
        policy = new RetryPolicy(site.settings, site.platform.random(), site.services.transactions());
    }

    @Override
    @Nullable
    Object run(Frame frame, long now) {
        dependency.budget().firstAttempt(now);
        Frame attempt = newAttempt(frame);
        Object outcome = runAttempt(attempt, now);
        return outcome instanceof Failure first && concernsRetry(first) ? retry(frame, attempt, first, now) : outcome;
    }

    /** Attempts that may be repeated whatever they write need not be told apart. */
    private Frame newAttempt(Frame frame) {
        return site.id.idempotency() == Idempotency.NATURAL ? frame : new AttemptScope(frame);
    }

    private @Nullable Object runAttempt(Frame attempt, long now) {
        @Nullable Object[] slot = Frame.slot();
        Object before = slot[0];
        slot[0] = attempt;
        try {
            return next.run(attempt, now);
        } finally {
            slot[0] = before;
        }
    }

    private @Nullable Object retry(Frame frame, Frame firstAttempt, Failure first, long began) {
        Retries retries = retries(frame, first, began);
        Frame attempt = firstAttempt;
        Object outcome = first;
        while (outcome instanceof Failure failure && !failure.late()) {
            long pause = decide(retries, failure, attempt);
            if (pause == Retries.STOP || !resume(retries, sleep(pause))) {
                return giveUp(retries);
            }
            attempt = newAttempt(frame);
            outcome = runAttempt(attempt, site.clock.nanoTime());
        }
        return outcome;
    }

    @Override
    void start(Async async, long now, Consumer<@Nullable Object> done) {
        dependency.budget().firstAttempt(now);
        Frame attempt = newAttempt(async.frame());
        next.launch(async.in(attempt), now, outcome -> {
            if (outcome instanceof Failure first && concernsRetry(first)) {
                retryLater(retries(async.frame(), first, now), attempt, first, async, done);
            } else {
                done.accept(outcome);
            }
        });
    }

    private void retryLater(
            Retries retries, Frame attempt, @Nullable Object outcome, Async async, Consumer<@Nullable Object> done) {
        if (!(outcome instanceof Failure failure) || failure.late()) {
            done.accept(outcome);
            return;
        }
        long pause = decide(retries, failure, attempt);
        if (pause == Retries.STOP) {
            done.accept(giveUp(retries));
            return;
        }
        async.sleep(pause, () -> {
            if (resume(retries, false)) {
                Frame another = newAttempt(async.frame());
                next.launch(
                        async.in(another),
                        site.clock.nanoTime(),
                        again -> retryLater(retries, another, again, async, done));
            } else {
                done.accept(giveUp(retries));
            }
        });
    }

    /** A call that never reached the method has no retrying to stop, and is taken out of the budget's count. */
    private boolean concernsRetry(Failure first) {
        if (first.notStarted()) {
            dependency.budget().notAttempted();
        }
        return !first.notStarted() && !first.late();
    }

    private Retries retries(Frame frame, Failure first, long began) {
        return new Retries(policy, dependency.budget(), frame, Site.call(frame), first, began);
    }

    private long decide(Retries retries, Failure failure, Frame attempt) {
        Object input = Site.input(attempt);
        boolean stillRunning = failure.lingering() != null && !site.target.stopsWhenGivenUp();
        boolean repeatable = site.target.repeatable(input) && (!stillRunning || site.target.mayOverlap(input));
        long pause = retries.afterFailure(failure, attempt, repeatable, site.clock.nanoTime());
        return pause > 0 && site.services.skipsPauses().getAsBoolean() ? 0 : pause;
    }

    /** Returns whether the pause was interrupted. */
    private boolean sleep(long pause) {
        try {
            site.platform.sleeper().sleep(pause);
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    private boolean resume(Retries retries, boolean interrupted) {
        boolean goes = retries.afterPause(interrupted, site.clock.nanoTime());
        if (goes) {
            site.counters.retries().increment();
            site.services.listeners().tell(listener -> listener.retrying(site.id, retries.attempts() + 1));
        }
        return goes;
    }

    private Failure giveUp(Retries retries) {
        Failure failure = retries.giveUp(site.clock.nanoTime());
        StopReason reason = Objects.requireNonNull(failure.stopReason());
        site.counters.stops(reason).increment();
        site.services.listeners().tell(listener -> listener.stopped(site.id, retries.attempts(), reason));
        LOG.debug("{}: retrying stopped after {} attempts: {}", site.place, retries.attempts(), reason.tag());
        if (reason == StopReason.NOT_TRANSIENT && policy.undecided(failure)) {
            site.logOnce(
                    "is not known to be transient, so it is not retried. To retry it, add it to @Retryable(on = ...).",
                    failure.throwable());
        }
        return failure;
    }
}
