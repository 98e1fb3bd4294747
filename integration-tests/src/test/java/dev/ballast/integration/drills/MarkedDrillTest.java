package dev.ballast.integration.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.ballast.integration.app.Scenario;
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.engine.Engine;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestPropertySource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A marked drill beside ordinary traffic, on policies so tight that one shared permit or failure would show. */
@Scenario
@TestPropertySource(
        properties = {"management.endpoint.drills.access=unrestricted", "resilience.degradation.header=true"})
@Import({MarkedDrillTest.Page.class, MarkedDrillTest.Prices.class, MarkedDrillTest.Offers.class})
class MarkedDrillTest {
    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private static final int USERS = 4;
    private static final int TESTERS = 6;
    private static final int EACH = 15;

    @LocalServerPort
    int port;

    @Autowired
    Engine engine;

    @AutoClose("shutdownNow")
    final ExecutorService clients = Executors.newCachedThreadPool();

    @AfterEach
    void reset() {
        engine.reset();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            drills-prices | "fault": "error"                  | 200 drills-offers
            drills-prices | "fault": "latency", "delay": "1m" | 200 drills-offers
            drills-offers | "fault": "off"                    | 200 drills-offers
            """)
    void itChangesNoOtherResponseIndicatorOrBreaker(String dependency, String fault, String struck) throws Exception {
        DocumentContext before = read("resilience/drills-prices");
        String token = start(dependency, fault + ", \"marked\": true").read("token");
        List<Future<List<String>>> testers = new ArrayList<>();
        List<Future<List<String>>> users = new ArrayList<>();
        for (int i = 0; i < TESTERS; i++) {
            testers.add(clients.submit(() -> visits(token, done -> done >= EACH)));
        }
        for (String shown : Arrays.asList(null, null, token.substring(1) + "x", "true")) {
            users.add(clients.submit(() ->
                    visits(shown, done -> done >= EACH && testers.stream().allMatch(Future::isDone))));
        }

        List<String> unmarked = all(users);

        assertThat(all(testers)).hasSize(TESTERS * EACH).containsOnly(struck);
        assertThat(unmarked).containsOnly("200 ");
        await().untilAsserted(() -> assertThat(read("completeness").<Map<String, Integer>>read("responses"))
                .isEqualTo(Map.of("total", unmarked.size(), "complete", unmarked.size(), "degraded", 0, "failed", 0)));
        await().until(() -> read("drills").read("active[0].responses.degraded").equals(TESTERS * EACH));
        assertThat(read("degradations").<List<Object>>read("$.*[*]")).isEmpty();
        DocumentContext after = read("resilience/drills-prices");
        assertThat(after.<String>read("state.breaker.state")).isEqualTo("closed");
        assertThat(count(after, "calls.success") - count(before, "calls.success"))
                .isEqualTo(unmarked.size());
        assertThat(List.of("retries", "rejections.*")).allMatch(field -> count(after, field) == count(before, field));
        assertThat(read("criticality").<Integer>read("routes['GET /drills-page']['drills-offers'].survived"))
                .isEqualTo(TESTERS * EACH);
    }

    @Test
    void aDrillOnACriticalDependencyStopsItself() throws Exception {
        start("drills-prices", "\"fault\": \"error\", \"stopAfter\": 5");

        for (int i = 1; i <= 5; i++) {
            assertThat(send("/drills-price", null, null).statusCode()).isGreaterThanOrEqualTo(500);
            long failed = i;
            // A client may have its response before the server has counted it.
            await().pollDelay(Duration.ZERO)
                    .until(() -> engine.ledger().responses().sinceStart().failed() == failed);
        }
        await().until(() -> read("drills").read("recent[0:1].ended").equals(List.of("stop-after")));

        assertThat(send("/drills-price", null, null).statusCode()).isEqualTo(200);
        assertThat(read("degradations").<Boolean>read("failing[0].drill")).isTrue();
    }

    /** Each response as its status and its reasons. */
    private List<String> visits(String token, IntPredicate enough) throws Exception {
        List<String> seen = new ArrayList<>();
        while (!enough.test(seen.size())) {
            HttpResponse<String> response = send("/drills-page", token, null);
            seen.add(response.statusCode() + " "
                    + response.headers().firstValue("X-Degraded").orElse(""));
        }
        return seen;
    }

    private static List<String> all(List<Future<List<String>>> clients) throws Exception {
        List<String> seen = new ArrayList<>();
        for (Future<List<String>> client : clients) {
            seen.addAll(client.get());
        }
        return seen;
    }

    private DocumentContext start(String dependency, String fields) throws Exception {
        return JsonPath.parse(
                send("/actuator/drills/" + dependency, null, "{" + fields + "}").body());
    }

    /** A count that is zero may be left out. */
    private static int count(DocumentContext dependency, String field) {
        return dependency.<List<Integer>>read("$.state.." + field).stream()
                .mapToInt(Integer::intValue)
                .sum();
    }

    private DocumentContext read(String endpoint) throws Exception {
        return JsonPath.parse(send("/actuator/" + endpoint, null, null).body());
    }

    private HttpResponse<String> send(String path, String token, String body) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .version(HttpClient.Version.HTTP_1_1);
        if (token != null) {
            request.header("X-Drill", token);
        }
        if (body != null) {
            request.header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(body));
        }
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    @RestController
    record Page(Offers offers, Prices prices) {
        @GetMapping("/drills-page")
        String page() {
            return offers.best();
        }

        @GetMapping("/drills-price")
        String price() {
            return prices.find();
        }
    }

    @Dependency("drills-offers")
    static class Offers {
        private final Prices prices;

        Offers(Prices prices) {
            this.prices = prices;
        }

        @Degradable(fallback = "none")
        @CircuitBreaker(windowCalls = 4)
        @Bulkhead(maxConcurrent = USERS)
        String best() {
            return "offer at " + prices.find();
        }

        String none() {
            return "no offers";
        }
    }

    @Dependency("drills-prices")
    static class Prices {
        @Retryable(baseDelay = "1ms")
        @TimeLimit(total = "1s")
        @CircuitBreaker(windowCalls = 4)
        @Bulkhead(maxConcurrent = USERS)
        String find() {
            return "9";
        }
    }
}
