package example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.spring.BreakerEvent;
import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.PayloadApplicationEvent;

@Timeout(60)
@SpringBootTest
@BallastTest
class FaultsTest {
    @Autowired
    BallastKit ballast;

    @Autowired
    Reviews reviews;

    // snippet: time
    @Test
    void staleReviewsAreServedForAnHour() {
        reviews.of("sku-1");
        ballast.fail("reviews");

        ballast.advance(Duration.ofMinutes(59));
        assertThat(reviews.of("sku-1")).containsExactly("Floats.");
        assertThat(ballast).isDegradedFor("reviews", Dimension.FRESHNESS);

        ballast.advance(Duration.ofMinutes(2));
        assertThat(reviews.of("sku-1")).isEmpty();
    }
    // end snippet

    @Test
    void aPassingFaultIsRetriedAway() {
        ballast.failNext("reviews", 2);

        assertThat(reviews.of("sku-1")).containsExactly("Floats.");
        assertThat(ballast).isNotDegraded().hasAttempts("reviews", 3);
    }

    @Test
    void aChosenExceptionIsClassifiedLikeAnyOther() {
        ballast.fail("reviews", () -> new IllegalStateException("unparsable"));

        assertThat(reviews.of("sku-1")).isEmpty();
        assertThat(ballast).hasAttempts("reviews", 1).hasStoppedRetrying("reviews", "not-transient");
    }

    @Test
    void asynchronousRetriesDoNotPauseEither() throws Exception {
        ballast.fail("reviews");

        assertThat(reviews.later("sku-1").get()).isEmpty();
        assertThat(ballast).hasAttempts("reviews", 3).hasStoppedRetrying("reviews", "max-attempts");
    }

    @Test
    void pausesCanBeKept() {
        ballast.keepPauses();
        ballast.fail("reviews");

        CompletableFuture<List<String>> pausing = reviews.later("sku-1");

        assertThat(pausing).failsWithin(Duration.ofMillis(100));
        assertThat(ballast).hasAttempts("reviews", 1);
        pausing.cancel(true);
    }

    @Test
    void aDelayEndsAtTheTimeLimit(@Autowired Prices prices) {
        ballast.delay("prices", Duration.ofHours(1));

        assertThatThrownBy(() -> prices.hurriedly("sku-1")).isInstanceOf(TimeLimitException.class);
    }

    @Test
    void movingTimePublishesThatABreakerIsHalfOpen(@Autowired ConfigurableApplicationContext context) {
        CompletableFuture<String> halfOpen = new CompletableFuture<>();
        ApplicationListener<PayloadApplicationEvent<Object>> listener = ApplicationListener.forPayload(payload -> {
            if (payload instanceof BreakerEvent event && event.to() == BreakerEvent.State.HALF_OPEN) {
                halfOpen.complete(event.dependency());
            }
        });
        context.addApplicationListener(listener);
        openTheBreaker();

        ballast.advance(Duration.ofMinutes(10));

        assertThat(halfOpen).succeedsWithin(Duration.ofSeconds(30)).isEqualTo("reviews");
        context.removeApplicationListener(listener);
    }

    @Test
    void aBreakerOutlastsTheFaultUntilItsTimeHasPassed() {
        openTheBreaker();

        ballast.recover("reviews");
        assertThat(reviews.of("sku-1")).isEmpty();

        ballast.advance(Duration.ofMinutes(10));
        assertThat(ballast).hasBreaker("reviews", "half-open");
        assertThat(reviews.of("sku-1")).containsExactly("Floats.");
        assertThat(ballast).hasBreaker("reviews", "closed").hasAttempts("reviews", 7);
    }

    @RepeatedTest(2)
    void nothingIsLeftOfAnEarlierTest(@Autowired Ballast api) {
        assertThat(ballast).isNotDegraded().hasAttempts("reviews", 0).hasBreaker("reviews", "closed");
        assertThat(api.activeDegradations()).isEmpty();
        assertThat(reviews.of("sku-2")).isNotEmpty();
        ballast.fail("reviews");
        assertThat(reviews.of("sku-3")).as("no stale value").isEmpty();

        ballast.recover("reviews");
        ballast.advance(Duration.ofMinutes(1));
        assertThat(reviews.of("sku-3")).isNotEmpty();
        openTheBreaker();
        ballast.keepPauses();
    }

    @Test
    void aMisspeltNameListsTheRealOnes() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ballast.fail("review"))
                .withMessageContainingAll("'review'", "[offers, prices, reviews, stock, warehouse]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assertThat(ballast).hasAttempts("review", 0));
    }

    @Test
    void impossibleAmountsAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> ballast.failNext("reviews", 0));
        assertThatIllegalArgumentException().isThrownBy(() -> ballast.advance(Duration.ofSeconds(-1)));
        assertThatIllegalArgumentException().isThrownBy(() -> ballast.delay("reviews", Duration.ofDays(200_000)));
    }

    @Nested
    class InANestedClass {

        @RepeatedTest(2)
        void eachTestStartsAfreshToo() {
            ballast.fail("reviews");
            reviews.of("sku-1");

            assertThat(ballast).hasAttempts("reviews", 3);
        }
    }

    private void openTheBreaker() {
        ballast.fail("reviews");
        reviews.of("sku-1");
        reviews.of("sku-1");
        assertThat(ballast).hasBreaker("reviews", "open");
    }
}
