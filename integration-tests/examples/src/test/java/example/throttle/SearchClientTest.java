package example.throttle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import example.support.Remote;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(classes = SearchClient.class, webEnvironment = SpringBootTest.WebEnvironment.NONE)
@EnableAutoConfiguration
@BallastTest
@DirtiesContext
class SearchClientTest {
    private static final Remote REMOTE = new Remote();

    @Autowired
    BallastKit ballast;

    @Autowired
    SearchClient client;

    @DynamicPropertySource
    static void url(DynamicPropertyRegistry properties) {
        properties.add("search.url", REMOTE::url);
    }

    @AfterAll
    static void stop() {
        REMOTE.close();
    }

    @Test
    void aDeadDependencyIsSparedUntilItHasAnsweredForSomeSeconds() {
        ballast.fail("search");
        assertThat(rejectedOf(1000)).isGreaterThan(950);

        ballast.recover("search");
        REMOTE.answer(200, "");
        for (int second = 0; second < 8; second++) {
            ballast.advance(Duration.ofSeconds(1));
            rejectedOf(1);
        }
        assertThat(rejectedOf(20)).isZero();
    }

    private long rejectedOf(int calls) {
        return Stream.generate(() -> catchThrowable(() -> client.find("boots")))
                .limit(calls)
                .filter(thrown -> thrown instanceof CallRejectedException rejected
                        && rejected.reason().equals("throttled"))
                .count();
    }
}
