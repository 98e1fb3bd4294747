package example.shop;

// snippet: class
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@BallastTest
class ReviewsTest {
    @Autowired
    BallastKit ballast;

    @Autowired
    Reviews reviews;

    @Test
    void aFailingDependencyIsRetriedAndThenLeftOut() {
        ballast.fail("reviews");

        assertThat(reviews.of("sku-1")).isEmpty();
        assertThat(ballast).isDegradedFor("reviews").hasAttempts("reviews", 3);
    }
}
// end snippet
