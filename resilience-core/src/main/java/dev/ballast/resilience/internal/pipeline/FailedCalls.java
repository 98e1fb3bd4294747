package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.ledger.route.Blame;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.FailedCall.Nature;
import dev.ballast.resilience.internal.scope.RequestScope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what a call's failure says of its dependency, and tells the dependency's health and the response. */
final class FailedCalls {
    private FailedCalls() {}

    /** A stale value or a fallback has answered in its place. */
    static void covered(MethodContext method, CallScope call, Failure failure, FailedCall.Cover cover, long now) {
        if (failure.excused()) {
            return;
        }
        Nature nature = natureOf(failure, failure.notStarted() && failure.error() instanceof TimeLimitException);
        method.health.troubles(method.site.method());
        tellHealth(method, failure, nature, now);
        // An outermost call that has answered leaves nothing to explain.
        if (!call.outermost()) {
            record(method, call, failure, cover, nature, now);
        }
    }

    /** The caller gets it. Returns null if it is the caller's own doing. */
    static @Nullable FailedCall escaped(MethodContext method, CallScope call, Failure failure, long began, long now) {
        CallOutcome outcome = CallOutcome.of(failure);
        if ((outcome != CallOutcome.FAILURE && outcome != CallOutcome.REJECTED) || failure.excused()) {
            return null;
        }
        Nature nature = natureOf(
                failure,
                failure.evidence() == HealthEvidence.NONE
                        && (failure.verdict().has(Verdict.Trait.TIMEOUT)
                                || failure.error() instanceof TimeLimitException)
                        && !hadMostOfTheRequestsTime(call, began));
        if (nature == Nature.ANSWER) {
            method.counters.saidNo().increment();
        } else {
            method.health.troubles(method.site.method());
        }
        tellHealth(method, failure, nature, now);
        DrillReach.spread(method, call, now);
        return record(method, call, failure, FailedCall.Cover.NONE, nature, now);
    }

    /** The innermost other dependency whose exception the call has passed on. Its own rejections cost no search. */
    static @Nullable String passedOnFrom(CallScope call, Failure failure) {
        String own = call.site().dependency();
        if (failure.error() instanceof CallRejectedException rejection && own.equals(rejection.dependency())) {
            return null;
        }
        List<FailedCall> failures = call.failuresSoFar();
        FailedCall first = failures.isEmpty() ? null : Blame.firstBehind(failure.error(), failures);
        if (first == null || first.nature() == Nature.ANSWER) {
            return null;
        }
        return first.call().isWithin(call) && !first.dependency().equals(own) ? first.dependency() : null;
    }

    private static Nature natureOf(Failure failure, boolean shortOfTime) {
        if (failure.evidence() != HealthEvidence.SUCCESS) {
            return shortOfTime ? Nature.SHORT_OF_TIME : Nature.FAULT;
        }
        int status = failure.verdict().status();
        return status == 401 || status == 403 ? Nature.DENIAL : Nature.ANSWER;
    }

    /** However short a request's deadline is, the call that has used most of it is why it passed. */
    private static boolean hadMostOfTheRequestsTime(CallScope call, long began) {
        RequestScope request = call.request();
        return request != null && call.timeLeft(began) > request.allowedNanos() / 2;
    }

    private static void tellHealth(MethodContext method, Failure failure, Nature nature, long now) {
        String cause = failure.cause();
        if (nature == Nature.SHORT_OF_TIME || cause.equals(MethodContext.BLOCKED) || cause.equals(EntryStage.SHED)) {
            method.health.skipped(now);
        } else if (nature == Nature.FAULT) {
            method.health.failed(method.counters, now);
        }
    }

    private static FailedCall record(
            MethodContext method, CallScope call, Failure failure, FailedCall.Cover cover, Nature nature, long now) {
        FailedCall failed = new FailedCall(
                call, failure.cause(), failure.error(), cover, nature, method.dependency.underDrill(now));
        call.recordFailure(failed);
        return failed;
    }
}
