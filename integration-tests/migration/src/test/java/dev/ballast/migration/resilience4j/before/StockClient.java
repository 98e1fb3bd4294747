package dev.ballast.migration.resilience4j.before;

// snippet: class
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.retry.annotation.Retry;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
public class StockClient {
    private final RestClient http;

    public StockClient(RestClient.Builder builder, @Value("${stock.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Retry(name = "stock", fallbackMethod = "unknown")
    @CircuitBreaker(name = "stock")
    public String stockOf(String sku) {
        return http.get().uri("/stock/{sku}", sku).retrieve().body(String.class);
    }

    String unknown(String sku, Throwable failure) {
        return "unknown";
    }
}
// end snippet
