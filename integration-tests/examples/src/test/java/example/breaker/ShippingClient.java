package example.breaker;

// snippet: class
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Dependency;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("shipping")
public class ShippingClient {
    private final RestClient http;

    public ShippingClient(RestClient.Builder builder, @Value("${shipping.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @CircuitBreaker
    public String quote(String sku) {
        return http.get().uri("/quotes/{sku}", sku).retrieve().body(String.class);
    }
}
// end snippet
