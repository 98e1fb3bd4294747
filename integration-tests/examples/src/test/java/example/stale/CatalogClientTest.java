package example.stale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import example.support.Remote;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.web.client.HttpServerErrorException;

@SpringBootTest(classes = CatalogClient.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
@EnableAutoConfiguration
@BallastTest
@DirtiesContext
class CatalogClientTest {
    private static final Remote REMOTE = new Remote();

    @Autowired
    BallastKit ballast;

    @Autowired
    CatalogClient client;

    @DynamicPropertySource
    static void url(DynamicPropertyRegistry properties) {
        properties.add("catalog.url", REMOTE::url);
    }

    @AfterAll
    static void stop() {
        REMOTE.close();
    }

    @Test
    void theLastAnswerStandsInForAnHour() {
        REMOTE.answer(200, "A kayak");
        client.descriptionOf("A-1");
        REMOTE.answer(503, "");

        ballast.advance(Duration.ofMinutes(40));
        assertThat(client.descriptionOf("A-1")).isEqualTo("A kayak");
        assertThat(ballast).isDegradedFor("catalog", Dimension.FRESHNESS);

        ballast.advance(Duration.ofMinutes(21));
        assertThatThrownBy(() -> client.descriptionOf("A-1")).isInstanceOf(HttpServerErrorException.class);
    }

    @Test
    void aWriteEvictsIt() {
        REMOTE.answer(200, "A kayak");
        client.descriptionOf("A-1");
        client.describe("A-1", "A canoe");
        REMOTE.answer(503, "");

        assertThatThrownBy(() -> client.descriptionOf("A-1")).isInstanceOf(HttpServerErrorException.class);
    }
}
