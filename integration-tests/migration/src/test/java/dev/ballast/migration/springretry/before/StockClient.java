package dev.ballast.migration.springretry.before;

// snippet: class
import org.springframework.beans.factory.annotation.Value;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.Recover;
import org.springframework.retry.annotation.Retryable;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
public class StockClient {
    private final RestClient http;

    public StockClient(RestClient.Builder builder, @Value("${stock.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Retryable(maxAttempts = 4, backoff = @Backoff(delay = 200, multiplier = 2))
    public String stockOf(String sku) {
        return http.get().uri("/stock/{sku}", sku).retrieve().body(String.class);
    }

    @Recover
    String unknown(Exception failure, String sku) {
        return "unknown";
    }
}
// end snippet
