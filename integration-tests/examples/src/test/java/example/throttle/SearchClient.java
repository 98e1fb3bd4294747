package example.throttle;

// snippet: class
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Throttled;
import dev.ballast.resilience.annotation.TimeLimit;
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

    @Throttled
    @TimeLimit(attempt = "2s")
    public String find(String words) {
        return http.get().uri("/search?q={words}", words).retrieve().body(String.class);
    }
}
// end snippet
