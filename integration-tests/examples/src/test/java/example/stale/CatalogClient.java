package example.stale;

// snippet: class
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.ServeStale;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("catalog")
public class CatalogClient {
    private final RestClient http;
    private final Ballast ballast;

    public CatalogClient(RestClient.Builder builder, @Value("${catalog.url}") String url, Ballast ballast) {
        this.http = builder.baseUrl(url).build();
        this.ballast = ballast;
    }

    @ServeStale(ifError = "1h", shared = true)
    public String descriptionOf(String sku) {
        return http.get().uri("/descriptions/{sku}", sku).retrieve().body(String.class);
    }

    public void describe(String sku, String text) {
        http.put().uri("/descriptions/{sku}", sku).body(text).retrieve().toBodilessEntity();
        ballast.evict("catalog", "descriptionOf", sku);
    }
}
// end snippet
