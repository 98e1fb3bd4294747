package example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.client.TestRestTemplate;
import org.springframework.test.web.servlet.MockMvc;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "server.address=127.0.0.1")
@AutoConfigureMockMvc
@BallastTest
@Tag("slow")
class RouteTest {

    @Autowired
    BallastKit ballast;

    @Autowired
    MockMvc mvc;

    @Autowired
    TestRestTemplate port;

    // snippet: route
    @Test
    void theProductPageNeedsOnlyPrices() {
        List<String> survived = ballast.verifyRouteNeedsOnly(
                "GET /products/{sku}",
                List.of("prices"),
                () -> mvc.perform(get("/products/sku-1")).andExpect(status().isOk()));

        assertThat(survived).containsExactly("reviews");
    }
    // end snippet

    @Test
    void everyNewCriticalDependencyIsNamedThoughTheRequestAssertsNothing() {
        for (ThrowingCallable request : List.<ThrowingCallable>of(
                () -> mvc.perform(get("/deals/sku-1")), () -> port.getForEntity("/deals/sku-1", String.class))) {
            assertThatThrownBy(() -> ballast.verifyRouteNeedsOnly("GET /deals/{sku}", List.of(), request))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll(
                            "GET /deals/{sku} has critical dependencies",
                            "offers: the response failed",
                            "prices: ",
                            "Give each a fallback");
        }
        assertThat(port.getForObject("/deals/sku-1", String.class))
                .as("no fault is left")
                .isEqualTo("Free shipping49");
    }

    @Test
    void itPassesOnARealPort() {
        assertThat(ballast.verifyRouteNeedsOnly(
                        "GET /products/{sku}",
                        List.of("prices"),
                        () -> port.getForEntity("/products/sku-1", String.class)))
                .containsExactly("reviews");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "GET /products/sku-1|/products/sku-1|prices|It reached [GET /products/{sku}]",
                "GET /about|/about||called no dependency",
                "GET /products/{sku}|/products/sku-1|pricing|did not call [pricing], only [prices, reviews]",
                "GET /cached/{sku}|/cached/sku-1||called prices only the first time"
            })
    void itNeverPassesWithoutHavingTried(String route, String path, String listed, String complaint) {
        List<String> critical = listed == null ? List.of() : List.of(listed);

        assertThatThrownBy(() -> ballast.verifyRouteNeedsOnly(route, critical, () -> mvc.perform(get(path))))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(complaint);
    }
}
