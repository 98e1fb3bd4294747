package example.readme;

// snippet: class
import dev.ballast.resilience.annotation.Degradable;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
public class ReviewsClient {
    private final RestClient http;

    public ReviewsClient(RestClient.Builder builder, @Value("${reviews.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Degradable // If the call fails, return an empty list and report that reviews are missing.
    public List<String> reviewsOf(String sku) {
        return List.of(http.get().uri("/reviews/{sku}", sku).retrieve().body(String[].class));
    }
}
// end snippet
