package dev.ballast.resilience.spring.internal.server.routes;

import static dev.ballast.resilience.spring.internal.server.inbound.RunningServer.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import dev.ballast.resilience.spring.internal.actuate.status.CompletenessEndpoint;
import dev.ballast.resilience.spring.internal.server.inbound.RunningServer;
import dev.ballast.resilience.spring.internal.server.inbound.ServerSuite;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where both web stacks count a response, and which dependency they blame for it. */
abstract class RoutesSuite extends ServerSuite {

    private static final int SLOTS = 8;

    /** Below the context path. */
    String mount = "";

    abstract RunningServer startWith(String... properties);

    @Override
    protected RunningServer start() {
        return startWith(
                SkippingClock.DEADLINE,
                "resilience.shedding.enabled=true",
                "resilience.shedding.max-concurrent=" + SLOTS,
                "resilience.shedding.max-queue-age=0",
                "resilience.server.exclude-paths=/elsewhere/**",
                "spring.mvc.servlet.path=/api");
    }

    @AfterEach
    void theRoutesAddUpToTheWhole() {
        JsonNode reply = completeness();
        for (String count : List.of("total", "complete", "degraded", "failed")) {
            assertThat(reply.get("byRoute")
                            .valueStream()
                            .mapToLong(route -> route.get(count).asLong())
                            .sum())
                    .as(count)
                    .isEqualTo(reply.get("responses").get(count).asLong());
        }
    }

    @Test
    void aRouteHasBothIndicatorsItsReasonsAndWhatFailedIt() {
        List.of("1", "2", "3", "4?down=reviews", "5?down=reviews,prices").forEach(sku -> get("/products/" + sku));

        assertRoutes(Map.of("GET /products/{sku}", 5L));
        assertThat(completeness()
                        .get("byRoute")
                        .get("GET /products/{sku}")
                        .toString()
                        .replace('"', '\''))
                .isEqualTo("{'total':5,'complete':3,'degraded':1,'failed':1,'availability':0.8,'completeness':0.75,"
                        + "'byReason':{'reviews':1},'failedBy':{'prices':1}}");
    }

    @ParameterizedTest
    @CsvSource({
        "GET,/function/7,200,GET /function/{id}",
        "GET,/old/7,200,GET /old/{id}",
        "GET,/admin/users,401,GET /admin/{page}",
        "GET,/no/such/page,404,unmatched",
        "DELETE,/products/1,405,unmatched",
        "HEAD,/products/1,200,HEAD /products/{sku}",
        "PUT,/any/1,200,PUT /any/{id}",
        "BREW,/any/1,200,OTHER /any/{id}"
    })
    void aRequestCountsOnWhatItAskedFor(String method, String path, int status, String route) {
        assertThat(send(method, path).join().statusCode()).isEqualTo(status);

        assertRoutes(Map.of(route, 1L));
    }

    @Test
    void aFunctionalRouteThatIgnoresThePathIsNotUnmatched() {
        assertThat(server.get(mount + "/whatever", "X-Pathless", "yes").statusCode())
                .isEqualTo(200);

        assertRoutes(Map.of("GET /**", 1L));
    }

    @Test
    void aShedRequestCountsOnItsRouteAndBlamesNoDependency() throws Exception {
        Storefront shop = server.bean(Storefront.class);
        shop.gate = new CompletableFuture<>();
        List<CompletableFuture<HttpResponse<String>>> held = IntStream.range(0, SLOTS)
                .mapToObj(id -> send("GET", "/held/" + id))
                .toList();
        assertThat(shop.waiting.tryAcquire(SLOTS, 20, TimeUnit.SECONDS)).isTrue();

        int status = get("/products/1");
        shop.gate.complete("done");
        held.forEach(CompletableFuture::join);

        assertThat(status).isEqualTo(503);
        assertRoutes(Map.of("GET /products/{sku}", 1L, "GET /held/{id}", (long) SLOTS));
        assertThat(failedBy("GET /products/{sku}")).isEmpty();
    }

    @Test
    void aRequestThatIsOutOfTimeOnArrivalCountsOnItsRoute() {
        SkippingClock clock = server.bean(SkippingClock.class);
        clock.racing = true;
        int status = get("/products/1");
        clock.racing = false;

        assertThat(status).isEqualTo(504);
        assertRoutes(Map.of("GET /products/{sku}", 1L));
    }

    @ParameterizedTest
    @CsvSource({
        "/nested,500,/nested,stock",
        "/parallel,500,/parallel,prices",
        "/parallel?translated=true,503,/parallel,prices",
        "/translated,503,/translated,prices",
        "/function-down,503,/function-down,prices",
        "/offers?down=offers,500,/offers,offers",
        "/slow-reviews,504,/slow-reviews,reviews"
    })
    void theDependencyThatFailedAResponseIsNamed(String path, int status, String pattern, String culprit) {
        assertThat(get(path)).isEqualTo(status);

        assertRoutes(Map.of("GET " + pattern, 1L));
        assertThat(failedBy("GET " + pattern)).isEqualTo(Map.of(culprit, 1L));
        assertThat(server.ledger().failing().active())
                .extracting(Episode::dependency, Episode::routes)
                .containsExactly(tuple(culprit, List.of("GET " + pattern)));
    }

    @Test
    void aFailureThatTheHandlerIsKnownToCatchIsNotBlamedForItsBug() {
        assertThat(get("/caught")).isEqualTo(200);
        assertRoutes(Map.of("GET /caught", 1L));

        assertThat(get("/caught?bug=true")).isEqualTo(500);

        assertRoutes(Map.of("GET /caught", 2L));
        assertThat(failedBy("GET /caught")).isEmpty();
    }

    @Test
    void ofTwoFallbacksTheOneThatWasNeverSurvivedIsBlamed() {
        assertThat(get("/offers?down=reviews")).isEqualTo(200);
        assertRoutes(Map.of("GET /offers", 1L));

        assertThat(get("/offers?down=reviews,offers")).isEqualTo(500);

        assertRoutes(Map.of("GET /offers", 2L));
        assertThat(failedBy("GET /offers")).isEqualTo(Map.of("offers", 1L));
    }

    @Test
    void aDependencyThatSaysNotFoundHasNotFailed() {
        assertThat(get("/missing?at="
                        + server.request("/elsewhere/sku-0").build().uri()))
                .isEqualTo(500);

        assertRoutes(Map.of("GET /missing", 1L));
        assertThat(failedBy("GET /missing")).isEmpty();
        assertThat(server.ledger().failing().active()).isEmpty();
    }

    @Test
    void anOptionalDependencyThatFailsARouteIsAFinding() {
        List.of("/offers?down=offers", "/slow-reviews", "/translated").forEach(this::get);

        soon().untilAsserted(() -> assertThat(
                        server.bean(Engine.class).findings().all())
                .filteredOn(finding -> finding.code().equals("optional-fails-route"))
                .extracting(
                        Finding::dependency,
                        Finding::place,
                        finding -> finding.fix().substring(0, 21))
                .containsExactlyInAnyOrder(
                        tuple("offers", "GET /offers", "Make the handler cope"),
                        tuple("reviews", "GET /slow-reviews", "Give it a time limit ")));
        server.assertCounted(0, 0, 3, 0);
    }

    @Test
    void noClientCanMakeRoutesOrMeters() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        server.bean(Storefront.class).routeMeters.bindTo(registry);
        int before = registry.getMeters().size();
        int each = 500;

        for (int i = 0; i < each; i++) {
            CompletableFuture.allOf(send("GET", "/products/" + i), send("GET", "/page-" + i + "/x"))
                    .join();
            CompletableFuture.allOf(send("M" + i, "/any/" + i), send("M" + i, "/products/" + i))
                    .join();
        }

        assertRoutes(Map.of("GET /products/{sku}", 1L * each, "OTHER /any/{id}", 1L * each, "unmatched", 2L * each));
        assertThat(registry.getMeters().size()).isBetween(3 * 3, before + 3 * 3);
    }

    int get(String path) {
        return server.get(mount + path).statusCode();
    }

    /** Waits, because a client can have its answer before the server has counted it. */
    void assertRoutes(Map<String, Long> totals) {
        long all = totals.values().stream().mapToLong(Long::longValue).sum();
        soon().untilAsserted(() -> {
            Map<String, Long> counted = new HashMap<>();
            completeness()
                    .get("byRoute")
                    .forEachEntry((route, counts) ->
                            counted.put(route, counts.get("total").asLong()));
            assertThat(counted).isEqualTo(totals);
            assertThat(server.ledger().responses().sinceStart().total()).isEqualTo(all);
        });
    }

    Map<String, Long> failedBy(String route) {
        return server.ledger().routes().stream()
                .filter(counts -> counts.route().name().equals(route))
                .findFirst()
                .orElseThrow()
                .failedBy();
    }

    private CompletableFuture<HttpResponse<String>> send(String method, String path) {
        return server.send(server.request(mount + path).method(method, HttpRequest.BodyPublishers.noBody()));
    }

    private JsonNode completeness() {
        return Rig.json(new CompletenessEndpoint(server.ledger()).completeness());
    }
}
