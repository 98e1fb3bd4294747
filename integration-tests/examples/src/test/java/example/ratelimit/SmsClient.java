package example.ratelimit;

// snippet: class
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.RateLimit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("sms")
public class SmsClient {
    private final RestClient http;

    public SmsClient(RestClient.Builder builder, @Value("${sms.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @RateLimit(permits = 10, per = "1m", key = "#account")
    public void send(String account, String text) {
        http.post().uri("/{account}/messages", account).body(text).retrieve().toBodilessEntity();
    }
}
// end snippet
