package dev.ballast.cloud.servlet;

import static dev.ballast.cloud.Upstream.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ballast.cloud.Browser;
import dev.ballast.cloud.Upstream.Service;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import feign.FeignException;
import feign.codec.ErrorDecoder;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.cloud.client.circuitbreaker.NoFallbackAvailableException;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.cloud.openfeign.FallbackFactory;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "spring.cloud.openfeign.circuitbreaker.enabled=true",
            "resilience.client.policies=retry",
            "resilience.dependencies.reviews.policies=retry, breaker",
            "resilience.dependencies.reviews.breaker.window-calls=6",
            "resilience.dependencies.reviews.criticality=optional",
            "resilience.dependencies.prices.methods.slow.time-limit.attempt=500ms",
            "resilience.dependencies.Priceshistory.policies=retry",
            "resilience.dependencies.stock.breaker.window-calls=3",
            "resilience.dependencies.listed.beans=dev.ballast.cloud.servlet.FeignClientsTest$Listed",
            "resilience.dependencies.listed.policies=retry",
            "resilience.dependencies.decoded.policies=retry, breaker",
            "resilience.dependencies.decoded.breaker.window-calls=6",
        })
@BallastTest
class FeignClientsTest {

    @Autowired
    BallastKit ballast;

    @Autowired
    Reviews reviews;

    @Autowired
    Prices prices;

    @Autowired
    Stock stock;

    @Autowired
    Mixed mixed;

    @Autowired
    Listed listed;

    @Autowired
    Page page;

    Browser browser;

    @DynamicPropertySource
    static void upstream(DynamicPropertyRegistry properties) {
        properties.add("upstream", SERVER::url);
    }

    @BeforeEach
    void connect(@LocalServerPort int port) {
        browser = new Browser(port);
    }

    @Test
    void aClientIsOneDependencyWhoseMethodsAreKnownFromTheStart() {
        assertThat(browser.<List<String>>actuator("resilience/reviews", "$.methods[*].name"))
                .containsExactlyInAnyOrder("of", "add");
        assertThat(browser.<List<String>>actuator("resilience", "$.findings[*].code"))
                .doesNotContain("unknown-property", "setting-ignored");
        assertThat(browser.<List<String>>actuator("resilience/reviews", "$.findings[*].fix"))
                .singleElement()
                .asString()
                .contains("resilience.dependencies.reviews.time-limit.attempt");
    }

    @Test
    void itsFallbackIsADegradationOfTheResponse() {
        Service upstream = SERVER.script("reviews", status(503, "Busy"));

        HttpResponse<String> response = browser.get("/page");

        assertThat(response.body()).isEqualTo("None after ServiceUnavailable");
        assertThat(response.headers().allValues("X-Degraded")).containsExactly("reviews");
        assertThat(upstream.requests).hasSize(3);
        await().untilAsserted(() -> assertThat(browser.activeDegradations()).containsExactly("reviews"));
    }

    @Test
    void itsMethodsShareOneBreaker() {
        Service upstream = SERVER.script("reviews", status(503, "Busy"));
        reviews.of("1");
        reviews.of("2");

        assertThat(reviews.add("Floats")).isEqualTo("Not added after CallRejectedException");
        assertThat(upstream.requests).hasSize(6);
    }

    @Test
    void aWriteIsSentOnceAndItsFallbackLearnsThatTheOutcomeIsUnknown() {
        Service upstream = SERVER.script("reviews", status(503, "Busy"));

        assertThat(reviews.add("Floats")).isEqualTo("Not added after UnknownOutcomeException");
        assertThat(upstream.requests).containsExactly("POST /reviews Floats");
    }

    @Test
    void a404ReachesTheFallbackAndOpensNoBreaker() {
        SERVER.script("reviews", status(404, "No such product"));

        IntStream.range(0, 7).forEach(i -> assertThat(reviews.of("1")).isEqualTo("None after NotFound"));

        assertThat(ballast).hasBreaker("reviews", "closed");
    }

    @Test
    void withoutAFallbackTheCallerGetsSpringCloudsException() {
        Service upstream = SERVER.script("prices", status(503, "Busy"));

        assertThatThrownBy(prices::twice)
                .isInstanceOf(NoFallbackAvailableException.class)
                .hasCauseInstanceOf(FeignException.ServiceUnavailable.class);
        assertThat(upstream.requests).hasSize(1);
        assertThat(ballast).isNotDegraded();
    }

    @Test
    void oneMethodHasATimeLimitThatEndsABodyWhichNeverDoes() {
        SERVER.script("prices", neverEnds(200));

        assertThatThrownBy(prices::slow).hasCauseInstanceOf(TimeLimitException.class);
    }

    @Test
    void aMethodKeepsOpenFeignsIdIfSettingsNameThat() {
        SERVER.script("prices", status(503, "Busy"), ok("9, 10"));

        assertThat(prices.history()).isEqualTo("9, 10");
        assertThat(ballast).hasAttempts("Priceshistory", 2).hasAttempts("prices", 0);
    }

    @Test
    void anAnnotatedClientHasOnlyItsAnnotationsAndItsUsualExceptions() {
        Service upstream = SERVER.script("stock", status(503, "Busy"));

        assertThatThrownBy(stock::count).isInstanceOf(FeignException.ServiceUnavailable.class);

        assertThat(upstream.requests).hasSize(3);
        assertThat(ballast).hasAttempts("stock", 3).hasBreaker("stock", "open");
        assertThat(stock.label()).isEqualTo("Unknown");
    }

    @Test
    void aClientInBeansIsProtectedOnce() {
        Service upstream = SERVER.script("listed", status(503, "Busy"));

        assertThatThrownBy(listed::get).isInstanceOf(FeignException.ServiceUnavailable.class);

        assertThat(upstream.requests).hasSize(3);
        assertThat(ballast).hasAttempts("listed", 3);
    }

    @Test
    void feignsFallbackInsideAnnotationsIsReportedAndStillADegradation() {
        assertThat(browser.<List<String>>actuator("resilience/mixed", "$.findings[*].code"))
                .contains("fallback-inside-policies");
        SERVER.script("mixed", status(503, "Busy"));

        assertThat(mixed.get()).isEqualTo("Spare");
        assertThat(ballast).isDegradedOnlyFor("mixed");
    }

    @Test
    void anAnnotatedCallerDoesNotMultiplyTheClientsRetries() {
        Service upstream = SERVER.script("prices", status(503, "Busy"));

        assertThatThrownBy(page::history).isInstanceOf(NoFallbackAvailableException.class);
        assertThat(upstream.requests).hasSize(3);
    }

    @Test
    void theTestKitKnowsAClientThatIsDeclaredOptional() {
        SERVER.script("reviews", ok("Floats"));

        assertThat(ballast.verifySurvivesEachOptionalFailure(
                        () -> assertThat(browser.get("/page").statusCode()).isEqualTo(200)))
                .containsExactly("reviews");
    }

    @Test
    void whatAnErrorDecoderMakesOfAStatusIsJudgedByThatStatus(@Autowired Decoded decoded) {
        SERVER.script("decoded", status(410, "Gone"));
        IntStream.range(0, 7).forEach(i -> assertThatThrownBy(decoded::get).hasRootCauseMessage("410"));
        assertThat(ballast).hasBreaker("decoded", "closed").hasAttempts("decoded", 7);

        SERVER.script("decoded", status(503, "Busy"));
        assertThatThrownBy(decoded::get).hasRootCauseMessage("503");
        assertThat(ballast).hasAttempts("decoded", 10);
    }

    @FeignClient(name = "decoded", url = "${upstream}", configuration = OwnExceptions.class)
    interface Decoded {
        @GetMapping("/decoded")
        String get();
    }

    static class OwnExceptions {
        @Bean
        ErrorDecoder errors() {
            return (method, response) -> new IllegalStateException(String.valueOf(response.status()));
        }
    }

    @FeignClient(name = "reviews", url = "${upstream}", fallbackFactory = NoReviews.class)
    interface Reviews {
        @GetMapping("/reviews/{sku}")
        String of(@PathVariable String sku);

        @PostMapping("/reviews")
        String add(@RequestBody String text);
    }

    static class NoReviews implements FallbackFactory<Reviews> {
        @Override
        public Reviews create(Throwable failure) {
            return new Reviews() {
                @Override
                public String of(String sku) {
                    return "None after " + failure.getClass().getSimpleName();
                }

                @Override
                public String add(String text) {
                    return "Not added after " + failure.getClass().getSimpleName();
                }
            };
        }
    }

    @FeignClient(name = "localhost", contextId = "prices", url = "${upstream}")
    interface Prices {
        @GetMapping("/prices/now")
        String now();

        @GetMapping("/prices/slow")
        String slow();

        @GetMapping("/prices/history")
        String history();

        default String twice() {
            return now() + now();
        }
    }

    @FeignClient(name = "stock", url = "${upstream}")
    @Dependency("stock")
    @dev.ballast.resilience.annotation.CircuitBreaker
    interface Stock {
        @GetMapping("/stock/count")
        @Retryable
        String count();

        @GetMapping("/stock/label")
        @Degradable(fallback = "unknown")
        String label();

        default String unknown() {
            return "Unknown";
        }
    }

    @FeignClient(name = "mixed", url = "${upstream}", fallback = Spare.class)
    @Dependency("mixed")
    interface Mixed {
        @GetMapping("/mixed")
        @Retryable
        String get();
    }

    static class Spare implements Mixed {
        @Override
        public String get() {
            return "Spare";
        }
    }

    @FeignClient(name = "listed", url = "${upstream}")
    interface Listed {
        @GetMapping("/listed")
        String get();
    }

    @RestController
    static class Page {
        private final Reviews reviews;
        private final Prices prices;

        Page(Reviews reviews, Prices prices, Stock stock, Mixed mixed, Listed listed) {
            this.reviews = reviews;
            this.prices = prices;
        }

        @GetMapping("/page")
        String show() {
            return reviews.of("1");
        }

        @Dependency("page")
        @Retryable
        String history() {
            return prices.history();
        }
    }

    @Configuration
    @EnableAutoConfiguration
    @EnableFeignClients(clients = {Reviews.class, Prices.class, Stock.class, Mixed.class, Listed.class, Decoded.class})
    @Import({NoReviews.class, Spare.class, Page.class})
    static class Shop {}
}
