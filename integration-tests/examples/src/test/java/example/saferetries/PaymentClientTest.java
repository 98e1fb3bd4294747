package example.saferetries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.UnknownOutcomeException;
import example.support.Examples;
import example.support.Remote;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;

class PaymentClientTest {
    private static final Remote REMOTE = new Remote();
    private static final ConfigurableApplicationContext APPLICATION =
            Examples.start(List.of(PaymentClient.class, Checkout.class), "payments.url=" + REMOTE.url());

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REMOTE.close();
    }

    @Test
    void eachAttemptHasTheSameKeyAndTheOutcomeStaysUnknown() {
        assertThat(APPLICATION.getBean(Checkout.class).pay("order-17")).isEqualTo("pending");

        List<String> keys = requestsTo("/charges").stream()
                .map(request -> request.headers().getFirst("Idempotency-Key"))
                .toList();
        assertThat(keys).hasSize(3).doesNotContainNull().containsOnly(keys.get(0));
    }

    @Test
    void byDefaultThePostIsSentOnce() {
        Guard<String> guard = ballast().<String>guard("auto").retry().build();

        assertThatThrownBy(() -> guard.call(() -> post("/auto")))
                .isInstanceOf(UnknownOutcomeException.class)
                .hasCauseInstanceOf(HttpServerErrorException.class);
        assertThat(requestsTo("/auto")).hasSize(1);
    }

    @Test
    void withoutARetryTheFailureComesAsItself() {
        Guard<String> guard = ballast().<String>guard("plain").circuitBreaker().build();

        assertThatThrownBy(() -> guard.call(() -> post("/plain"))).isInstanceOf(HttpServerErrorException.class);
    }

    @Test
    void aGuardsFallbackDoesNotHideAnUnknownOutcome() {
        Guard<String> guard = ballast()
                .<String>guard("covered")
                .retry()
                .fallback(failure -> "paid")
                .build();

        assertThatThrownBy(() -> guard.call(() -> post("/covered"))).isInstanceOf(UnknownOutcomeException.class);
    }

    @Test
    void withoutARetryTheFallbackAnswers() {
        Guard<String> guard =
                ballast().<String>guard("hidden").fallback(failure -> "failed").build();

        assertThat(guard.call(() -> post("/hidden"))).isEqualTo("failed");
    }

    private static Ballast ballast() {
        return APPLICATION.getBean(Ballast.class);
    }

    private static String post(String path) {
        RestClient http = APPLICATION.getBean(RestClient.Builder.class).build();
        return http.post().uri(REMOTE.url() + path).body("order-17").retrieve().body(String.class);
    }

    private static List<Remote.Request> requestsTo(String path) {
        return REMOTE.requests().stream()
                .filter(request -> request.uri().equals(path))
                .toList();
    }
}
