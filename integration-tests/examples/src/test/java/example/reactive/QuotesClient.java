package example.reactive;

// snippet: class
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Restartable;
import dev.ballast.resilience.annotation.Retryable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Service
@Dependency("quotes")
public class QuotesClient {
    private final WebClient http;

    public QuotesClient(WebClient.Builder builder, @Value("${quotes.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Retryable
    @Degradable
    public Mono<Double> latest(String symbol) {
        return http.get().uri("/quotes/{symbol}", symbol).retrieve().bodyToMono(Double.class);
    }

    @Retryable
    @Restartable
    public Flux<Double> feed(String symbol) {
        return http.get().uri("/quotes/{symbol}/feed", symbol).retrieve().bodyToFlux(Double.class);
    }
}
// end snippet
