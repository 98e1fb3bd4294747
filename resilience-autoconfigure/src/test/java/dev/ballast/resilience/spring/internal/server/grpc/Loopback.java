package dev.ballast.resilience.spring.internal.server.grpc;

import dev.ballast.resilience.spring.BallastGrpc;
import io.grpc.CallOptions;
import io.grpc.HandlerRegistry;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A gRPC server on a loopback port and a channel to it, both with Ballast's interceptors. */
final class Loopback implements AutoCloseable {

    static final MethodDescriptor<String, String> READ =
            method("shop.Stock/Read", MethodType.UNARY).setIdempotent(true).build();
    static final MethodDescriptor<String, String> WRITE =
            method("shop.Stock/Write", MethodType.UNARY).build();
    static final MethodDescriptor<String, String> WATCH =
            method("shop.Stock/Watch", MethodType.SERVER_STREAMING).build();
    static final MethodDescriptor<String, String> HEALTH =
            method("grpc.health.v1.Health/Check", MethodType.UNARY).build();

    final AtomicInteger requests = new AtomicInteger();
    final Queue<Metadata> headers = new ConcurrentLinkedQueue<>();
    final ManagedChannel channel;
    volatile Consumer<StreamObserver<String>> handler;

    private final Server server;

    Loopback(BallastGrpc grpc) throws IOException {
        ServerCalls.UnaryMethod<String, String> unary = (request, response) -> handle(response);
        ServerServiceDefinition service = ServerServiceDefinition.builder("shop.Stock")
                .addMethod(READ, ServerCalls.asyncUnaryCall(unary))
                .addMethod(WRITE, ServerCalls.asyncUnaryCall(unary))
                .addMethod(WATCH, ServerCalls.asyncServerStreamingCall((request, response) -> handle(response)))
                .build();
        InetSocketAddress address = new InetSocketAddress("127.0.0.1", 0);
        // snippet: server
        NettyServerBuilder builder = NettyServerBuilder.forAddress(address).intercept(grpc.serverInterceptor());
        // end snippet
        server = builder.addService(ServerInterceptors.intercept(service, new HeaderLog()))
                .addService(ServerServiceDefinition.builder("grpc.health.v1.Health")
                        .addMethod(HEALTH, ServerCalls.asyncUnaryCall(unary))
                        .build())
                .fallbackHandlerRegistry(new Proxy(unary))
                .build()
                .start();
        channel = channelTo(server.getPort(), grpc);
    }

    static ManagedChannel channelTo(int port, BallastGrpc grpc) {
        InetSocketAddress address = new InetSocketAddress("127.0.0.1", port);
        NettyChannelBuilder builder = NettyChannelBuilder.forAddress(address).intercept(grpc.clientInterceptor());
        return builder.usePlaintext().build();
    }

    int port() {
        return server.getPort();
    }

    void answer(Supplier<String> answer) {
        handler = response -> {
            response.onNext(answer.get());
            response.onCompleted();
        };
    }

    String call(MethodDescriptor<String, String> method) {
        return call(method, CallOptions.DEFAULT);
    }

    String call(MethodDescriptor<String, String> method, CallOptions options) {
        return ClientCalls.blockingUnaryCall(channel, method, options, "sku-1");
    }

    @Override
    public void close() {
        channel.shutdownNow();
        server.shutdownNow();
    }

    private void handle(StreamObserver<String> response) {
        requests.incrementAndGet();
        handler.accept(response);
    }

    private static MethodDescriptor.Builder<String, String> method(String name, MethodType type) {
        return MethodDescriptor.newBuilder(new Text(), new Text())
                .setFullMethodName(name)
                .setType(type);
    }

    static MethodDescriptor<String, String> proxied(String name) {
        return method("proxied." + name, MethodType.UNARY).build();
    }

    /** Takes any name in the package {@code proxied}. */
    private static final class Proxy extends HandlerRegistry {

        private final ServerCalls.UnaryMethod<String, String> handler;

        Proxy(ServerCalls.UnaryMethod<String, String> handler) {
            this.handler = handler;
        }

        @Override
        public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
            return name.startsWith("proxied.")
                    ? ServerMethodDefinition.create(
                            method(name, MethodType.UNARY).build(), ServerCalls.asyncUnaryCall(handler))
                    : null;
        }
    }

    private final class HeaderLog implements ServerInterceptor {
        @Override
        public <Q, A> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, A> call, Metadata received, ServerCallHandler<Q, A> next) {
            headers.add(received);
            return next.startCall(call, received);
        }
    }

    private static final class Text implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String value) {
            return new ByteArrayInputStream(value.getBytes(StandardCharsets.UTF_8));
        }

        @Override
        public String parse(InputStream stream) {
            try {
                return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
