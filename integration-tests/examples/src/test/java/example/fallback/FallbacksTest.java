package example.fallback;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Dimension;
import example.support.Examples;
import example.support.Remote;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class FallbacksTest {
    private static final Remote REMOTE = new Remote();
    private static final ConfigurableApplicationContext APPLICATION = Examples.start(
            List.of(DeliveryClient.class, PickupClient.class),
            "delivery.url=" + REMOTE.url(),
            "pickup.url=" + REMOTE.url());

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REMOTE.close();
    }

    @Test
    void aFailureIsAnsweredWithAnEstimate() {
        REMOTE.answer(503, "");

        assertThat(APPLICATION.getBean(DeliveryClient.class).deliveryTime("A-1"))
                .isEqualTo("3 to 5 days");
        assertThat(APPLICATION.getBean(Ballast.class).activeDegradations()).contains("delivery");
    }

    @Test
    void theClosestOverloadAnswers() {
        PickupClient pickup = APPLICATION.getBean(PickupClient.class);

        REMOTE.answer(404, "");
        assertThat(pickup.pickupTime("A-1")).isEqualTo("A-1 cannot be picked up");
        REMOTE.answer(503, "");
        assertThat(pickup.pickupTime("A-1")).isEqualTo("Ask in the shop");
    }

    @Test
    void codeNotesItsOwnDegradation() {
        Ballast ballast = APPLICATION.getBean(Ballast.class);

        // snippet: note
        ballast.degraded("search-shards", Dimension.COVERAGE);
        // end snippet

        assertThat(ballast.activeDegradations()).contains("search-shards");
    }
}
