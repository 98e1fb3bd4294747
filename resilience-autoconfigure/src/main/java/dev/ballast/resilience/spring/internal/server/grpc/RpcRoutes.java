package dev.ballast.resilience.spring.internal.server.grpc;

import dev.ballast.resilience.internal.scope.Route;
import io.grpc.InternalServer;
import io.grpc.MethodDescriptor;
import io.grpc.Server;

/** Names the route of an incoming RPC. A proxy's fallback registry takes any name that a client sends, so all those share one. */
final class RpcRoutes {

    private static final Route ANY_METHOD = Route.grpc("**");

    private RpcRoutes() {}

    static Route of(MethodDescriptor<?, ?> method) {
        // Generated code sets this flag, and gRPC's own metrics rely on it for the same purpose.
        boolean declared = method.isSampledToLocalTracing() || isRegistered(method.getFullMethodName());
        return declared ? Route.grpc(method.getFullMethodName()) : ANY_METHOD;
    }

    private static boolean isRegistered(String name) {
        try {
            // The way by which gRPC's reflection service finds its server. There is no public one.
            Server server = InternalServer.SERVER_CONTEXT_KEY.get();
            return server != null && server.getServices().stream().anyMatch(service -> service.getMethod(name) != null);
        } catch (LinkageError anotherVersion) {
            return false;
        }
    }
}
