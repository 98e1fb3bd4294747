package example.saferetries;

// snippet: class
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("payments")
public class PaymentClient {
    private final RestClient http;

    public PaymentClient(RestClient.Builder builder, @Value("${payments.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Retryable(idempotency = Idempotency.KEYED)
    public String charge(String order) {
        return http.post().uri("/charges").body(order).retrieve().body(String.class);
    }
}
// end snippet
