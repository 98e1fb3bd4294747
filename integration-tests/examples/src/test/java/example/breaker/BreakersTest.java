package example.breaker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.CallRejectedException;
import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.HttpServerErrorException;

class BreakersTest {
    private static final Remote REMOTE = new Remote();
    private static final ConfigurableApplicationContext APPLICATION = Examples.start(
            List.of(ShippingClient.class, TrackingClient.class),
            "shipping.url=" + REMOTE.url(),
            "tracking.url=" + REMOTE.url());

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REMOTE.close();
    }

    @Test
    void tenFailuresInTwentyCallsOpenIt() {
        ShippingClient shipping = APPLICATION.getBean(ShippingClient.class);
        REMOTE.answer(request -> new Reply(request.uri().endsWith("bad") ? 503 : 200, "4.90"));
        for (int i = 0; i < 10; i++) {
            assertThat(shipping.quote("good")).isEqualTo("4.90");
            assertThatThrownBy(() -> shipping.quote("bad")).isInstanceOf(HttpServerErrorException.class);
        }

        assertThatThrownBy(() -> shipping.quote("good")).isInstanceOfSatisfying(CallRejectedException.class, e -> {
            assertThat(e.reason()).isEqualTo("breaker-open");
            assertThat(e.retryAfter()).isLessThanOrEqualTo(Duration.ofSeconds(10));
        });
    }

    @Test
    void eachCarrierHasItsOwn() {
        TrackingClient tracking = APPLICATION.getBean(TrackingClient.class);
        REMOTE.answer(request -> new Reply(request.uri().startsWith("/north") ? 503 : 200, "on its way"));
        for (int i = 0; i < 20; i++) {
            catchThrowable(() -> tracking.track("north", "1"));
        }

        assertThatThrownBy(() -> tracking.track("north", "1")).isInstanceOf(CallRejectedException.class);
        assertThat(tracking.track("south", "1")).isEqualTo("on its way");
    }
}
