package example.idempotent;

import static org.assertj.core.api.Assertions.assertThat;

import example.support.Examples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.client.RestClient;

class OrderControllerTest {

    @Test
    void fourRequestsPlaceOneOrder() {
        try (var application = Examples.serve(List.of(OrderController.class), "resilience.idempotency.store=jdbc")) {
            JdbcTemplate jdbc = application.getBean(JdbcTemplate.class);
            jdbc.execute("create table orders (id uuid, sku varchar(20), quantity int)");
            RestClient http = RestClient.create(Examples.urlOf(application));

            ResponseEntity<String> first = order(http, 2, "k1");
            ResponseEntity<String> repeat = order(http, 2, "k1");

            assertThat(first.getStatusCode().value()).isEqualTo(200);
            assertThat(repeat.getBody()).isEqualTo(first.getBody());
            assertThat(repeat.getHeaders().getFirst("Idempotent-Replayed")).isEqualTo("true");
            assertThat(order(http, 3, "k1").getStatusCode().value()).isEqualTo(422);
            assertThat(order(http, 2).getStatusCode().value()).isEqualTo(400);
            assertThat(jdbc.queryForList("select id from orders")).hasSize(1);
        }
    }

    private static ResponseEntity<String> order(RestClient http, int quantity, String... key) {
        return http.post()
                .uri("/orders")
                .header("Idempotency-Key", key)
                .body(new OrderController.Order("A-1", quantity))
                .retrieve()
                .onStatus(response -> true)
                .toEntity(String.class);
    }
}
