package example.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import example.support.Remote;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(classes = SmsClient.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
@EnableAutoConfiguration
@BallastTest
@DirtiesContext
class SmsClientTest {
    private static final Remote REMOTE = new Remote();

    @Autowired
    BallastKit ballast;

    @Autowired
    SmsClient client;

    @DynamicPropertySource
    static void url(DynamicPropertyRegistry properties) {
        properties.add("sms.url", REMOTE::url);
    }

    @AfterAll
    static void stop() {
        REMOTE.close();
    }

    @Test
    void eachAccountHasTenCallsAtOnceAndThenOneEverySixSeconds() {
        REMOTE.answer(200, "");
        client.send("another", "hello");
        IntStream.range(0, 10).forEach(call -> client.send("shop", "hello"));

        assertThatExceptionOfType(CallRejectedException.class)
                .isThrownBy(() -> client.send("shop", "hello"))
                .satisfies(rejected -> {
                    assertThat(rejected.reason()).isEqualTo("rate-limited");
                    assertThat(rejected.retryAfter()).isPositive().isLessThanOrEqualTo(Duration.ofSeconds(6));
                });
        client.send("another", "hello");

        ballast.advance(Duration.ofSeconds(6));
        client.send("shop", "hello");
        assertThat(REMOTE.requests()).hasSize(13);
    }
}
