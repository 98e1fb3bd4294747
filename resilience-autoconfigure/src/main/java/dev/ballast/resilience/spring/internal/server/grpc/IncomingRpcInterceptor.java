package dev.ballast.resilience.spring.internal.server.grpc;

import dev.ballast.resilience.internal.policy.drill.MarkedDrills;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.spring.internal.server.inbound.OutcomeHeaders;
import dev.ballast.resilience.spring.internal.server.inbound.RequestDeadlines;
import dev.ballast.resilience.spring.internal.server.inbound.ResponseCounter;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives each incoming RPC its scope, but for those of gRPC's own services, such as health and reflection. */
record IncomingRpcInterceptor(
        RequestDeadlines deadlines, MarkedDrills drills, ResponseCounter counter, OutcomeHeaders outcomeHeaders)
        implements ServerInterceptor {

    private static final List<String> OWN_SERVICES = List.of("grpc.health.", "grpc.reflection.", "grpc.channelz.");
    private static final Metadata.Key<String> DRILL =
            Metadata.Key.of(MarkedDrills.HEADER, Metadata.ASCII_STRING_MARSHALLER);

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        MethodDescriptor<Q, A> method = call.getMethodDescriptor();
        if (OWN_SERVICES.stream().anyMatch(method.getFullMethodName()::startsWith)) {
            return next.startCall(call, headers);
        }
        IncomingRpc<?, ?> known = IncomingRpc.behind(call);
        if (known != null) {
            // The application added this interceptor to a server that has it. The RPC keeps its one scope and count.
            return new ScopedListener<>(known, () -> next.startCall(call, headers));
        }
        RequestScope scope = new RequestScope(deadlineOf(method), drills.markFor(headers.get(DRILL)));
        scope.routeTo(RpcRoutes.of(method));
        if (counter.endIfOutOfTime(scope, scope::route)) {
            call.close(
                    Status.DEADLINE_EXCEEDED.withDescription("The deadline passed before work began."), new Metadata());
            return new ServerCall.Listener<>() {};
        }
        IncomingRpc<Q, A> rpc = new IncomingRpc<>(call, scope, counter, outcomeHeaders);
        return new ScopedListener<>(rpc, () -> next.startCall(rpc, headers));
    }

    private @Nullable Deadline deadlineOf(MethodDescriptor<?, ?> method) {
        io.grpc.Deadline callers = Context.current().getDeadline();
        long asked = callers == null ? Nanos.FOREVER : callers.timeRemaining(TimeUnit.NANOSECONDS);
        // A stream may be meant to last for hours.
        return method.getType() == MethodDescriptor.MethodType.UNARY
                ? deadlines.shortenedTo(asked)
                : deadlines.withoutDefault(asked);
    }
}
