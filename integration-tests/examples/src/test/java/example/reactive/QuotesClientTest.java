package example.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import example.support.Remote;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import reactor.core.publisher.Mono;

@SpringBootTest(classes = QuotesClient.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
@EnableAutoConfiguration
@BallastTest
@DirtiesContext
class QuotesClientTest {
    private static final Remote REMOTE = new Remote();

    @Autowired
    BallastKit ballast;

    @Autowired
    QuotesClient client;

    @DynamicPropertySource
    static void url(DynamicPropertyRegistry properties) {
        properties.add("quotes.url", REMOTE::url);
    }

    @AfterAll
    static void stop() {
        REMOTE.close();
    }

    @Test
    void aSubscriptionMakesThreeAttemptsAndThenCompletesEmpty() {
        REMOTE.answer(503, "");
        Mono<Double> quote = client.latest("ACME");
        assertThat(ballast).hasAttempts("quotes", 0);

        assertThat(quote.blockOptional()).isEmpty();
        assertThat(ballast).hasAttempts("quotes", 3).isDegradedFor("quotes");
    }

    @Test
    void aFeedIsRetried() {
        REMOTE.answer(200, "[1.5, 2.5]");
        ballast.failNext("quotes", 1);

        assertThat(client.feed("ACME").collectList().block()).containsExactly(1.5, 2.5);
    }
}
