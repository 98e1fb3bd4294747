package example.httpclients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.TimeLimitException;
import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

class HttpClientsTest {

    @Test
    void eachKindOfClientIsInstrumented() {
        try (var remote = new Remote();
                var application = Examples.start(
                        List.of(PriceClient.class, TaxClient.class, Interfaces.class),
                        "prices.url=" + remote.url(),
                        "taxes.url=" + remote.url(),
                        "reviews.url=" + remote.url())) {
            remote.answer(200, "20");
            assertThat(application.getBean(TaxClient.class).percent()).isEqualTo(20);
            assertThat(millisLeftIn(remote, 0)).isBetween(1, 5000);

            remote.answer(request -> new Reply(200, "999", Duration.ofSeconds(30)));
            assertThatThrownBy(() -> application.getBean(PriceClient.class).centsOf("A-1"))
                    .isInstanceOf(TimeLimitException.class);
            assertThat(millisLeftIn(remote, 1)).isBetween(1, 800);

            remote.answer(503, "");
            assertThat(application.getBean(Reviews.class).summaryOf("A-1")).isEqualTo("No reviews");
            assertThat(remote.requests()).hasSize(2 + 3);
        }
    }

    private static int millisLeftIn(Remote remote, int index) {
        return Integer.parseInt(remote.requests().get(index).headers().getFirst("X-Deadline-Ms"));
    }

    static class Interfaces {
        @Bean
        Reviews reviews(RestClient.Builder builder, @Value("${reviews.url}") String url) {
            return HttpServiceProxyFactory.builderFor(
                            RestClientAdapter.create(builder.baseUrl(url).build()))
                    .build()
                    .createClient(Reviews.class);
        }
    }
}
