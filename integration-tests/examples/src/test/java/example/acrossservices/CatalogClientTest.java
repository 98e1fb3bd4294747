package example.acrossservices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Ballast;
import example.support.Examples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class CatalogClientTest {

    @Test
    void aDegradedReplyIsReportedAndNotKept() {
        try (var catalog = Examples.serve(List.of(Catalog.class));
                var shop = Examples.start(List.of(CatalogClient.class), "catalog.url=" + Examples.urlOf(catalog))) {
            CatalogClient client = shop.getBean(CatalogClient.class);
            Catalog server = catalog.getBean(Catalog.class);

            assertThat(client.item("A-1")).isEqualTo("complete");

            server.reply =
                    ResponseEntity.ok().header("X-Degraded", "products/reviews").body("reduced");
            assertThat(client.item("A-1")).isEqualTo("reduced");
            assertThat(shop.getBean(Ballast.class).activeDegradations()).containsExactly("catalog/products/reviews");

            server.reply = ResponseEntity.status(503).build();
            assertThat(client.item("A-1")).isEqualTo("complete");
        }
    }

    @RestController
    static class Catalog {
        volatile ResponseEntity<String> reply = ResponseEntity.ok("complete");

        @GetMapping("/items/*")
        ResponseEntity<String> item() {
            return reply;
        }
    }
}
