package dev.ballast.vendors.listener;

// snippet: class
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.TimeLimit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
class Warehouse {

    private final RestClient client;

    Warehouse(RestClient.Builder builder, @Value("${warehouse.url}") String url) {
        client = builder.baseUrl(url).build();
    }

    @Dependency("warehouse")
    @CircuitBreaker
    @TimeLimit(attempt = "5s")
    public void reserve(String order) {
        client.put().uri("/reservations/{order}", order).retrieve().toBodilessEntity();
    }
}
// end snippet
