package dev.ballast.resilience.spring.internal.actuate.meter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.DrillMark;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.DoubleSummaryStatistics;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RouteMetersTest {

    private static final Route PRODUCT = Route.http("GET", "/products/{sku}");

    private final Rig rig = new Rig(Rig.SERVER);
    private final Pipeline<Callable<Object>> prices = rig.method("prices", BulkheadPolicy.BULKHEAD);
    private final Pipeline<Callable<Object>> reviews = rig.method("reviews", FallbackPolicy.DEGRADABLE);
    private final PrometheusMeterRegistry registry =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();

    @BeforeEach
    void bind() {
        new MetersConfiguration().ballastRouteMeters(rig.engine).bindTo(registry);
        new MetersConfiguration().ballastDependencyMeters(rig.engine).bindTo(registry);
    }

    @Test
    void aRouteShowsItsOutcomesAndWhatFailedIt() {
        rig.respond(PRODUCT, null, () -> prices.call(Rig.WELL));
        rig.respond(PRODUCT, null, () -> reviews.call(Rig.DOWN));
        rig.respond(PRODUCT, null, () -> prices.call(Rig.DOWN));
        rig.respond(PRODUCT, new DrillMark() {}, () -> prices.call(Rig.DOWN));

        String route = "method=\"GET\",%suri=\"/products/{sku}\"} 1.0";
        assertThat(registry.scrape().lines().filter(line -> line.matches("resilience_(route|failing).*")))
                .containsExactlyInAnyOrder(
                        "resilience_route_responses_total{" + route.formatted("outcome=\"complete\","),
                        "resilience_route_responses_total{" + route.formatted("outcome=\"degraded\","),
                        "resilience_route_responses_total{" + route.formatted("outcome=\"failed\","),
                        "resilience_route_failures_total{dependency=\"prices\"," + route.formatted(""),
                        "resilience_failing{dependency=\"prices\"} 1.0",
                        "resilience_failing{dependency=\"reviews\"} 0.0");
    }

    @Test
    void aDependencyIsFailingUntilItAnswersAgain() {
        Gauge failing =
                registry.get("resilience.failing").tag("dependency", "prices").gauge();
        rig.respond(PRODUCT, null, () -> prices.call(Rig.DOWN));

        rig.pass(600);
        assertThat(failing.value()).isOne();

        rig.respond(PRODUCT, null, () -> prices.call(Rig.WELL));
        rig.pass(600);
        assertThat(failing.value()).isZero();
    }

    @Test
    void aMillionRoutesLeaveTheTableAndTheMetersAtTheirBounds() {
        Ledger ledger = rig.engine.ledger();
        Pipeline<Callable<Object>> stock = rig.method("stock", BulkheadPolicy.BULKHEAD);
        for (int i = 0; i < 1_000_000; i++) {
            Route route = Route.http("M" + i, "/page/" + i);
            if (i < 2_000) {
                rig.respond(route, null, () -> prices.call(Rig.DOWN));
                rig.respond(route, null, () -> stock.call(Rig.DOWN));
            }
            rig.respond(route, null, () -> {});
        }

        assertThat(ledger.routes()).hasSize(1001);
        assertThat(counts("resilience.route.responses"))
                .extracting(DoubleSummaryStatistics::getCount, DoubleSummaryStatistics::getSum)
                .containsExactly(3003L, 1_004_000.0);
        assertThat(counts("resilience.route.failures"))
                .extracting(DoubleSummaryStatistics::getCount, DoubleSummaryStatistics::getSum)
                .containsExactly(1001L, 4_000.0);
    }

    private DoubleSummaryStatistics counts(String meter) {
        return registry.get(meter).functionCounters().stream()
                .mapToDouble(FunctionCounter::count)
                .summaryStatistics();
    }
}
