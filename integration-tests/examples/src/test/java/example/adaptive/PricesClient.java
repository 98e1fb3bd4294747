package example.adaptive;

// snippet: class
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.TimeLimit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("prices")
public class PricesClient {
    private final RestClient http;

    public PricesClient(RestClient.Builder builder, @Value("${prices.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Bulkhead(adaptive = true, maxConcurrent = 100)
    @TimeLimit(attempt = "2s")
    public String priceOf(String sku) {
        return http.get().uri("/prices/{sku}", sku).retrieve().body(String.class);
    }
}
// end snippet
