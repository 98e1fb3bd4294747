package dev.ballast.resilience.spring.internal.server.grpc;

import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import io.grpc.ClientCall;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/**
 * Reads the trailer {@code x-degraded} of an RPC. A single response is held back until the trailers that follow it have
 * come: an asynchronous stub hands it to the caller at once, who would take it for complete.
 */
final class DegradedTrailerCall<Q, A> extends SimpleForwardingClientCall<Q, A> {

    static final Metadata.Key<String> TRAILER = Metadata.Key.of(DegradedHeader.NAME, Metadata.ASCII_STRING_MARSHALLER);

    private final boolean singleResponse;
    private final Scope scope;

    DegradedTrailerCall(ClientCall<Q, A> call, boolean singleResponse, Scope scope) {
        super(call);
        this.singleResponse = singleResponse;
        this.scope = scope;
    }

    @Override
    public void start(Listener<A> listener, Metadata headers) {
        super.start(new TrailerListener(listener), headers);
    }

    /** gRPC calls a listener from one thread at a time. */
    private final class TrailerListener extends SimpleForwardingClientCallListener<A> {

        private boolean holds = singleResponse;
        private @Nullable A held;

        TrailerListener(Listener<A> listener) {
            super(listener);
        }

        @Override
        public void onMessage(A message) {
            if (holds) {
                holds = false;
                held = message;
            } else {
                // It is for the stub to refuse a second response.
                release();
                super.onMessage(message);
            }
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            Iterable<String> lines = trailers.getAll(TRAILER);
            if (lines != null && isAwaited()) {
                DegradedHeader.report(scope, GrpcStatusRule.asHttp(status), lines);
            }
            try {
                release();
            } catch (RuntimeException | Error thrown) {
                // As gRPC ends a call whose listener throws.
                super.onClose(
                        Status.CANCELLED.withCause(thrown).withDescription("Failed to read message."), new Metadata());
                return;
            }
            super.onClose(status, trailers);
        }

        /** A method may return a stream for its caller to read, but it waits for a single response that it uses. */
        private boolean isAwaited() {
            return !singleResponse || !MethodContext.call(scope).ended();
        }

        private void release() {
            A message = held;
            held = null;
            if (message != null) {
                super.onMessage(message);
            }
        }
    }
}
