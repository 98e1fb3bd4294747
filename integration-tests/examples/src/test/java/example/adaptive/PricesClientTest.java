package example.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import example.support.Remote;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(
        classes = PricesClient.class,
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = "resilience.dependencies.prices.time-limit.attempt=200ms")
@EnableAutoConfiguration
@BallastTest
@DirtiesContext
class PricesClientTest {
    private static final Remote REMOTE = new Remote();

    @Autowired
    BallastKit ballast;

    @Autowired
    PricesClient client;

    @DynamicPropertySource
    static void url(DynamicPropertyRegistry properties) {
        properties.add("prices.url", REMOTE::url);
    }

    @AfterAll
    static void stop() {
        REMOTE.close();
    }

    @Test
    void theLimitStartsAtItsMaximumAndFallsWhenCallsTimeOut(@Autowired MeterRegistry meters) throws Exception {
        Gauge limit = meters.get("resilience.bulkhead.limit").gauge();
        assertThat(limit.value()).isEqualTo(100);

        ballast.delay("prices", Duration.ofMinutes(1));
        ExecutorService callers = Executors.newCachedThreadPool();
        Callable<String> call = () -> client.priceOf("A-1");
        callers.invokeAll(Collections.nCopies(50, call));
        callers.shutdown();

        assertThat(limit.value()).isBetween(1.0, 50.0);
    }
}
