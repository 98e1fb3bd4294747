package dev.ballast.resilience.spring.internal.client.feign;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.effects.CallEffects;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.RepeatableScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.ClientExchange;
import dev.ballast.resilience.spring.internal.client.policy.HostPipeline;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import dev.ballast.resilience.spring.internal.client.response.TransportFailures;
import feign.Request;
import feign.RetryableException;
import feign.Retryer;
import org.jspecify.annotations.Nullable;

/**
 * The client's own retryer. Within a protected call it may not resend a write that may have taken effect, and it leaves
 * passing failures to a retry of Ballast's. Feign makes a clone for each invocation.
 */
final class FeignRetryer implements Retryer {

    private final Retryer own;
    private final HostPolicies policies;
    /** How many writes the call had made when this invocation began. */
    private final int writesBefore;

    private boolean retried;

    FeignRetryer(Retryer own, HostPolicies policies, int writesBefore) {
        this.policies = policies;
        this.own = own;
        this.writesBefore = writesBefore;
    }

    @Override
    public void continueOrPropagate(RetryableException failure) {
        Scope scope = Scope.currentInCall();
        if (policies.applyIn(scope) && isSettledByPolicies(failure)) {
            throw failure;
        }
        if (scope == null || MethodContext.allOnlyObserve(scope)) {
            own.continueOrPropagate(failure);
            return;
        }
        CallScope retriedCall = scope.retriedCall();
        if (scope.cancelled() || writes() > writesBefore || (retriedCall != null && isLeftTo(retriedCall, failure))) {
            throw failure;
        }
        try {
            // It may log in again, which is no write of the call.
            Scope.runIn(new RepeatableScope(scope), () -> own.continueOrPropagate(failure));
            retried = true;
        } catch (RetryableException spent) {
            if (retried && retriedCall != null) {
                retriedCall.clientGaveUpOn(spent);
            }
            throw spent;
        }
    }

    @Override
    public Retryer clone() {
        return new FeignRetryer(own.clone(), policies, writes());
    }

    /** Whether the policies of its host have retried or rejected the request, or it is a write that may have happened. */
    private boolean isSettledByPolicies(RetryableException failure) {
        Request request = failure.request();
        HostPipeline host = request == null ? null : policies.of(ProtectedFeignClient.addressOf(request));
        if (host == null) {
            return false;
        }
        if (host.onlyObserves()) {
            return CauseChain.find(failure, CallRejectedException.class) != null;
        }
        int status = failure.status();
        boolean passing = status <= 0 || Verdict.TRANSIENT_STATUSES.contains(status);
        boolean mayHaveWritten = ClientExchange.isWrite(request.httpMethod().name())
                && (status >= 500 || (status <= 0 && !TransportFailures.noConnection(failure)));
        return (passing && host.repeats())
                || mayHaveWritten
                || CauseChain.find(failure, CallRejectedException.class) != null;
    }

    /** After a write that it may not repeat, a call cannot be retried as a whole, but this one request still can. */
    private static boolean isLeftTo(CallScope call, RetryableException failure) {
        int status = failure.status();
        boolean passing = status <= 0 || Verdict.TRANSIENT_STATUSES.contains(status);
        if (call.site().idempotency() == Idempotency.NONE) {
            return passing || status >= 500;
        }
        CallEffects effects = effectsOf(call);
        return passing && !(call.site().idempotency() == Idempotency.AUTO && effects != null && effects.any());
    }

    private static int writes() {
        Scope scope = Scope.current();
        CallEffects effects = effectsOf(scope == null ? null : scope.call());
        return effects == null ? 0 : effects.count();
    }

    private static @Nullable CallEffects effectsOf(@Nullable CallScope call) {
        return call == null ? null : CallEffects.of(call);
    }
}
