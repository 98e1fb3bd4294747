package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.internal.admission.Admission;
import dev.ballast.resilience.internal.admission.Permit;
import dev.ballast.resilience.internal.admission.Refusal;
import dev.ballast.resilience.internal.admission.Wait;
import dev.ballast.resilience.internal.dependency.DependencyState;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.settings.Policy;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Admits an attempt through one gate and completes its permit: the one sequence for all four of them. */
final class GateStage extends Stage {

    private static final Failure LOST = Failure.abandoned(new CancellationException("The attempt did not return"));

    private final Policy policy;
    private final DependencyState dependency;
    private final Stage next;

    GateStage(Site site, Policy policy, Stage next) {
        super(site);
        this.policy = policy;
        this.dependency = site.dependency;
        this.next = next;
    }

    @Override
    @Nullable
    Object run(Frame frame, long now) {
        Object admission = admit(frame, now);
        long admittedAt = now;
        if (admission instanceof Wait wait) {
            admission = await(wait, frame);
            admittedAt = site.clock.nanoTime();
        }
        if (!(admission instanceof Permit permit)) {
            return admission;
        }
        Failure failure = LOST;
        try {
            Object outcome = next.run(frame, admittedAt);
            failure = Failure.in(outcome);
            return outcome;
        } finally {
            permit.complete(failure, began(frame, admittedAt));
        }
    }

    @Override
    void start(Async async, long now, Consumer<@Nullable Object> done) {
        Object admission = admit(async.frame(), now);
        if (admission instanceof Wait wait) {
            proceedAfter(wait, async, done);
        } else {
            proceed(admission, async, now, done);
        }
    }

    private void proceedAfter(Wait wait, Async async, Consumer<@Nullable Object> done) {
        AtomicBoolean leftQueue = new AtomicBoolean();
        Async waiting = async.withBackstop(thrown -> {
            Failure failure = Failure.abandoned(thrown);
            done.accept(leftQueue.get() ? failure : afterWait(wait, async.frame(), failure));
        });
        waiting.await(wait.signal(), wait.nanos(), () -> {
            leftQueue.set(true);
            proceed(afterWait(wait, async.frame(), null), async, site.clock.nanoTime(), done);
        });
    }

    private void proceed(Object admission, Async async, long now, Consumer<@Nullable Object> done) {
        if (admission instanceof Permit permit) {
            next.launch(async, now, outcome -> {
                permit.complete(Failure.in(outcome), began(async.frame(), now));
                done.accept(outcome);
            });
        } else {
            done.accept(admission);
        }
    }

    /** A wait at a later gate is no slowness of the dependency. */
    private long began(Frame frame, long admittedAt) {
        return policy == Policy.BREAKER ? Site.call(frame).afterWaits(admittedAt) : admittedAt;
    }

    /** A permit, a wait or a failure. */
    private Object admit(Frame frame, long now) {
        Admission admission;
        try {
            long patience = frame.left(now);
            admission = switch (policy) {
                case BREAKER -> dependency.breaker().admit(key(frame), now, patience);
                case BULKHEAD -> dependency.bulkhead().admit(null, now, patience);
                case THROTTLE -> dependency.throttle().admit(null, now, patience);
                default -> dependency.rateLimit().admit(key(frame), now, patience);
            };
        } catch (RuntimeException badKey) {
            return Failure.thrown(badKey, Verdict.of(FailureKind.CALLER));
        }
        return admission instanceof Refusal refusal
                ? site.reject(refusal.reason(), refusal.retryAfterNanos())
                : admission;
    }

    private @Nullable Object key(Frame frame) {
        return site.target.key(policy, Site.input(frame));
    }

    private Object await(Wait wait, Frame frame) {
        try {
            site.platform.sleeper().await(wait.signal(), wait.nanos());
        } catch (InterruptedException e) {
            return afterWait(wait, frame, site.interrupted(frame));
        }
        return afterWait(wait, frame, null);
    }

    private Object afterWait(Wait wait, Frame frame, @Nullable Failure interrupted) {
        Admission admission = wait.finish();
        long now = site.clock.nanoTime();
        Failure gone = interrupted == null && (frame.left(now) <= 0 || frame.aborted())
                ? site.tooLate(frame, now)
                : interrupted;
        Site.call(frame).waitedUntil(now);
        if (gone == null) {
            return admission instanceof Refusal refusal
                    ? site.reject(refusal.reason(), refusal.retryAfterNanos())
                    : admission;
        }
        if (admission instanceof Permit permit) {
            permit.complete(gone, now);
        }
        return gone;
    }
}
