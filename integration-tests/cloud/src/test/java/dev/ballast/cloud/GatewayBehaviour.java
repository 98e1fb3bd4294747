package dev.ballast.cloud;

import static dev.ballast.cloud.Upstream.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.cloud.Upstream.Service;
import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.util.ClassUtils;

/** What both gateways do, without Resilience4j on the class path. */
@BallastTest
public abstract class GatewayBehaviour {

    @Autowired
    protected BallastKit ballast;

    protected Browser browser;

    protected static Routes declare(Routes routes) {
        return routes.route("plain")
                .setting("breaker.window-calls", "4")
                .route("covered", "fallbackUri", "forward:/fallback/ok", "statusCodes", "500, 404")
                .setting("breaker.window-calls", "4")
                .route("closed", "fallbackUri", "forward:/fallback/unavailable")
                .route("listed", "statusCodes", "502")
                .route("limited")
                .setting("time-limit.attempt", "1s")
                .route("retried", "statusCodes", "503")
                .filter("PrefixPath=/v2")
                .setting("policies", "time-limit, retry, hedge, breaker")
                .setting("time-limit.attempt", "1s")
                .route("nested", "fallbackUri", "forward:/fallback/ok")
                .breaker("inner", "statusCodes", "503")
                .path("marked")
                .filter("AddResponseHeader=X-Outer,1")
                .breaker("marked", "fallbackUri", "forward:/fallback/ok", "statusCodes", "503")
                .filter("AddResponseHeader=X-Inner,1")
                .setting("policies", "retry")
                .path("mistaken")
                .filter("CircuitBreaker=mistaken")
                .filter("Retry=2")
                .setting("policies", "retry")
                .setting("retry.idempotency", "keyed")
                .route("switched", "fallbackUri", "forward:/fallback/ok")
                .setting("criticality", "optional")
                .route("idle", "fallbackUri", "forward:/fallback/ok")
                .route("upload");
    }

    @BeforeEach
    void warmUp(@LocalServerPort int port) {
        browser = new Browser(port);
        SERVER.script("upload", ok("warm"));
        browser.get("/upload/1");
    }

    @Test
    void resilience4jIsAbsent() {
        assertThat(ClassUtils.isPresent("io.github.resilience4j.circuitbreaker.CallNotPermittedException", null))
                .isFalse();
    }

    @Test
    void aHealthyRequestPassesUnchanged() {
        Service upstream = SERVER.script("covered", status(201, "Made", "X-Order: 17"));

        HttpResponse<String> response = browser.send("POST", "/covered/orders", "boat");

        assertThat(response.statusCode()).isEqualTo(201);
        assertThat(response.body()).isEqualTo("Made");
        assertThat(response.headers().map()).containsKey("X-Order").doesNotContainKey("X-Degraded");
        assertThat(upstream.requests).containsExactly("POST /covered/orders boat");
        assertThat(ballast).isNotDegraded();
    }

    @ParameterizedTest
    @CsvSource({"plain, 200, plain", "plain, 404, plain", "nested, 200, inner"})
    void theReasonsOfAnUpstreamGoOutOnlyWithTheirPath(String route, int status, String dependency) {
        SERVER.script(
                route,
                status(status, "Page", "X-Degraded: reviews", "X-Degraded: <b>ads", "Cache-Control: max-age=60"));

        HttpResponse<String> response = browser.get("/" + route + "/1");

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.headers().allValues("X-Degraded"))
                .containsExactly(dependency + "/_b_ads," + dependency + "/reviews");
        assertThat(response.headers().allValues("Cache-Control")).containsExactly("no-store");
        assertThat(browser.<List<Integer>>actuator("degradations", "$.active[*].count"))
                .containsExactly(1, 1);
    }

    @Test
    void theReasonsOfAFailedResponseGoNowhere() {
        SERVER.script("plain", status(500, "Broken", "X-Degraded: reviews"));
        SERVER.script("v2", status(503, "Busy", "X-Degraded: reviews"), ok("Whole"));
        SERVER.script("covered", status(404, "None", "X-Degraded: reviews"));

        assertThat(browser.get("/plain/1").headers().map()).doesNotContainKey("X-Degraded");
        assertThat(browser.get("/retried/1").headers().map()).doesNotContainKey("X-Degraded");
        assertThat(ballast).isNotDegraded();
        assertThat(browser.get("/covered/1").headers().allValues("X-Degraded")).containsExactly("covered");
    }

    @Test
    void aFallbackIsADegradationAndTheFailedResponseIsClosed() {
        Service upstream = SERVER.script("covered", neverEnds(500));

        HttpResponse<String> response = browser.get("/covered/1");

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.body()).isEqualTo("Try again later");
        assertThat(response.headers().allValues("X-Degraded")).containsExactly("covered");
        assertThat(response.headers().allValues("Cache-Control")).containsExactly("no-store");
        await().untilAsserted(() -> assertThat(browser.activeDegradations()).containsExactly("covered"));
        await().untilAsserted(() -> assertThat(upstream.closedByClient).hasValue(1));
    }

    @Test
    void aResponseCountsOnTheGatewaysRouteAndNotOnItsFallbacks() {
        SERVER.script("covered", status(500, "Broken"));
        SERVER.script("plain", breaksOff());

        browser.get("/covered/1");
        browser.get("/plain/2");

        await().untilAsserted(() -> assertThat(
                        browser.<Map<String, Map<String, Object>>>actuator("completeness", "$.byRoute"))
                .doesNotContainKeys("GET /fallback/ok", "unmatched")
                .hasEntrySatisfying(
                        "GET /covered/**", route -> assertThat(route).containsEntry("byReason", Map.of("covered", 1)))
                .hasEntrySatisfying(
                        "GET /plain/**", route -> assertThat(route).containsEntry("failedBy", Map.of("plain", 1))));
    }

    @Test
    void aFallbackThatAnswers503IsADegradationToo() {
        SERVER.script("closed", breaksOff());

        HttpResponse<String> response = browser.send("POST", "/closed/1", "hello");

        assertThat(response.statusCode()).isEqualTo(503);
        assertThat(response.body()).isEqualTo("Closed for now");
        assertThat(response.headers().allValues("X-Degraded")).containsExactly("closed");
        await().untilAsserted(() -> assertThat(browser.activeDegradations()).containsExactly("closed"));
    }

    @Test
    void aListedStatusOpensTheBreakerEvenIfItIsA404() {
        Service upstream = SERVER.script("covered", status(404, "No such thing"));

        IntStream.range(0, 6)
                .forEach(i -> assertThat(browser.get("/covered/1").body()).isEqualTo("Try again later"));

        assertThat(upstream.requests).hasSize(4);
        assertThat(ballast).hasBreaker("covered", "open");
    }

    @Test
    void aStatusThatIsNotListedIsAnAnswer() {
        SERVER.script("covered", status(503, "Busy"));

        IntStream.range(0, 6)
                .forEach(i -> assertThat(browser.get("/covered/1").body()).isEqualTo("Busy"));

        assertThat(ballast).hasBreaker("covered", "closed").isNotDegraded();
    }

    @Test
    void withoutAFallbackTheClientGetsTheListedStatusAndItsRetryAfter() {
        SERVER.script("listed", status(502, "Bad", "Retry-After: 7"));

        HttpResponse<String> response = browser.get("/listed/1");

        assertThat(response.statusCode()).isEqualTo(502);
        assertThat(response.headers().allValues("Retry-After")).containsExactly("7");
        assertThat(browser.calls("listed")).containsEntry("failure", 1);
        assertThat(ballast).isNotDegraded();
    }

    @Test
    void aFailureIs500AndARejection503() {
        SERVER.script("plain", breaksOff());
        IntStream.range(0, 4)
                .forEach(i -> assertThat(browser.get("/plain/1").statusCode()).isEqualTo(500));

        HttpResponse<String> response = browser.get("/plain/1");

        assertThat(response.statusCode()).isEqualTo(503);
        assertThat(response.headers().firstValue("Retry-After")).isPresent();
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(ballast).hasAttempts("plain", 4).isNotDegraded();
    }

    /** Its three requests share one wait for the time limit. */
    @Test
    void aTimeoutOfAReadOrAWriteIs504AndClosesTheConnectionButABodyMayTakeLonger() {
        Service ofWrites = SERVER.script("v2", hangs());
        CountDownLatch next = new CountDownLatch(1);
        Service upstream = SERVER.script("limited", streams(next), hangs());
        java.util.Iterator<String> events = browser.stream("/limited/events")
                .body()
                .filter(line -> !line.isEmpty())
                .iterator();
        assertThat(events.next()).isEqualTo("data:one");
        CompletableFuture<HttpResponse<String>> write = browser.sendAsync("POST", "/retried/1", "order");

        assertThat(browser.get("/limited/1").statusCode()).isEqualTo(504);
        assertThat(write.join().statusCode()).isEqualTo(504);
        assertThat(ofWrites.requests).containsExactly("POST /v2/retried/1 order");
        await().untilAsserted(() -> assertThat(upstream.closedByClient).hasValue(1));

        next.countDown();
        assertThat(events).toIterable().containsExactly("data:two");
    }

    @Test
    void aReadIsRetriedThroughTheSameFilters() {
        Service upstream = SERVER.script("v2", status(503, "Busy", "X-First: yes"), neverEnds(503), ok("Fine"));

        HttpResponse<String> response = browser.get("/retried/1");

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.body()).isEqualTo("Fine");
        assertThat(response.headers().map()).doesNotContainKey("X-First");
        assertThat(upstream.requests).hasSize(3).containsOnly("GET /v2/retried/1");
        await().untilAsserted(() -> assertThat(upstream.closedByClient).hasValue(1));
        assertThat(browser.<List<String>>actuator("resilience/retried", "$.findings[*].code"))
                .containsExactly("route-not-hedged");
    }

    @Test
    void aReplacedAttemptLeavesNoHeaderBehind() {
        SERVER.script("marked", status(503, "Busy"), ok("Fine"), status(503, "Busy", "X-First: yes"));

        HttpResponse<String> retried = browser.get("/marked/1");
        HttpResponse<String> replaced = browser.get("/marked/1");

        assertThat(retried.body()).isEqualTo("Fine");
        assertThat(retried.headers().allValues("X-Inner")).containsExactly("1");
        assertThat(retried.headers().allValues("X-Outer")).containsExactly("1");
        assertThat(replaced.body()).isEqualTo("Try again later");
        assertThat(replaced.headers().map()).doesNotContainKeys("X-Inner", "X-First");
    }

    @Test
    void retriesThatDoNotDoWhatTheySeemToAreReportedBeforeAnyRequest() {
        assertThat(browser.<List<String>>actuator("resilience/mistaken", "$.findings[*].code"))
                .contains("second-retry-layer", "status-not-seen", "route-write-not-retried");
    }

    @Test
    void aRouteIsSwitchedOffBeforeItsFirstRequestIfItIsDeclaredOptional() {
        Service upstream = SERVER.script("switched", ok("Fine"));
        String off = "{\"fault\": \"off\"}";

        assertThat(browser.send("POST", "/actuator/drills/idle", off).body())
                .contains("resilience.dependencies.idle.criticality=optional")
                .doesNotContain("@Degradable");
        assertThat(browser.send("POST", "/actuator/drills/switched", off).statusCode())
                .isEqualTo(200);
        assertThat(browser.get("/switched/1").body()).isEqualTo("Try again later");
        assertThat(upstream.requests).isEmpty();
    }

    @Test
    void aReadIsNotRetriedIfTheUpstreamHasSpentItsRetries() {
        Service upstream = SERVER.script("v2", status(503, "Busy", "X-No-Retry: true"));

        assertThat(browser.get("/retried/1").statusCode()).isEqualTo(503);
        assertThat(upstream.requests).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"POST,order", "POST,''", "PUT,order", "DELETE,''", "PATCH,order", "GET,query"})
    void neitherAWriteNorABodyIsRepeated(String method, String body) {
        Service upstream = SERVER.script("v2", status(503, "Busy"), ok("Twice"));

        assertThat(browser.send(method, "/retried/1", body).statusCode()).isEqualTo(503);
        assertThat(upstream.requests).hasSize(1);
    }

    @Test
    void anOuterBreakersFallbackAnswersForAnInnerOne() {
        SERVER.script("nested", status(503, "Busy"));

        HttpResponse<String> response = browser.get("/nested/1");

        assertThat(response.body()).isEqualTo("Try again later");
        assertThat(ballast).isDegradedOnlyFor("nested");
    }

    @Test
    void anUploadThatBreaksOffIsNoFailureOfTheUpstream() throws IOException {
        Service upstream = SERVER.script("upload", ok("Stored"));
        Map<String, Integer> before = browser.calls("upload");

        try (Socket client = browser.begin("POST /upload/1 HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\n"
                + "Content-Length: 900000\r\n\r\n" + "x".repeat(100_000))) {
            await().until(() -> upstream.begun.get() == 1);
        }

        await().until(() -> !browser.calls("upload").equals(before));
        assertThat(browser.calls("upload").get("failure")).isEqualTo(before.get("failure"));
    }

    /** Each gateway declares this route in code, so the scan of its properties does not find it. */
    @Test
    void theTestKitBreaksARouteThatHasHadNoRequest() {
        Service upstream = SERVER.script("unconfigured", ok("Fine"));
        ballast.fail("unconfigured");

        assertThat(browser.get("/unconfigured/1").body()).isEqualTo("Try again later");
        assertThat(upstream.requests).isEmpty();
        assertThat(ballast).isDegradedFor("unconfigured");
    }

    @Test
    void noSettingOfARouteIsReportedAsUnknownOrIgnored() {
        assertThat(browser.<List<String>>actuator("resilience", "$.findings[*].code"))
                .doesNotContain("unknown-property", "setting-ignored");
    }
}
