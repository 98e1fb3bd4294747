package example.recipes;

// snippet: class
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.RateLimit;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("crm")
public class CrmClient {
    public record Contact(long id, String email) {}

    private final RestClient http;

    public CrmClient(RestClient.Builder builder, @Value("${crm.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Retryable(maxAttempts = 4, baseDelay = "2s", multiplier = 3, maxDelay = "30s", jitter = 0)
    @RateLimit(permits = 20, per = "1s", maxWait = "10s")
    @CircuitBreaker(windowCalls = 10, openFor = "1m")
    @TimeLimit(attempt = "10s")
    public void save(Contact contact) {
        http.put().uri("/contacts/{id}", contact.id()).body(contact).retrieve().toBodilessEntity();
    }
}
// end snippet
