package example.guard;

import static org.assertj.core.api.Assertions.assertThat;

import example.support.Examples;
import example.support.Remote;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class GuardsTest {
    private static final Remote REMOTE = new Remote();
    private static final ConfigurableApplicationContext APPLICATION = Examples.start(
            List.of(RatingClient.class, OfferClient.class),
            "ratings.url=" + REMOTE.url(),
            "offers.url=" + REMOTE.url());

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REMOTE.close();
    }

    @Test
    void aGuardRetriesAndFallsBack() {
        assertThat(APPLICATION.getBean(RatingClient.class).ratingOf("A-1")).isEqualTo("not rated");
        assertThat(REMOTE.requests())
                .filteredOn(request -> request.uri().startsWith("/ratings"))
                .hasSize(3);
    }

    @Test
    void operatorsFallBack() {
        OfferClient offers = APPLICATION.getBean(OfferClient.class);

        assertThat(offers.bestOffer().block()).isEqualTo("none");
        assertThat(offers.allOffers().collectList().block()).containsExactly("gift wrap");
    }
}
