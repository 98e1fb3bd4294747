package dev.ballast.integration.chain;

import dev.ballast.integration.grpc.StockService;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Idempotent;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.spring.BallastGrpc;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.stub.ClientCalls;
import java.net.URI;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** The middle of the chain, on servlets. */
@RestController
@Profile(Service.PROFILE)
@EnableCaching
@Import({Catalog.Products.class, ConcurrentMapCacheManager.class})
class Catalog {

    private volatile String edge;

    private final Products products;

    Catalog(Products products) {
        this.products = products;
    }

    void edgeIsAt(String url) {
        edge = url;
    }

    @GetMapping("/items/{sku}")
    String item(@PathVariable("sku") String sku) {
        return products.get("/items/" + sku).getBody();
    }

    @GetMapping("/stock/{sku}")
    String stock(@PathVariable("sku") String sku) {
        return products.stock(sku);
    }

    @Cacheable("items")
    @GetMapping("/cached")
    public String cached() {
        return products.stock("reduced");
    }

    /** Goes back to the edge, which comes here again. */
    @GetMapping("/round/{left}")
    String round(@PathVariable("left") int left) {
        return left == 0 ? item("reduced") : products.viaEdge(edge + "/round/" + (left - 1));
    }

    @Idempotent
    @PostMapping("/orders")
    String order() {
        return item("reduced");
    }

    @Dependency("products")
    static class Products implements AutoCloseable {

        private final RestClient client;
        private final ManagedChannel channel;

        Products(RestClient.Builder clients, BallastGrpc grpc, Environment environment) {
            client =
                    clients.baseUrl(environment.getRequiredProperty("leaf.url")).build();
            channel = ManagedChannelBuilder.forAddress(
                            "127.0.0.1", environment.getRequiredProperty("leaf.rpc", Integer.class))
                    .intercept(grpc.clientInterceptor())
                    .usePlaintext()
                    .build();
        }

        @TimeLimit(attempt = "20s")
        public ResponseEntity<String> get(String path) {
            return client.get().uri(path).retrieve().toEntity(String.class);
        }

        @Dependency("stock")
        @TimeLimit(attempt = "20s")
        public String stock(String sku) {
            return ClientCalls.blockingUnaryCall(channel, StockService.RESERVE, CallOptions.DEFAULT, sku);
        }

        @Dependency("edge")
        @TimeLimit(attempt = "20s")
        public String viaEdge(String url) {
            return client.get().uri(URI.create(url)).retrieve().body(String.class);
        }

        @Override
        public void close() {
            channel.shutdownNow();
        }
    }
}
