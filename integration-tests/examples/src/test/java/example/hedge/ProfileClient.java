package example.hedge;

// snippet: class
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Hedged;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("profiles")
public class ProfileClient {
    private final RestClient http;

    public ProfileClient(RestClient.Builder builder, @Value("${profiles.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Hedged(after = "50ms")
    public String profileOf(String id) {
        return http.get().uri("/profiles/{id}", id).retrieve().body(String.class);
    }
}
// end snippet
