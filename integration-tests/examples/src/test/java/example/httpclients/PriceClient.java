package example.httpclients;

// snippet: class
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.TimeLimit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("prices")
public class PriceClient {
    private final RestClient http;

    public PriceClient(RestClient.Builder builder, @Value("${prices.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @TimeLimit(attempt = "800ms")
    public Integer centsOf(String sku) {
        return http.get().uri("/prices/{sku}", sku).retrieve().body(Integer.class);
    }
}
// end snippet
