package example.breaker;

import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Dependency;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("tracking")
public class TrackingClient {
    private final RestClient http;

    public TrackingClient(RestClient.Builder builder, @Value("${tracking.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    // snippet: key
    @CircuitBreaker(key = "#carrier")
    public String track(String carrier, String parcel) {
        return http.get().uri("/{carrier}/{parcel}", carrier, parcel).retrieve().body(String.class);
    }
    // end snippet
}
