package dev.ballast.resilience.spring.internal.server.shedding;

import dev.ballast.resilience.internal.overload.shedding.ObservedRequest;
import dev.ballast.resilience.internal.overload.shedding.RequestPermit;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.pipeline.gate.Rejection;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.spring.internal.server.inbound.ProblemResponse;
import dev.ballast.resilience.spring.internal.server.inbound.ResponseCounter;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request's claim on the server's capacity. It may be ended any number of times, and the first end counts. */
public final class RequestSlot {

    private final RequestScope scope;
    private final ResponseCounter counter;
    private final @Nullable ObservedRequest observed;
    private volatile Admission admission;

    /** @param observed present if the shedder only observes, and then in charge of its real answer */
    RequestSlot(Admission admission, @Nullable ObservedRequest observed, RequestScope scope, ResponseCounter counter) {
        this.admission = admission;
        this.observed = observed;
        this.scope = scope;
        this.counter = counter;
    }

    /** What to wait for before {@link #enter()}, if anything. */
    public @Nullable PermitWait pending() {
        return admission instanceof PermitWait wait ? wait : null;
    }

    /**
     * Ends the wait, if any. Returns null if the request may run, and otherwise the response that refuses it.
     *
     * @param route where to count the request if its time has run out
     */
    public @Nullable ProblemResponse enter(Supplier<Route> route) {
        Admission decided = decided();
        if (observed == null && counter.endIfOutOfTime(scope, route)) {
            release();
            return ProblemResponse.DEADLINE_SPENT;
        }
        if (decided instanceof Rejection refusal) {
            scope.markShed();
            return ProblemResponse.overloaded(Duration.ofNanos(refusal.retryAfterNanos()));
        }
        if (decided instanceof RequestPermit permit && permit.skipsOptional()) {
            scope.skipOptional();
        }
        return null;
    }

    /** Frees the slot, and teaches the limit what the response says about the server's capacity. */
    public void answered(int status) {
        if ((status >= 400 && status < 500) || cutShortByCaller()) {
            release();
        } else {
            end(status < 400 ? RequestPermit::served : RequestPermit::failed);
        }
    }

    /** The request goes on without its thread. */
    public void leftThread() {
        if (observed != null) {
            observed.leftThread();
        } else if (decided() instanceof RequestPermit permit) {
            permit.leftThread();
        }
    }

    /** Frees the slot, or leaves the queue, and teaches the limit nothing. */
    public void release() {
        end(RequestPermit::release);
    }

    private void end(Consumer<RequestPermit> ending) {
        if (observed != null) {
            observed.end(ending);
        } else if (decided() instanceof RequestPermit permit) {
            ending.accept(permit);
        }
    }

    /** Such a request teaches the limit nothing, or one caller with a tiny deadline could lower it for all. */
    private boolean cutShortByCaller() {
        return scope.degradations().stream().anyMatch(Degradation::excused) || scope.shortOfCallerDeadline();
    }

    private Admission decided() {
        Admission known = admission;
        return known instanceof PermitWait ? finishWaiting() : known;
    }

    // The end of the wait races with the caller's leaving, and a wait may be finished only once.
    private synchronized Admission finishWaiting() {
        if (admission instanceof PermitWait wait) {
            admission = wait.finish();
        }
        return admission;
    }
}
