package example.controllers;

import static org.assertj.core.api.Assertions.assertThat;

import example.support.Examples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.RestClient;

class CountryControllerTest {

    @Test
    void thirtyRequestsReachTheHandlerAndTheNextIsRejected() {
        try (var application = Examples.serve(List.of(CountryController.class))) {
            RestClient http = RestClient.create(Examples.urlOf(application));

            for (int i = 0; i < 29; i++) {
                assertThat(get(http, "xx").getStatusCode().value()).isEqualTo(404);
            }
            assertThat(get(http, "fr").getBody()).isEqualTo("France");

            ResponseEntity<String> rejected = get(http, "fr");
            assertThat(rejected.getStatusCode().value()).isEqualTo(503);
            assertThat(Integer.parseInt(rejected.getHeaders().getFirst("Retry-After")))
                    .isBetween(60, 120);
        }
    }

    private static ResponseEntity<String> get(RestClient http, String code) {
        return http.get()
                .uri("/countries/{code}", code)
                .retrieve()
                .onStatus(status -> true, (request, response) -> {})
                .toEntity(String.class);
    }
}
