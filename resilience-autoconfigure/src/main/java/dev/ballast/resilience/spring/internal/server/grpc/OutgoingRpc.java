package dev.ballast.resilience.spring.internal.server.grpc;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.effects.Effect;
import dev.ballast.resilience.internal.failure.proof.RpcAnswer;
import dev.ballast.resilience.internal.scope.Scope;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** One RPC inside a protected call. Unless its method is declared safe or idempotent, it is treated as a POST is. */
final class OutgoingRpc<Q, A> extends SimpleForwardingClientCall<Q, A> {

    private static final Metadata.Key<String> IDEMPOTENCY_KEY =
            Metadata.Key.of("idempotency-key", Metadata.ASCII_STRING_MARSHALLER);

    private final MethodDescriptor<Q, A> method;
    private final Scope scope;
    private final Context.CancellableContext context;
    private final RpcProgress progress;

    OutgoingRpc(
            ClientCall<Q, A> call,
            MethodDescriptor<Q, A> method,
            Scope scope,
            Context.CancellableContext context,
            RpcProgress progress) {
        super(call);
        this.method = method;
        this.scope = scope;
        this.context = context;
        this.progress = progress;
    }

    @Override
    public void start(Listener<A> listener, Metadata headers) {
        Effect effect = method.isSafe() || method.isIdempotent() ? null : begin(headers);
        Registration abort = scope.onCancel(this::abort);
        try {
            super.start(new ReportingListener(listener, effect, abort), headers);
        } catch (RuntimeException e) {
            // An interceptor failed. The caller never gets to send the message that the handler would wait for.
            abort.close();
            if (effect != null && method.getType().clientSendsOneMessage()) {
                effect.notSent();
            }
            throw e;
        }
    }

    private Effect begin(Metadata headers) {
        String key = Effect.keyFor(scope, method.getFullMethodName(), headers.get(IDEMPOTENCY_KEY));
        if (key != null) {
            headers.discardAll(IDEMPOTENCY_KEY);
            headers.put(IDEMPOTENCY_KEY, key);
        }
        return Effect.beginRequest(scope, key);
    }

    private void abort() {
        context.cancel(new CancellationException("The attempt was cut short"));
    }

    private RpcAnswer answerOf(Status status, Metadata trailers) {
        // An error that ends a stream of requests says nothing about the messages before it.
        boolean wholeResponse = method.getType().clientSendsOneMessage() && progress.answeredOnlyWith(status.getCode());
        return new RpcAnswer(status.getCode().name(), wholeResponse, RetryPushback.adviceIn(trailers));
    }

    private final class ReportingListener extends SimpleForwardingClientCallListener<A> {

        private final @Nullable Effect effect;
        private final Registration abort;

        ReportingListener(Listener<A> listener, @Nullable Effect effect, Registration abort) {
            super(listener);
            this.effect = effect;
            this.abort = abort;
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            abort.close();
            boolean notSent = !status.isOk() && progress.notSent();
            if (effect != null && notSent) {
                effect.notSent();
            } else if (effect != null) {
                effect.answered(answerOf(status, trailers));
            }
            super.onClose(status, notSent ? UnsentRpcs.mark(trailers) : trailers);
        }
    }
}
