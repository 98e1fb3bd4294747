package dev.ballast.integration.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.WebApplicationType.REACTIVE;
import static org.springframework.boot.WebApplicationType.SERVLET;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.servers.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.CacheManager;
import org.springframework.data.redis.core.StringRedisTemplate;

/** An edge, two services in the middle, and a leaf whose reviews fail. */
@Tag("once")
class ServiceChainTest {

    private static final Map<String, String> PATHS = Map.of(
            "http", "catalog/products/reviews", "grpc", "catalog/stock/reviews", "webflux", "search/index/reviews");

    private static Service leaf;
    private static Service catalog;
    private static Service search;
    private static Service edge;
    private static ServerSocket partner;
    private static volatile String partnersLines;

    @BeforeAll
    static void start() throws IOException {
        partner = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        new Thread(ServiceChainTest::answerAsPartner).start();
        leaf = Service.start(SERVLET, List.of(Leaf.class));
        String[] ofLeaf = {
            "leaf.url=" + leaf.url(), "leaf.rpc=" + leaf.bean(Leaf.class).rpc.getPort()
        };
        catalog = Service.start(SERVLET, List.of(Catalog.class), ofLeaf);
        search = Service.start(REACTIVE, List.of(Search.class), ofLeaf);
        edge = Service.start(
                SERVLET,
                List.of(Edge.class),
                "catalog.url=" + catalog.url(),
                "search.url=" + search.url(),
                "partner.url=http://127.0.0.1:" + partner.getLocalPort(),
                "spring.application.name=edge",
                "resilience.dependencies.catalog.stale.store=redis",
                "resilience.dependencies.partner.hosts=127.0.0.1:" + partner.getLocalPort(),
                "resilience.dependencies.partner.policies=breaker");
        catalog.bean(Catalog.class).edgeIsAt(edge.url());
    }

    @AfterAll
    static void stop() throws IOException {
        Stream.of(edge, search, catalog, leaf).filter(Objects::nonNull).forEach(Service::close);
        partner.close();
    }

    @BeforeEach
    void forget() {
        edge.bean(Engine.class).reset();
    }

    @Test
    void theEdgeNamesThePathAndCountsWhatItsClientSaw() throws Exception {
        List<String> ways = List.copyOf(PATHS.keySet());
        List<String> states = List.of("whole", "reduced", "whole", "reduced", "whole", "reduced", "whole", "down");
        List<Callable<String>> requests = IntStream.range(0, 120)
                .<Callable<String>>mapToObj(i -> () -> outcomeOf(ways.get(i % 3), states.get(i % 8)))
                .toList();
        Map<String, Integer> seen = new HashMap<>();
        ExecutorService clients = Executors.newFixedThreadPool(8);
        try {
            for (Future<String> outcome : clients.invokeAll(requests)) {
                seen.merge(outcome.get(), 1, Integer::sum);
            }
        } finally {
            clients.shutdownNow();
        }

        await().until(() ->
                edge.bean(Engine.class).ledger().responses().sinceStart().total() == 120);
        PATHS.forEach((way, path) -> {
            String route = "GET /" + way + "/{sku}";
            int degraded = seen.get(way + " degraded");
            assertThat(degraded).isEqualTo(15);
            assertThat(edge.<Map<String, Object>>actuator("completeness", "$.byRoute['" + route + "']"))
                    .containsEntry("complete", seen.get(way + " complete"))
                    .containsEntry("degraded", degraded)
                    .containsEntry("failed", seen.get(way + " failed"))
                    .containsEntry("byReason", Map.of(path, degraded));
            assertThat(edge.<Map<String, Object>>actuator("completeness", "$.byReason"))
                    .hasSize(3)
                    .containsEntry(path, degraded);
            String active = "active[?(@.reason == '" + path + "')]";
            List<Map<String, Object>> ofEndpoint = edge.actuator("degradations", "$." + active);
            List<Map<String, Object>> ofDashboard = edge.actuator("ballast/state", "$.degradations." + active);
            assertThat(List.of(ofEndpoint, ofDashboard))
                    .allSatisfy(entries -> assertThat(entries.get(0))
                            .containsEntry("dependency", path.substring(0, path.indexOf('/')))
                            .containsEntry("cause", "downstream")
                            .containsEntry("count", degraded)
                            .containsEntry("routes", List.of(route)));
        });
    }

    private static String outcomeOf(String way, String state) {
        HttpResponse<String> response = edge.get("/" + way + "/" + state);
        if (response.statusCode() >= 500) {
            return way + " failed";
        }
        assertThat(response.body()).isEqualTo(state);
        if (state.equals("reduced")) {
            assertDegraded(response, PATHS.get(way));
            return way + " degraded";
        }
        assertThat(response.headers().map()).doesNotContainKeys("X-Degraded", "Cache-Control");
        return way + " complete";
    }

    @ParameterizedTest
    @ValueSource(strings = {"mono", "flux", "future"})
    void aDegradedReplyDoesNotReplaceAValueInMemory(String type) {
        String path = "/kept/" + type + "/" + type;
        assertThat(whenLeafIs(type, "whole", search, path).body()).isEqualTo("whole");

        HttpResponse<String> reduced = whenLeafIs(type, "reduced", search, path);

        assertThat(reduced.body()).isEqualTo("reduced");
        assertDegraded(reduced, "index/reviews");
        assertThat(whenLeafIs(type, "down", search, path).body()).isEqualTo("whole");
    }

    @Test
    void aDegradedReplyDoesNotReplaceAValueInRedis() {
        String path = "/kept/blocking/boat";
        whenLeafIs("boat", "whole-boat", edge, path);

        assertDegraded(whenLeafIs("boat", "reduced", edge, path), "catalog/products/reviews");

        // Values are written in their order, so this one comes after any of the degraded reply.
        edge.get("/kept/blocking/last-of-chain");
        await().until(() -> inRedis().contains("last-of-chain"));
        assertThat(inRedis()).contains("whole-boat").doesNotContain("reduced");
        assertThat(whenLeafIs("boat", "down", edge, path).body()).isEqualTo("whole-boat");
    }

    @Test
    void aStreamThatHasPassedOnADegradedItemStaysDegradedWhenItRestarts() {
        assertThat(search.get("/restarted").body()).isEqualTo("reducedwhole");

        await().untilAsserted(() -> assertThat(
                        search.<List<Object>>actuator("completeness", "$..['GET /restarted'].byReason"))
                .containsExactly(Map.of("index/reviews", 1)));
    }

    @Test
    void aCacheThatKeepsADegradedReplyIsReported() {
        // The stack is looked at once a second for each dependency, and other tests use this one too.
        await().until(() -> {
            catalog.bean(CacheManager.class).getCache("items").clear();
            catalog.get("/cached");
            return catalog.bean(Engine.class).findings().all().stream()
                    .anyMatch(finding -> finding.code().equals("caches-fallback")
                            && finding.problem().contains("another service"));
        });
    }

    @Test
    void aReplayIsAsDegradedAsTheFirstResponse() {
        Map.of(catalog, "products/reviews", search, "index/reviews").forEach((service, reason) -> {
            assertDegraded(service.post("/orders", "key-1"), reason);
            HttpResponse<String> replay = service.post("/orders", "key-1");

            assertThat(replay.headers().allValues("Idempotent-Replayed")).containsExactly("true");
            assertDegraded(replay, reason);
        });
    }

    @Test
    void thePathStopsGrowingInACycleAndKeepsItsCause() {
        assertDegraded(edge.get("/round/1"), "catalog/edge/catalog/products/reviews");
        for (int rounds : new int[] {2, 3, 4}) {
            assertDegraded(edge.get("/round/" + rounds), "catalog/edge/catalog/.../reviews");
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void whateverAServiceSaysLeavesHeaderMetersAndLogBoundedAndInert(CapturedOutput log) {
        List<String> replies = new ArrayList<>(List.of(
                "x".repeat(7000),
                IntStream.range(0, 60).mapToObj(i -> "line" + i).collect(Collectors.joining("\r\nX-Degraded: ")),
                "a%0D%0AERROR forged,%00%1B[2J,tab\tbed,%E2%80%AE",
                "<script>alert(1)</script>,\"'`${jndi:x}",
                "%zz,%,%C3,////",
                ("%E8%AA%9E".repeat(55) + "/").repeat(4)));
        IntStream.range(0, 80).forEach(i -> replies.add("order-" + i));

        for (String lines : replies) {
            partnersLines = "X-Degraded: " + lines;
            HttpResponse<String> response = edge.get("/partner/1");

            assertThat(response.body()).isEqualTo("ok");
            assertThat(response.headers().allValues("Cache-Control")).containsExactly("no-store");
            assertThat(response.headers().allValues("X-Degraded"))
                    .singleElement()
                    .asString()
                    .hasSizeLessThanOrEqualTo(1024)
                    .matches("(partner/[\\w%./:()+-]+,?)++");
        }

        String inert = "partner/[\\p{L}\\w ./:()+-]{1,259}";
        Set<String> tags = edge.bean(MeterRegistry.class).getMeters().stream()
                .map(meter -> meter.getId().getTag("reason"))
                .filter(reason -> reason != null && reason.startsWith("partner/"))
                .collect(Collectors.toSet());
        assertThat(tags).hasSizeBetween(50, 51).contains("partner/other").allMatch(tag -> tag.matches(inert));
        assertThat(log.getAll().lines().filter(line -> line.contains("partner/")))
                .hasSameSizeAs(tags)
                .allMatch(line -> line.matches(".*Degradation started: reason=" + inert
                        + " dependency=partner dimension=\\w+ cause=downstream"));
        await().untilAsserted(() -> assertThat(
                        edge.<Integer>actuator("completeness", "$.byRoute['GET /partner/{id}'].degraded"))
                .isEqualTo(replies.size()));
    }

    /** On a raw socket, since a server would refuse to send such headers. */
    private static void answerAsPartner() {
        while (!partner.isClosed()) {
            try (Socket connection = partner.accept()) {
                new BufferedReader(new InputStreamReader(connection.getInputStream(), StandardCharsets.ISO_8859_1))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .forEach(line -> {});
                connection
                        .getOutputStream()
                        .write(("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n" + partnersLines
                                        + "\r\n\r\nok")
                                .getBytes(StandardCharsets.ISO_8859_1));
            } catch (IOException expected) {
                // The test is over.
            }
        }
    }

    private static HttpResponse<String> whenLeafIs(String sku, String state, Service asked, String path) {
        leaf.bean(Leaf.class).states.put(sku, state);
        return asked.get(path);
    }

    private static String inRedis() {
        StringRedisTemplate redis = new StringRedisTemplate(RedisServer.shared().connections());
        return redis.keys("ballast:stale:*").stream()
                .map(key -> redis.opsForValue().get(key))
                .collect(Collectors.joining());
    }

    private static void assertDegraded(HttpResponse<String> response, String reason) {
        assertThat(response.headers().allValues("X-Degraded")).containsExactly(reason);
        assertThat(response.headers().allValues("Cache-Control")).containsExactly("no-store");
    }
}
