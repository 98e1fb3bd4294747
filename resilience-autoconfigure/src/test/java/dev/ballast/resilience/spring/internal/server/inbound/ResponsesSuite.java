package dev.ballast.resilience.spring.internal.server.inbound;

import static dev.ballast.resilience.spring.internal.server.inbound.RunningServer.header;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How both web stacks count and answer. Each test waits for its own counts, so that none spills into the next. */
public abstract class ResponsesSuite extends ServerSuite {

    protected static final String[] PROPERTIES = {
        "resilience.degradation.header=true",
        "resilience.server.exclude-paths=/stubs/**",
        "resilience.deadline.accept=grpc-timeout",
        "spring.task.execution.pool.core-size=1",
        "spring.web.resources.static-locations=classpath:/inbound-static/"
    };

    @Test
    void concurrentRequestsAddUpExactly() {
        String[] paths = {"/ok", "/degraded?reason=a&reason=b&reason=a", "/throw/timeout", "/later/rejected"};
        inParallel(320, i -> server.get(paths[i % 4]));
        server.assertCounted(80, 80, 160, 0);
        assertThat(server.ledger().byReason()).isEqualTo(Map.of("a", 80L, "b", 80L));
    }

    @ParameterizedTest
    @CsvSource({"/throw/bug,500,0,1", "/later/bug,500,0,1", "/throw/translated,409,1,0", "/no-such-page,404,1,0"})
    void anErrorPageCountsOnceByItsStatus(String path, int status, int complete, int failed) {
        assertThat(server.get(path).statusCode()).isEqualTo(status);
        server.assertCounted(complete, 0, failed, 0);
    }

    @Test
    void probesResourcesAndListedPathsAreNotCounted() {
        for (String path : new String[] {"/livez", "/readyz", "/stubs/ok", "/logo.txt"}) {
            assertThat(server.get(path).statusCode()).as(path).isEqualTo(200);
        }
        assertThat(server.get("/favicon.ico").statusCode()).isEqualTo(404);
        assertThat(server.get("/actuators").statusCode()).isEqualTo(200);
        server.assertCounted(1, 0, 0, 0);
    }

    @Test
    void aDegradedResponseNamesItsReasonsAndIsNotCached() {
        HttpResponse<String> degraded = server.get("/degraded?reason=reviews&reason=ads");
        HttpResponse<String> whole = server.get("/cacheable");

        assertThat(header(degraded, "X-Degraded")).isEqualTo("ads,reviews");
        assertThat(header(degraded, "Cache-Control")).isEqualTo("no-store");
        assertThat(header(whole, "X-Degraded")).isEmpty();
        assertThat(header(whole, "Cache-Control")).isEqualTo("max-age=3600");
        server.assertCounted(1, 1, 0, 0);
    }

    @ParameterizedTest
    @CsvSource({"204,1,0", "404,1,0", "503,0,1"})
    void aResponseWithoutABodyIsMarkedToo(int status, int degraded, int failed) {
        assertThat(header(server.get("/status/" + status), "X-Degraded")).isEqualTo("reviews");
        server.assertCounted(0, degraded, failed, 0);
    }

    @ParameterizedTest
    @CsvSource({
        "/throw/rejected,503,3,''",
        "/later/rejected,503,3,''",
        "/throw/timeout,504,'',''",
        "/throw/wrapped,504,'',''",
        "/later/unknown,502,'',true"
    })
    void ballastsExceptionsBecomeProblems(String path, int status, String retryAfter, String noRetry) throws Exception {
        HttpResponse<String> response = server.get(path, "Accept", "application/xml");

        JsonNode problem = new ObjectMapper().readTree(response.body());
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(problem.get("status").asInt()).isEqualTo(status);
        assertThat(header(response, "Content-Type")).isEqualTo("application/problem+json");
        assertThat(header(response, "Retry-After")).isEqualTo(retryAfter);
        assertThat(header(response, "X-No-Retry")).isEqualTo(noRetry);
        assertThat(response.body()).doesNotContain("secret");
        server.assertCounted(0, 0, 1, 0);
    }

    @Test
    void theApplicationsOwnHandlerWins() {
        assertThat(server.get("/throw/handled").body()).isEqualTo("mine");
        server.assertCounted(1, 0, 0, 0);
    }

    @ParameterizedTest
    @CsvSource({"uncaught,500,true", "503,503,true", "429,429,true", "200,200,''"})
    void anErrorAfterSpentRetriesSaysSoWhoeverWritesIt(String how, int status, String noRetry) {
        HttpResponse<String> response = server.get("/spent/" + how);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(header(response, "X-No-Retry")).isEqualTo(noRetry);
        server.assertCounted(status < 500 ? 1 : 0, 0, status < 500 ? 0 : 1, 0);
    }

    @ParameterizedTest
    @CsvSource({"X-Deadline-Ms,0", "X-Deadline-Ms,-5", "X-Deadline-Ms,'9000, 0'", "grpc-timeout,0m"})
    void aSpentDeadlineStartsNoHandlerAndIsInNeitherIndicator(String name, String value) {
        int before = server.bean(Handlers.class).started.get();

        HttpResponse<String> response = server.get("/ok", name, value);

        assertThat(response.statusCode()).isEqualTo(504);
        assertThat(header(response, "Content-Type")).isEqualTo("application/problem+json");
        assertThat(server.bean(Handlers.class).started).hasValue(before);
        server.assertCounted(0, 0, 0, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "soon", "1.5", "1e3", "0x10", "5 5", "-", "99999999999999999999999999"})
    void aMalformedOrHugeDeadlineIsNone(String value) {
        assertThat(server.get("/left", "X-Deadline-Ms", value).body()).isEqualTo("none");
        server.assertCounted(1, 0, 0, 0);
    }

    @Test
    void theShortestOfRepeatedDeadlinesHolds() {
        String left = server.get(
                        "/left",
                        "X-Deadline-Ms",
                        "900000",
                        "X-Deadline-Ms",
                        "60000",
                        "X-Deadline-Ms",
                        "junk",
                        "x-envoy-expected-rq-timeout-ms",
                        "1")
                .body();

        assertThat(Long.parseLong(left)).isBetween(30_000L, 60_000L);
        server.assertCounted(1, 0, 0, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"publishOn", "async", "executor"})
    void theScopeFollowsWorkToAnotherThreadAndIsGoneByTheNextRequest(String how) {
        HttpResponse<String> first = server.get("/hop/" + how + "?degrade=true", "X-Deadline-Ms", "60000");
        HttpResponse<String> next = server.get("/hop/" + how + "?degrade=false");
        HttpResponse<String> unscoped = server.get("/stubs/hop/" + how + "?degrade=false");

        assertThat(first.body()).isEqualTo("scope=true deadline=true");
        assertThat(header(first, "X-Degraded")).isEqualTo("reviews");
        assertThat(next.body()).isEqualTo("scope=true deadline=false");
        assertThat(header(next, "X-Degraded")).isEmpty();
        assertThat(unscoped.body()).isEqualTo("scope=false deadline=false");
        server.assertCounted(1, 1, 0, 0);
        assertThat(server.ledger().unattributed()).isZero();
    }

    @Test
    void concurrentRequestsThatShareThreadsKeepTheirOwnScopes() {
        String[] hops = {"publishOn", "async", "executor"};
        inParallel(120, i -> {
            boolean odd = i % 2 == 1;
            String path = "/hop/" + hops[i % 3] + "?degrade=" + odd;
            HttpResponse<String> response = odd ? server.get(path, "X-Deadline-Ms", "60000") : server.get(path);
            assertThat(response.body()).isEqualTo("scope=true deadline=" + odd);
            assertThat(header(response, "X-Degraded")).isEqualTo(odd ? "reviews" : "");
        });
        server.assertCounted(60, 60, 0, 0);
    }

    @ParameterizedTest
    @CsvSource({"1,1000", "60,150"})
    void anImpatientCallerOpensNoBreakerThrottlesNobodyAndBurnsNoBudget(String millis, int requests) {
        String[] paths = {"/impatient/optional", "/impatient/critical", "/impatient/unlimited"};

        inParallel(requests, i -> server.get(paths[i % 3], "X-Deadline-Ms", millis));

        var counts = server.ledger().responses();
        RunningServer.soon()
                .until(() -> counts.sinceStart().total() + server.ledger().excusedCount() == requests);
        assertThat(counts.sinceStart().failed()).as("failed").isZero();
        assertThat(counts.sinceStart().degraded()).as("degraded").isZero();
        assertThat(server.ledger().excusedCount()).isGreaterThan(requests / 2);
        assertThat(server.ledger().active()).isEmpty();
        long complete = counts.sinceStart().complete();
        inParallel(30, i -> assertThat(server.get(paths[i % 3]).body()).isEqualTo("fresh"));
        RunningServer.soon().until(() -> counts.sinceStart().complete() == complete + 30);
    }

    @Test
    void noDeadlineHeaderCausesAnErrorOfOurs() {
        Random random = new Random(11);
        String alphabet = "0123456789".repeat(3) + "-+,.; \t\"\\%HMSmune";
        for (int i = 0; i < 150; i++) {
            StringBuilder value = new StringBuilder();
            random.ints(random.nextInt(22), 0, alphabet.length()).forEach(at -> value.append(alphabet.charAt(at)));
            String name = i % 2 == 0 ? "X-Deadline-Ms" : "grpc-timeout";
            assertThat(server.get("/ok", name, value.toString()).statusCode())
                    .as("%s: %s", name, value)
                    .isIn(200, 504);
        }
        RunningServer.soon()
                .until(() -> server.ledger().responses().sinceStart().complete()
                                + server.ledger().excusedCount()
                        == 150);
    }

    private static void inParallel(int requests, IntConsumer request) {
        ExecutorService clients = Executors.newFixedThreadPool(32);
        try {
            CompletableFuture.allOf(IntStream.range(0, requests)
                            .mapToObj(i -> CompletableFuture.runAsync(() -> request.accept(i), clients))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            clients.shutdown();
        }
    }
}
