package example.httpclients;

import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.spring.RestInstrumentation;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
public class TaxClient {
    private final RestClient http;

    // snippet: hand-built
    public TaxClient(RestInstrumentation instrumentation, @Value("${taxes.url}") String url) {
        this.http = instrumentation.instrument(RestClient.create(url));
    }
    // end snippet

    @TimeLimit(attempt = "5s")
    public Integer percent() {
        return http.get().uri("/percent").retrieve().body(Integer.class);
    }
}
