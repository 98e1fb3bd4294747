package dev.ballast.cloud.servlet;

// snippet: class
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cloud.client.circuitbreaker.CircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
public class ReviewsService {
    private final CircuitBreaker breaker;
    private final RestClient http;

    public ReviewsService(
            CircuitBreakerFactory<?, ?> breakers, RestClient.Builder builder, @Value("${reviews.url}") String url) {
        this.breaker = breakers.create("reviews");
        this.http = builder.baseUrl(url).build();
    }

    public String summaryOf(String sku) {
        return breaker.run(
                () -> http.get().uri("/reviews/{sku}", sku).retrieve().body(String.class), failure -> "No reviews");
    }
}
// end snippet
