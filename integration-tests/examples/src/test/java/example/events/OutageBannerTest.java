package example.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Dimension;
import example.support.Examples;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutageBannerTest {

    @Test
    void theBannerHearsOfADegradation() {
        try (var application = Examples.start(List.of(OutageBanner.class))) {
            OutageBanner banner = application.getBean(OutageBanner.class);

            application.getBean(Ballast.class).degraded("reviews", Dimension.COMPLETENESS);

            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(banner.missing()).containsExactly("reviews"));
        }
    }
}
