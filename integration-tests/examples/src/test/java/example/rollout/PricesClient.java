package example.rollout;

// snippet: class
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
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

    @TimeLimit(attempt = "5s")
    @Bulkhead
    @CircuitBreaker
    @Retryable
    public Integer centsOf(String sku) {
        return http.get().uri("/prices/{sku}", sku).retrieve().body(Integer.class);
    }
}
// end snippet
