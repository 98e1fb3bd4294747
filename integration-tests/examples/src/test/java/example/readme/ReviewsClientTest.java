package example.readme;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Ballast;
import example.support.Examples;
import example.support.Remote;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReviewsClientTest {

    @Test
    void aFailureGivesAnEmptyListAndADegradation() {
        try (var remote = new Remote();
                var application = Examples.start(List.of(ReviewsClient.class), "reviews.url=" + remote.url())) {
            ReviewsClient client = application.getBean(ReviewsClient.class);
            remote.answer(200, "[\"Boils fast\"]");
            assertThat(client.reviewsOf("kettle")).containsExactly("Boils fast");

            remote.answer(503, "");

            assertThat(client.reviewsOf("kettle")).isEmpty();
            assertThat(application.getBean(Ballast.class).activeDegradations()).hasSize(1);
        }
    }
}
