package example.deadlines;

import static org.assertj.core.api.Assertions.assertThat;

import example.support.Examples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.web.client.RestClient;

class PrimesControllerTest {

    @Test
    void theSearchEndsWithTheCallersDeadline() {
        try (var application = Examples.serve(List.of(PrimesController.class), "resilience.deadline.default=1h")) {
            RestClient http = RestClient.create(Examples.urlOf(application));

            assertThat(statusWithin(http, "300")).isEqualTo(200);
            assertThat(statusWithin(http, "0")).isEqualTo(504);
        }
    }

    private static int statusWithin(RestClient http, String millis) {
        return http.get()
                .uri("/primes/largest")
                .header("X-Deadline-Ms", millis)
                .exchange((request, response) -> response.getStatusCode().value());
    }
}
