package dev.ballast.integration.chain;

import dev.ballast.integration.grpc.StockService;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.spring.BallastGrpc;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The end of the chain, over HTTP and gRPC. An item's name says how it fares, unless a test has given it another state. */
@RestController
@Profile(Service.PROFILE)
@Import(Leaf.Reviews.class)
class Leaf implements AutoCloseable {

    final Map<String, String> states = new ConcurrentHashMap<>();
    final Server rpc;

    private final Reviews reviews;

    Leaf(Reviews reviews, BallastGrpc grpc) throws IOException, ReflectiveOperationException {
        this.reviews = reviews;
        rpc = onLoopback()
                .intercept(grpc.serverInterceptor())
                .addService(ServerServiceDefinition.builder("shop.Stock")
                        .addMethod(StockService.RESERVE, ServerCalls.asyncUnaryCall((sku, response) -> {
                            if (sku.equals("down")) {
                                response.onError(Status.UNAVAILABLE.asRuntimeException());
                            } else {
                                response.onNext(reviews.of(sku));
                                response.onCompleted();
                            }
                        }))
                        .build())
                .build()
                .start();
    }

    /** Only Netty's builder takes an address. It is shaded on Boot 3, and not on Boot 4. */
    private static ServerBuilder<?> onLoopback() throws ReflectiveOperationException {
        String plain = "io.grpc.netty.NettyServerBuilder";
        return (ServerBuilder<?>)
                Class.forName(ClassUtils.isPresent(plain, null) ? plain : "io.grpc.netty.shaded." + plain)
                        .getMethod("forAddress", SocketAddress.class)
                        .invoke(null, new InetSocketAddress("127.0.0.1", 0));
    }

    @GetMapping("/items/{sku}")
    ResponseEntity<String> item(@PathVariable("sku") String sku) {
        String state = states.getOrDefault(sku, sku);
        return state.equals("down")
                ? ResponseEntity.status(503).build()
                : ResponseEntity.ok().header("Cache-Control", "max-age=60").body(reviews.of(state));
    }

    @Override
    public void close() {
        rpc.shutdownNow();
    }

    @Dependency("reviews")
    static class Reviews {

        @Degradable(fallback = "none")
        public String of(String state) {
            if (state.equals("reduced")) {
                throw new UncheckedIOException(new ConnectException());
            }
            return state;
        }

        String none(String state) {
            return "reduced";
        }
    }
}
