package dev.ballast.resilience.spring.internal.server.grpc;

import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.config.hosts.HostList;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Context;
import io.grpc.MethodDescriptor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Ties the RPCs of a protected call to its deadline and its cancellation. Others pass untouched. */
final class OutgoingRpcInterceptor implements ClientInterceptor {

    /** An RPC passes this interceptor twice if it is added to a channel that has it. Only the first pass acts. */
    private static final CallOptions.Key<Boolean> INTERCEPTED =
            CallOptions.Key.createWithDefault("dev.ballast.intercepted", false);

    private final HostList believed;

    /** @param believed the hosts whose word is taken that a reply is degraded */
    OutgoingRpcInterceptor(HostList believed) {
        this.believed = believed;
    }

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        Scope scope = Scope.currentInCall();
        if (scope == null || options.getOption(INTERCEPTED)) {
            return next.newCall(method, options);
        }
        // Unlike ClientCall.cancel, a context may be cancelled from any thread.
        Context.CancellableContext context = Context.current().withCancellation();
        Context previous = context.attach();
        try {
            RpcProgress progress = new RpcProgress();
            CallOptions watched = shortened(options, scope.deadline())
                    .withOption(INTERCEPTED, true)
                    .withStreamTracerFactory(progress);
            ClientCall<Q, A> call = next.newCall(method, watched);
            String authority = options.getAuthority() == null ? next.authority() : options.getAuthority();
            if (believed.includesAuthority(authority)) {
                call = new DegradedTrailerCall<>(call, method.getType().serverSendsOneMessage(), scope);
            }
            return new OutgoingRpc<>(call, method, scope, context, progress);
        } finally {
            context.detach(previous);
        }
    }

    private static CallOptions shortened(CallOptions options, @Nullable Deadline deadline) {
        if (deadline == null) {
            return options;
        }
        io.grpc.Deadline ours = io.grpc.Deadline.after(deadline.timeLeft(), TimeUnit.NANOSECONDS);
        io.grpc.Deadline own = options.getDeadline();
        return options.withDeadline(own == null ? ours : own.minimum(ours));
    }
}
