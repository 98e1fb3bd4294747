package example.timelimit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.TimeLimitException;
import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.context.ConfigurableApplicationContext;

class PriceClientTest {
    private static final Remote REMOTE = new Remote();
    private static final ConfigurableApplicationContext APPLICATION =
            Examples.start(List.of(PriceClient.class), "prices.url=" + REMOTE.url());

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REMOTE.close();
    }

    @Test
    @Timeout(30)
    void aServiceThatHangsIsGivenUp() {
        REMOTE.answer(request -> new Reply(200, "9.90", Duration.ofMinutes(1)));

        assertThatThrownBy(() -> APPLICATION.getBean(PriceClient.class).priceOf("A-1"))
                .isInstanceOf(TimeLimitException.class);
        assertThat(REMOTE.requests()).hasSizeLessThanOrEqualTo(3);
    }
}
