package example.annotations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Ballast;
import example.support.Examples;
import example.support.Remote;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class ReviewsClientTest {
    private static final Remote REMOTE = new Remote();
    private static final ConfigurableApplicationContext APPLICATION =
            Examples.start(List.of(ReviewsClient.class), "reviews.url=" + REMOTE.url());

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REMOTE.close();
    }

    @Test
    void threeAttemptsFailAndTheListIsEmpty() {
        assertThat(APPLICATION.getBean(ReviewsClient.class).reviewsOf("A-1")).isEmpty();
        assertThat(REMOTE.requests()).hasSize(3);
        assertThat(APPLICATION.getBean(Ballast.class).activeDegradations()).containsExactly("reviews");
    }
}
