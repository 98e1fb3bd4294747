package example.guard;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.spring.GuardOperators;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

// snippet: operators
@Service
public class OfferClient {
    private final WebClient http;
    private final Guard<String> best;
    private final Guard<List<String>> all;

    public OfferClient(Ballast ballast, WebClient.Builder builder, @Value("${offers.url}") String url) {
        this.http = builder.baseUrl(url).build();
        this.best = ballast.<String>guard("offers").fallback(failure -> "none").build();
        this.all = ballast.<List<String>>guard("offers")
                .fallback(failure -> List.of("gift wrap"))
                .build();
    }

    public Mono<String> bestOffer() {
        return http.get().uri("/best").retrieve().bodyToMono(String.class).transform(GuardOperators.mono(best));
    }

    public Flux<String> allOffers() {
        return http.get().uri("/all").retrieve().bodyToFlux(String.class).transform(GuardOperators.flux(all));
    }
}
// end snippet
