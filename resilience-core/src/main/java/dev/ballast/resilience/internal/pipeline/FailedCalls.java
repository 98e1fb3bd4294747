package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.RequestScope;
import org.jspecify.annotations.Nullable;

/** Decides whether a call's failure is its dependency's, and if so tells the dependency's health and the response. */
final class FailedCalls {
    private FailedCalls() {}

    /** A stale value or a fallback has answered in its place. */
    static void covered(MethodContext method, CallScope call, Failure failure, FailedCall.Cover cover, long now) {
        if (failure.excused()) {
            return;
        }
        boolean shortOfTime = failure.notStarted() && failure.error() instanceof TimeLimitException;
        tellHealth(method, failure, shortOfTime, now);
        // An outermost call that has answered leaves nothing to explain.
        if (!call.outermost()) {
            record(method, call, failure, cover, shortOfTime, now);
        }
    }

    /** The caller gets it. Returns null if it is an answer, such as "not found", or the caller's own doing. */
    static @Nullable FailedCall escaped(MethodContext method, CallScope call, Failure failure, long began, long now) {
        CallOutcome outcome = CallOutcome.of(failure);
        if ((outcome != CallOutcome.FAILURE && outcome != CallOutcome.REJECTED)
                || failure.excused()
                || failure.evidence() == HealthEvidence.SUCCESS) {
            return null;
        }
        boolean shortOfTime = failure.evidence() == HealthEvidence.NONE
                && (failure.verdict().has(Verdict.Trait.TIMEOUT) || failure.error() instanceof TimeLimitException)
                && !hadMostOfTheRequestsTime(call, began);
        tellHealth(method, failure, shortOfTime, now);
        return record(method, call, failure, FailedCall.Cover.NONE, shortOfTime, now);
    }

    /** However short a request's deadline is, the call that has used most of it is why it passed. */
    private static boolean hadMostOfTheRequestsTime(CallScope call, long began) {
        RequestScope request = call.request();
        return request != null && call.timeLeft(began) > request.allowedNanos() / 2;
    }

    private static void tellHealth(MethodContext method, Failure failure, boolean shortOfTime, long now) {
        String cause = failure.cause();
        if (shortOfTime || cause.equals(MethodContext.BLOCKED) || cause.equals(EntryStage.SHED)) {
            method.health.skipped(now);
        } else if (failure.evidence() != HealthEvidence.SUCCESS) {
            method.health.failed(method.counters, now);
        }
    }

    private static FailedCall record(
            MethodContext method,
            CallScope call,
            Failure failure,
            FailedCall.Cover cover,
            boolean shortOfTime,
            long now) {
        FailedCall failed = new FailedCall(
                call, failure.cause(), failure.error(), cover, shortOfTime, method.dependency.drillRunning(now));
        call.recordFailure(failed);
        return failed;
    }
}
