package dev.ballast.resilience.spring;

import io.grpc.ClientInterceptor;
import io.grpc.ServerInterceptor;

/**
 * The interceptors that connect gRPC to Ballast. This bean exists whenever gRPC is on the class path; with
 * {@code resilience.enabled=false} its interceptors do nothing.
 *
 * <p>The channels and servers of Spring gRPC, which include those of Boot 4, get them by themselves. Add them to any
 * other. Adding one a second time does no harm.
 *
 * <p>Only Ballast implements this interface, and later releases may add methods.
 */
public interface BallastGrpc {

    /**
     * {@return an interceptor for channels} Inside a protected call, an RPC gets the call's deadline, is cancelled with
     * its attempt, and is not repeated once it may have taken effect.
     */
    ClientInterceptor clientInterceptor();

    /**
     * {@return an interceptor for servers} Each RPC gets a request scope with its caller's deadline and counts in the
     * SLIs, and Ballast's exceptions become status codes with pushback.
     */
    ServerInterceptor serverInterceptor();
}
