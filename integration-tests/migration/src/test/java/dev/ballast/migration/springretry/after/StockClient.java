package dev.ballast.migration.springretry.after;

// snippet: class
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("stock")
public class StockClient {
    private final RestClient http;

    public StockClient(RestClient.Builder builder, @Value("${stock.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Degradable(fallback = "unknown")
    @Retryable(maxAttempts = 4, baseDelay = "200ms", multiplier = 2)
    public String stockOf(String sku) {
        return http.get().uri("/stock/{sku}", sku).retrieve().body(String.class);
    }

    String unknown(String sku, Exception failure) {
        return "unknown";
    }
}
// end snippet
