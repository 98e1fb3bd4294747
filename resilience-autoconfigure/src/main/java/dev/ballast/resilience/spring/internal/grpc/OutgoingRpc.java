package dev.ballast.resilience.spring.internal.grpc;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.proof.RpcAnswer;
import dev.ballast.resilience.internal.scope.Effect;
import dev.ballast.resilience.internal.scope.Frame;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.concurrent.CancellationException;

/** One RPC inside a protected call. Unless its method is declared safe or idempotent, it is treated as a POST is. */
final class OutgoingRpc<Q, A> extends SimpleForwardingClientCall<Q, A> {

    private static final Metadata.Key<String> IDEMPOTENCY_KEY =
            Metadata.Key.of("idempotency-key", Metadata.ASCII_STRING_MARSHALLER);

    private final MethodDescriptor<Q, A> method;
    private final Frame frame;
    private final Context.CancellableContext context;

    OutgoingRpc(ClientCall<Q, A> call, MethodDescriptor<Q, A> method, Frame frame, Context.CancellableContext context) {
        super(call);
        this.method = method;
        this.frame = frame;
        this.context = context;
    }

    @Override
    public void start(Listener<A> listener, Metadata headers) {
        Effect effect = method.isSafe() || method.isIdempotent() ? null : begin(headers);
        Registration abort = frame.onAbort(this::abort);
        super.start(
                new SimpleForwardingClientCallListener<>(listener) {
                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        abort.close();
                        if (effect != null) {
                            report(effect, status, trailers);
                        }
                        super.onClose(status, trailers);
                    }
                },
                headers);
    }

    private Effect begin(Metadata headers) {
        String key = Effect.keyFor(frame, method.getFullMethodName(), headers.get(IDEMPOTENCY_KEY));
        if (key != null) {
            headers.discardAll(IDEMPOTENCY_KEY);
            headers.put(IDEMPOTENCY_KEY, key);
        }
        return Effect.begin(frame, key);
    }

    private void abort() {
        context.cancel(new CancellationException("The attempt was cut short"));
    }

    private void report(Effect effect, Status status, Metadata trailers) {
        if (Statuses.neverConnected(status)) {
            effect.notSent();
        } else if (status.isOk() || method.getType() == MethodDescriptor.MethodType.UNARY) {
            // An error that ends a stream says nothing about the messages before it.
            if (status.getCode() == Status.Code.ABORTED) {
                effect.notSent();
            } else {
                effect.answered(new RpcAnswer(Statuses.asHttp(status), trailers.containsKey(Pushback.KEY)));
            }
        }
    }
}
