package dev.ballast.cloud.fleet;

import dev.ballast.cloud.Upstream;
import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.TimeLimit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.context.config.annotation.RefreshScope;
import org.springframework.context.annotation.Import;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** The application of which the fleet has three instances. Each dependency is a service of {@link Upstream}. */
@EnableAutoConfiguration
@Import({Shop.Pages.class, Shop.Clients.class, Shop.Offers.class})
class Shop {

    private static final RestClient UPSTREAM = RestClient.builder()
            .requestFactory(new JdkClientHttpRequestFactory())
            .baseUrl(Upstream.SERVER.url())
            .build();

    static String fetch(String service) {
        return UPSTREAM.get().uri("/" + service).retrieve().body(String.class);
    }

    @RestController
    record Pages(Clients clients, Offers offers) {

        @GetMapping("/search/{service}")
        String search(@PathVariable("service") String service) {
            return clients.search(service);
        }

        @GetMapping("/reviews")
        String reviews() {
            return clients.reviews();
        }

        @GetMapping("/ads")
        String ads() {
            return clients.ads();
        }

        @GetMapping("/offer")
        String offer() {
            return offers.best();
        }
    }

    static class Clients {

        @Dependency("search")
        @Bulkhead(maxConcurrent = 6)
        @TimeLimit(attempt = "5m")
        @Degradable(fallback = "cause")
        String search(String service) {
            return fetch(service);
        }

        @Dependency("reviews")
        @ServeStale(ifError = "1h", shared = true)
        @Degradable(fallback = "cause")
        String reviews() {
            return fetch("reviews");
        }

        @Dependency("ads")
        @CircuitBreaker(minimumCalls = 1, openFor = "1h")
        @TimeLimit(attempt = "5m")
        @Degradable(fallback = "cause")
        String ads() {
            return fetch("ads");
        }

        String cause(Throwable failure) {
            if (failure instanceof CallRejectedException rejected) {
                return rejected.reason();
            }
            return failure instanceof TimeLimitException ? "timeout" : "error";
        }
    }

    @RefreshScope
    static class Offers {

        private final String label;

        Offers(@Value("${offers.label:offer}") String label) {
            this.label = label;
        }

        @Dependency("offers")
        @Bulkhead
        @ServeStale(ifError = "1h", shared = true)
        String best() {
            return label + " " + fetch("offers");
        }
    }
}
