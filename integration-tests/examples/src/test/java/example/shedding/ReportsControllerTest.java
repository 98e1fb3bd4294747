package example.shedding;

import static org.assertj.core.api.Assertions.assertThat;

import example.support.Examples;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

class ReportsControllerTest {

    @Test
    void aFullServerRefusesRequestsAndCountsThemByLevel() throws Exception {
        try (var application = Examples.serve(
                List.of(ReportsController.class, Occupier.class),
                "resilience.shedding.enabled=true",
                "resilience.shedding.max-concurrent=1")) {
            RestClient http = RestClient.create(Examples.urlOf(application));
            Occupier occupier = application.getBean(Occupier.class);
            CompletableFuture<?> occupied = CompletableFuture.runAsync(
                    () -> http.get().uri("/occupy").retrieve().toBodilessEntity());
            try {
                occupier.entered.get(30, TimeUnit.SECONDS);
                assertRefused(http.get().uri("/reports/sales"));
                assertRefused(http.post().uri("/reports/sales"));
            } finally {
                occupier.released.complete(null);
            }
            occupied.join();

            MeterRegistry meters = application.getBean(MeterRegistry.class);
            for (String level : List.of("BACKGROUND", "CRITICAL")) {
                var shed = meters.get("resilience.shed").tag("importance", level);
                assertThat(shed.functionCounter().count()).isEqualTo(1);
            }
        }
    }

    private static void assertRefused(RestClient.RequestHeadersSpec<?> request) {
        String answer = request.exchange((sent, response) ->
                response.getStatusCode().value() + " " + response.getHeaders().getFirst("Retry-After"));
        assertThat(answer).isEqualTo("503 1");
    }

    @RestController
    static class Occupier {
        final CompletableFuture<Void> entered = new CompletableFuture<>();
        final CompletableFuture<Void> released = new CompletableFuture<>();

        @GetMapping("/occupy")
        void occupy() {
            entered.complete(null);
            released.join();
        }
    }
}
