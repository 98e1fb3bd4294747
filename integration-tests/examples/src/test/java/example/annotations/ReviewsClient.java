package example.annotations;

// snippet: class
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("reviews")
public class ReviewsClient {
    private final RestClient http;

    public ReviewsClient(RestClient.Builder builder, @Value("${reviews.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Degradable
    @Retryable
    @TimeLimit(attempt = "2s")
    public List<String> reviewsOf(String sku) {
        return List.of(http.get().uri("/reviews/{sku}", sku).retrieve().body(String[].class));
    }
}
// end snippet
