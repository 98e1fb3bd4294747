package dev.ballast.integration.chain;

import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Idempotent;
import dev.ballast.resilience.annotation.Restartable;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.TimeLimit;
import java.net.ConnectException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The middle of the chain, on WebFlux. */
@RestController
@Profile(Service.PROFILE)
@Import(Search.Index.class)
class Search {

    private final Index index;

    Search(Index index) {
        this.index = index;
    }

    /** It passes on the leaf's headers. */
    @GetMapping("/items/{sku}")
    Mono<ResponseEntity<String>> item(@PathVariable("sku") String sku) {
        return index.entity(sku)
                .map(reply -> ResponseEntity.ok()
                        .header(
                                "X-Degraded",
                                reply.getHeaders().getValuesAsList("X-Degraded").toArray(String[]::new))
                        .body(reply.getBody()));
    }

    @GetMapping("/kept/mono/{sku}")
    Mono<String> mono(@PathVariable("sku") String sku) {
        return index.mono(sku);
    }

    @GetMapping("/kept/flux/{sku}")
    Flux<String> flux(@PathVariable("sku") String sku) {
        return index.flux(sku);
    }

    @GetMapping("/kept/future/{sku}")
    CompletableFuture<String> future(@PathVariable("sku") String sku) {
        return index.future(sku);
    }

    @GetMapping("/restarted")
    Flux<String> restarted() {
        return index.restarted(new AtomicBoolean());
    }

    @Idempotent
    @PostMapping("/orders")
    Mono<ResponseEntity<String>> order() {
        return item("reduced");
    }

    @Dependency("index")
    static class Index {

        private final WebClient client;

        Index(WebClient.Builder clients, Environment environment) {
            client =
                    clients.baseUrl(environment.getRequiredProperty("leaf.url")).build();
        }

        @TimeLimit(attempt = "20s")
        public Mono<ResponseEntity<String>> entity(String sku) {
            return retrieve(sku).toEntity(String.class);
        }

        @ServeStale(ifError = "1h", shared = true)
        public Mono<String> mono(String sku) {
            return retrieve(sku).bodyToMono(String.class);
        }

        @ServeStale(ifError = "1h", shared = true)
        public Flux<String> flux(String sku) {
            return retrieve(sku).bodyToFlux(String.class);
        }

        @ServeStale(ifError = "1h", shared = true)
        public CompletableFuture<String> future(String sku) {
            return retrieve(sku).bodyToMono(String.class).toFuture();
        }

        /** Breaks off after a degraded item, and goes on with a complete one. */
        @Retryable
        @Restartable
        public Flux<String> restarted(AtomicBoolean begun) {
            return begun.getAndSet(true)
                    ? retrieve("whole").bodyToFlux(String.class)
                    : retrieve("reduced").bodyToFlux(String.class).concatWith(Mono.error(new ConnectException()));
        }

        private WebClient.ResponseSpec retrieve(String sku) {
            return client.get().uri("/items/" + sku).retrieve();
        }
    }
}
