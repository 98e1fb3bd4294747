package dev.ballast.integration.grpc;

import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A service with one method that writes, and a handler that the test chooses. */
public final class StockService implements BindableService {

    public static final MethodDescriptor<String, String> RESERVE = MethodDescriptor.newBuilder(new Text(), new Text())
            .setFullMethodName("shop.Stock/Reserve")
            .setType(MethodDescriptor.MethodType.UNARY)
            .build();

    final AtomicInteger requests = new AtomicInteger();
    volatile Consumer<StreamObserver<String>> handler;

    static String reserve(Channel channel) {
        return ClientCalls.blockingUnaryCall(channel, RESERVE, CallOptions.DEFAULT, "sku-1");
    }

    @Override
    public ServerServiceDefinition bindService() {
        return ServerServiceDefinition.builder("shop.Stock")
                .addMethod(RESERVE, ServerCalls.asyncUnaryCall((request, response) -> {
                    requests.incrementAndGet();
                    handler.accept(response);
                }))
                .build();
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
