package dev.ballast.resilience.internal.policy.timelimit;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.observe.ObservedAttempt;
import dev.ballast.resilience.internal.pipeline.observe.ObservingStage;
import java.time.Duration;

/** Counts the attempts that outlast their limit or the call's. The other observed policies see those fail at the limit. */
final class ObservedTimeLimit implements ObservingStage.Observer {

    static final String ACTION = "timeout";

    private static final Verdict TIMED_OUT = Verdict.of(FailureKind.TRANSIENT).timedOut();

    private final MethodContext method;
    private final long attemptLimit;
    private final long fairTime;

    ObservedTimeLimit(MethodContext method) {
        this.method = method;
        attemptLimit = method.settings.nanos(TimeLimitPolicy.ATTEMPT_LIMIT);
        fairTime = MethodContext.fairTime(attemptLimit, method.settings.nanos(TimeLimitPolicy.TOTAL_LIMIT));
    }

    @Override
    public void join(ObservedAttempt attempt, long now) {
        attempt.then(() -> {
            long limit = Math.max(1, Math.min(attemptLimit, attempt.totalLeft(method.clock.nanoTime())));
            attempt.limit(limit, ACTION, () -> timeout(limit));
            return null;
        });
    }

    private Failure timeout(long limit) {
        Failure failure = Failure.thrown(
                new TimeLimitException(method.site.dependency(), Duration.ofNanos(limit), null), TIMED_OUT);
        return limit < fairTime ? failure.withEvidence(HealthEvidence.NONE, false) : failure;
    }
}
