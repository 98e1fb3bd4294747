package example.guard;

// snippet: class
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
public class RatingClient {
    private final RestClient http;
    private final Guard<String> guard;

    public RatingClient(Ballast ballast, RestClient.Builder builder, @Value("${ratings.url}") String url) {
        this.http = builder.baseUrl(url).build();
        this.guard = ballast.<String>guard("ratings")
                .fallback(failure -> "not rated")
                .timeLimit(limit -> limit.attempt(Duration.ofSeconds(2)))
                .retry()
                .circuitBreaker()
                .build();
    }

    public String ratingOf(String sku) {
        return guard.call(() -> http.get().uri("/ratings/{sku}", sku).retrieve().body(String.class));
    }
}
// end snippet
