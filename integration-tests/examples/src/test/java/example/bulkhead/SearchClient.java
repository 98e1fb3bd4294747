package example.bulkhead;

// snippet: class
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.Dependency;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("search")
public class SearchClient {
    private final RestClient http;

    public SearchClient(RestClient.Builder builder, @Value("${search.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Bulkhead(maxConcurrent = 20)
    public String search(String words) {
        return http.get().uri("/search?q={words}", words).retrieve().body(String.class);
    }
}
// end snippet
