package dev.ballast.resilience.spring.internal.server.grpc;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.proof.RpcAnswer.RetryAdvice;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import dev.ballast.resilience.spring.internal.server.inbound.OutcomeHeaders;
import dev.ballast.resilience.spring.internal.server.inbound.ResponseCounter;
import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/** One incoming RPC: its status, its trailers and its count. */
final class IncomingRpc<Q, A> extends SimpleForwardingServerCall<Q, A> {

    private static final Attributes.Key<IncomingRpc<?, ?>> SELF = Attributes.Key.create("dev.ballast.rpc");

    private final RequestScope scope;
    private final ResponseCounter counter;
    private final OutcomeHeaders outcomeHeaders;
    private final Context context = Context.current();
    private volatile boolean headersSent;
    private volatile boolean streaming;
    private volatile boolean closed;

    IncomingRpc(ServerCall<Q, A> call, RequestScope scope, ResponseCounter counter, OutcomeHeaders outcomeHeaders) {
        super(call);
        this.scope = scope;
        this.counter = counter;
        this.outcomeHeaders = outcomeHeaders;
    }

    /** Finds the instance that the call wraps, however many interceptors lie between. */
    static @Nullable IncomingRpc<?, ?> behind(ServerCall<?, ?> call) {
        return call.getAttributes().get(SELF);
    }

    @Override
    public Attributes getAttributes() {
        return super.getAttributes().toBuilder().set(SELF, this).build();
    }

    RequestScope scope() {
        return scope;
    }

    @Override
    public void sendHeaders(Metadata headers) {
        headersSent = true;
        super.sendHeaders(headers);
    }

    @Override
    public void sendMessage(A message) {
        if (!getMethodDescriptor().getType().serverSendsOneMessage() && !context.isCancelled()) {
            streaming = true;
        }
        super.sendMessage(message);
    }

    /** {@code onError} gives UNKNOWN for an exception without a status. Any other code is the application's choice. */
    @Override
    public void close(Status given, Metadata trailers) {
        closed = true;
        if (given.getCause() != null) {
            scope.handlerThrew(given.getCause());
        }
        ResilienceException own = given.getCode() == Status.Code.UNKNOWN ? ownIn(given.getCause()) : null;
        Status status = own == null ? given : statusOf(own);
        if (!status.isOk() && (scope.retriesSpent() || own instanceof UnknownOutcomeException)) {
            forbidRetry(trailers);
        } else if (own instanceof CallRejectedException rejection) {
            RetryPushback.after(trailers, rejection.retryAfter());
        }
        String reasons = outcomeHeaders.listedReasons(scope);
        if (OutcomeHeaders.isReportedAlready(scope, DegradedHeader.NAME)) {
            // A handler that passes on another RPC's exception passes on its trailers too.
            trailers.discardAll(DegradedTrailerCall.TRAILER);
        }
        if (reasons != null) {
            trailers.put(DegradedTrailerCall.TRAILER, reasons);
        }
        count(GrpcStatusRule.asHttp(status));
        super.close(status, trailers);
    }

    /** Closes the call with the status for one of Ballast's exceptions. Returns false for any other. */
    boolean answer(Throwable thrown) {
        scope.handlerThrew(thrown);
        if (closed || ownIn(thrown) == null) {
            count(500);
            return false;
        }
        // Status.fromThrowable would pass on the status of a downstream RPC that is among the causes.
        close(Status.UNKNOWN.withCause(thrown), new Metadata());
        return true;
    }

    void cancelled() {
        if (streaming) {
            counter.answered(scope, false);
        } else {
            counter.callerLeft(scope);
        }
    }

    /**
     * A pushback that is there already stays, though it may only be a downstream server's. Response headers then tell the
     * caller that the work had begun, so that it does not take the status for a refusal.
     */
    private void forbidRetry(Metadata trailers) {
        RetryPushback.never(trailers);
        if (!headersSent && RetryPushback.adviceIn(trailers) == RetryAdvice.LATER) {
            sendHeaders(new Metadata());
        }
    }

    private void count(int status) {
        if (context.isCancelled()) {
            cancelled();
        } else {
            counter.answered(scope, status);
        }
    }

    private static @Nullable ResilienceException ownIn(@Nullable Throwable failure) {
        for (Throwable link : CauseChain.chain(failure)) {
            if (link instanceof ResilienceException own) {
                return own;
            }
        }
        return null;
    }

    private static Status statusOf(ResilienceException failure) {
        Status status;
        if (failure instanceof CallRejectedException) {
            status = Status.UNAVAILABLE.withDescription("Something that the request needs is unavailable for now.");
        } else if (failure instanceof TimeLimitException) {
            status = Status.DEADLINE_EXCEEDED.withDescription("The request ran out of time.");
        } else {
            status = Status.UNKNOWN.withDescription("The request failed, but may have taken effect.");
        }
        return status.withCause(failure);
    }
}
