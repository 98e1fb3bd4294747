package dev.ballast.resilience.internal.policy.timelimit;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.ledger.observation.RecentLatencies;
import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds each attempt to its own limit and the call's deadline. */
final class TimeLimitStage extends Stage.Around {

    /** An answer this soon after the limit merely raced the cancellation. It does not show that the work ignores one. */
    private static final long TIME_TO_STOP = Nanos.SECOND / 20;

    final RecentLatencies latencies;

    private final long attemptLimit;
    private final boolean isolate;
    private final boolean staysInTransactions;
    private final boolean interrupt;

    TimeLimitStage(MethodContext method, Stage next) {
        super(method, next);
        latencies = method.memory.keep(TimeLimitStage.class, RecentLatencies.class, RecentLatencies::new);
        attemptLimit = method.terms.attemptLimit();
        isolate = method.settings.get(TimeLimitPolicy.ISOLATE);
        staysInTransactions = method.declaration.find(StaysInTransactions.class) != null;
        interrupt = method.settings.get(TimeLimitPolicy.INTERRUPT);
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        boolean stays = !isolate
                || (staysInTransactions && method.services.transactions().active());
        return stays ? runHere(scope, now) : runIsolated(scope, now);
    }

    private @Nullable Object runHere(Scope scope, long now) {
        CancellationScope work = limited(scope, now);
        Registration timer = method.platform.scheduler().schedule(work.timeLeft(now), work::cancel);
        Scope before = Scope.swap(work);
        Object outcome;
        try (timer) {
            attach(work);
            outcome = next.run(work, now);
        } finally {
            work.finish();
            work.detachThread();
            Scope.swap(before);
        }
        boolean callerInterrupted = Thread.currentThread().isInterrupted() && !scope.cancelled();
        return callerInterrupted && outcome instanceof Failure failure
                ? failure.as(FailureKind.ABANDONED).withEvidence(HealthEvidence.NONE, false)
                : settle(outcome, work, now);
    }

    private @Nullable Object runIsolated(Scope scope, long now) {
        CancellationScope work = limited(scope, now);
        Race race = new Race(scope, work, now, true);
        if (!race.launch(
                AsyncContext.capture(work, method.platform),
                () -> race.ended(attached(work, () -> next.run(work, now))))) {
            return callersThread(scope) == null ? method.reject(MethodContext.POOL_FULL, 0) : runHere(scope, now);
        }
        try {
            method.platform.sleeper().await(race.decided, Nanos.FOREVER);
            return race.outcome();
        } catch (InterruptedException e) {
            work.cancel();
            Object outcome = race.outcome();
            Failure interrupted = method.interrupted(scope);
            if (scope.cancelled() || !(outcome instanceof Failure failure)) {
                return outcome;
            }
            DiscardedResults.outcome(failure);
            return interrupted.lingeringUntil(race.end);
        }
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        start(async, now, isolate, done);
    }

    private void start(AsyncContext async, long now, boolean isolated, Consumer<@Nullable Object> done) {
        CancellationScope work = limited(async.scope(), now);
        AsyncContext inner = async.in(work);
        Race race = new Race(async.scope(), work, now, isolated);
        // A method may block before it returns its future, so that part is interrupted like any other.
        Runnable begin = () -> attached(work, () -> {
            next.launch(inner, now, race::ended);
            return null;
        });
        if (!isolated) {
            begin.run();
        } else if (!race.launch(inner, begin)) {
            // Any other thread may be an event loop, which the method must not block.
            if (callersThread(async.scope()) == Thread.currentThread()) {
                start(async, now, false, done);
            } else {
                done.accept(method.reject(MethodContext.POOL_FULL, 0));
            }
            return;
        }
        race.decided.thenAccept(inTime -> {
            if (inTime && !isolated) {
                async.runHere(() -> done.accept(race.outcome()));
            } else {
                async.runLater(() -> done.accept(race.outcome()));
            }
        });
    }

    /** The pool's thread that a call around this one holds. With one, a full pool is no reason to refuse this call. */
    private @Nullable Thread callersThread(Scope scope) {
        return method.dependency
                .isolated()
                .threadAround(MethodContext.call(scope).parent());
    }

    private CancellationScope limited(Scope scope, long now) {
        return CancellationScope.withDeadline(
                scope,
                Deadline.within(scope.deadline(), method.clock, now, attemptLimit),
                method.platform.cancellations());
    }

    private void attach(CancellationScope work) {
        if (interrupt) {
            work.attachThread();
        }
    }

    private @Nullable Object attached(CancellationScope work, Supplier<@Nullable Object> body) {
        attach(work);
        try {
            return body.get();
        } finally {
            work.detachThread();
        }
    }

    /** Judges work that has ended, in time or not. */
    private @Nullable Object settle(@Nullable Object outcome, CancellationScope work, long began) {
        long now = method.clock.nanoTime();
        if (!(outcome instanceof Failure failure)) {
            latencies.record(now - began);
            return work.wasCancelled() ? overrun(outcome, work, began, now) : outcome;
        }
        // A client that was given the same deadline may fail a moment before the timer strikes.
        boolean late = work.wasCancelled() || work.timeLeft(now) <= 0;
        boolean stands = failure.verdict().answered() || failure.error() instanceof Error || failure.notStarted();
        if (!late || stands) {
            return failure;
        }
        DiscardedResults.outcome(failure);
        work.forbidWrites();
        return timedOut(failure, work, began, now);
    }

    private Failure overrun(@Nullable Object result, CancellationScope work, long began, long now) {
        Failure overrun = method.excuseIfShortOfTime(Failure.overrun(result), work, began, now);
        method.counters.named(TimeLimitPolicy.OVERRUNS).increment();
        if (overrun.evidence() == HealthEvidence.FAILURE && -work.timeLeft(now) > TIME_TO_STOP) {
            method.report(
                    "overrun",
                    "It could not be stopped at its time limit, and returned late.",
                    "Set isolate = true, or register a cancellation hook with Ballast.onCancel.");
        }
        return overrun;
    }

    private Failure timedOut(@Nullable Failure seen, CancellationScope work, long began, long now) {
        Duration limit = Duration.ofNanos(Math.max(1, work.timeLeft(began)));
        Throwable cause = seen == null ? null : seen.error();
        Verdict verdict = (seen == null ? Verdict.of(FailureKind.TRANSIENT) : seen.verdict()).timedOut();
        Failure failure = Failure.thrown(new TimeLimitException(method.site.dependency(), limit, cause), verdict);
        Failure judged = method.excuseIfShortOfTime(failure, work, began, now);
        if (judged.evidence() == HealthEvidence.FAILURE) {
            latencies.record(now - began);
        }
        return judged;
    }

    /** A race between the limit and work that runs elsewhere: on another thread, or behind a future. */
    private final class Race {

        /** True if the work ended in time. */
        final CompletableFuture<Boolean> decided = new CompletableFuture<>();

        final CompletableFuture<@Nullable Object> end = new CompletableFuture<>();
        private final CancellationScope work;
        private final long began;
        private final Registration timer;
        private final boolean isolated;
        private final Registration link;
        private volatile Registration shield = () -> {};

        Race(Scope outer, CancellationScope work, long began, boolean isolated) {
            this.isolated = isolated;
            this.work = work;
            this.began = began;
            timer = method.platform.scheduler().schedule(work.timeLeft(began), this::cancel);
            link = isolated ? outer.onCancelInPlace(this::cancel) : () -> {};
        }

        boolean launch(AsyncContext inner, Runnable body) {
            boolean launched = inner.withBackstop(thrown -> ended(Failure.abandoned(thrown)))
                    .tryRunOn(method.dependency.isolated(), () -> shielded(body));
            if (!launched) {
                ended(null);
            }
            return launched;
        }

        /** As with an executor's task, {@code cancel(false)} lets work that has begun run on. Its limit still holds. */
        private void shielded(Runnable body) {
            try (Registration mine = work.deferGentleCancellation()) {
                shield = mine;
                if (work.wasCancelled()) {
                    mine.close();
                }
                body.run();
            }
        }

        void ended(@Nullable Object outcome) {
            timer.close();
            link.close();
            // Stored before the finish, so that whoever loses the race to cancel finds it.
            end.complete(outcome);
            decide(work.finish());
        }

        @Nullable
        Object outcome() {
            if (!work.wasCancelled() || (!isolated && end.isDone())) {
                return settle(end.join(), work, began);
            }
            work.forbidWrites();
            end.thenAccept(DiscardedResults::outcome);
            long now = method.clock.nanoTime();
            return (work.timeLeft(now) <= 0 ? timedOut(null, work, began, now) : method.tooLate(work, now))
                    .lingeringUntil(end);
        }

        private void cancel() {
            if (work.cancel()) {
                decide(false);
            }
        }

        private void decide(boolean inTime) {
            // First, so that no retry or fallback follows for a caller who has left.
            shield.close();
            decided.complete(inTime);
        }
    }
}
