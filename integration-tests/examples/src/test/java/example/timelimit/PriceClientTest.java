package example.timelimit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.TimeLimitException;
import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class PriceClientTest {
    @Test
    @Timeout(30)
    void aServiceThatHangsIsGivenUp() {
        try (var remote = new Remote();
                var application = Examples.start(List.of(PriceClient.class), "prices.url=" + remote.url())) {
            remote.answer(request -> new Reply(200, "9.90", Duration.ofMinutes(1)));

            assertThatThrownBy(() -> application.getBean(PriceClient.class).priceOf("A-1"))
                    .isInstanceOf(TimeLimitException.class);
            assertThat(remote.requests()).hasSizeLessThanOrEqualTo(3);
        }
    }
}
