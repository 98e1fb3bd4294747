package example.acrossservices;

// snippet: class
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.ServeStale;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("catalog")
public class CatalogClient {
    private final RestClient http;

    public CatalogClient(RestClient.Builder builder, @Value("${catalog.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @ServeStale(ifError = "1h", shared = true)
    public String item(String sku) {
        return http.get().uri("/items/{sku}", sku).retrieve().body(String.class);
    }
}
// end snippet
