package dev.ballast.integration.chain;

import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.TimeLimit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** What users talk to. */
@RestController
@Profile(Service.PROFILE)
@Import({Edge.CatalogClient.class, Edge.OtherClients.class})
class Edge {

    private final CatalogClient catalog;
    private final OtherClients others;
    private final RestClient plain;

    Edge(CatalogClient catalog, OtherClients others, RestClient.Builder clients) {
        this.catalog = catalog;
        this.others = others;
        this.plain = clients.build();
    }

    @GetMapping("/http/{sku}")
    String http(@PathVariable("sku") String sku) {
        return others.ofCatalog("/items/" + sku);
    }

    @GetMapping("/grpc/{sku}")
    String grpc(@PathVariable("sku") String sku) {
        return others.ofCatalog("/stock/" + sku);
    }

    @GetMapping("/webflux/{sku}")
    String webflux(@PathVariable("sku") String sku) {
        return others.search(sku);
    }

    @GetMapping("/round/{left}")
    String round(@PathVariable("left") int left) {
        return others.ofCatalog("/round/" + left);
    }

    @GetMapping("/kept/blocking/{sku}")
    String kept(@PathVariable("sku") String sku) {
        return catalog.item(sku);
    }

    /** Its policies come from properties. */
    @GetMapping("/partner/{id}")
    String partner(@PathVariable("id") String id) {
        return plain.get().uri(others.address("partner") + "/" + id).retrieve().body(String.class);
    }

    @Dependency("catalog")
    static class CatalogClient {

        private final RestClient client;

        CatalogClient(RestClient.Builder clients, @Value("${catalog.url}") String url) {
            client = clients.baseUrl(url).build();
        }

        @ServeStale(ifError = "1h", shared = true)
        public String item(String sku) {
            return client.get().uri("/items/{sku}", sku).retrieve().body(String.class);
        }
    }

    static class OtherClients {

        private final RestClient client;
        private final Environment environment;

        OtherClients(RestClient.Builder clients, Environment environment) {
            this.client = clients.build();
            this.environment = environment;
        }

        public String address(String service) {
            return environment.getRequiredProperty(service + ".url");
        }

        @Dependency("catalog")
        @TimeLimit(attempt = "20s")
        public String ofCatalog(String path) {
            return client.get().uri(address("catalog") + path).retrieve().body(String.class);
        }

        @Dependency("search")
        @TimeLimit(attempt = "20s")
        public String search(String sku) {
            return client.get()
                    .uri(address("search") + "/items/" + sku)
                    .retrieve()
                    .body(String.class);
        }
    }
}
