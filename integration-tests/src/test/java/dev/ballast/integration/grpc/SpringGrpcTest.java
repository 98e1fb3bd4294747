package dev.ballast.integration.grpc;

import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.ServerServiceDefinition;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.grpc.client.ClientInterceptorsConfigurer;
import org.springframework.grpc.client.DefaultGrpcChannelFactory;
import org.springframework.grpc.client.GrpcChannelFactory;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.grpc.server.GrpcServerFactory;
import org.springframework.grpc.server.exception.GrpcExceptionHandler;
import org.springframework.grpc.server.exception.GrpcExceptionHandlerInterceptor;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;
import org.springframework.grpc.server.service.DefaultGrpcServiceConfigurer;
import org.springframework.grpc.server.service.GrpcServiceConfigurer;
import org.springframework.grpc.server.service.GrpcServiceSpec;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Spring gRPC as Boot 3 applications have it, put together from the parts that its starter uses. */
@Tag("once")
@SpringJUnitConfig({SpringGrpcSuite.Beans.class, SpringGrpcTest.Parts.class})
class SpringGrpcTest extends SpringGrpcSuite {

    @Import({ClientInterceptorsConfigurer.class, DefaultGrpcServiceConfigurer.class})
    static class Parts {

        @Bean
        GrpcChannelFactory channels(ClientInterceptorsConfigurer interceptors) {
            DefaultGrpcChannelFactory<?> channels = new DefaultGrpcChannelFactory<>(List.of(), interceptors);
            channels.setVirtualTargets(target -> target);
            return channels;
        }

        @Bean
        @GlobalServerInterceptor
        GrpcExceptionHandlerInterceptor exceptionHandling(GrpcExceptionHandler handler) {
            return new GrpcExceptionHandlerInterceptor(handler);
        }

        @Bean
        GrpcServerLifecycle server(StockService stock, GrpcServiceConfigurer services, ApplicationContext context) {
            GrpcServerFactory servers = new LoopbackServerFactory();
            servers.addService(services.configure(new GrpcServiceSpec(stock, null), servers));
            return new GrpcServerLifecycle(servers, Duration.ZERO, context);
        }
    }

    /** This version's own factories listen on all interfaces, whatever their address. */
    private static final class LoopbackServerFactory implements GrpcServerFactory {

        private final ServerBuilder<?> builder = nettyOn(new InetSocketAddress("127.0.0.1", 0));

        @Override
        public void addService(ServerServiceDefinition service) {
            builder.addService(service);
        }

        @Override
        public Server createServer() {
            return builder.build();
        }

        /** By name, because this class is compiled on Boot 4 too, which has another transport. */
        private static ServerBuilder<?> nettyOn(SocketAddress address) {
            Class<?> type = ClassUtils.resolveClassName("io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder", null);
            return (ServerBuilder<?>) ReflectionUtils.invokeMethod(
                    ClassUtils.getMethod(type, "forAddress", SocketAddress.class), null, address);
        }
    }
}
