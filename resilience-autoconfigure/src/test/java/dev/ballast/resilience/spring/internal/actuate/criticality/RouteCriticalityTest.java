package dev.ballast.resilience.spring.internal.actuate.criticality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.DrillMark;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class RouteCriticalityTest {

    private static final Route PRODUCT = Route.http("GET", "/products/{sku}");

    private final Rig rig = new Rig(Rig.SERVER);
    private final Pipeline<Callable<Object>> prices = rig.method("prices", available(0.999), BulkheadPolicy.BULKHEAD);
    private final Pipeline<Callable<Object>> catalog = rig.method("catalog", available(0.99), BulkheadPolicy.BULKHEAD);
    private final Pipeline<Callable<Object>> reviews = rig.method("reviews", available(0.9), FallbackPolicy.DEGRADABLE);
    private final Pipeline<Callable<Object>> stock = rig.method("stock", BulkheadPolicy.BULKHEAD);

    @Test
    void aRouteImpliesTheAvailabilityOfWhatItNeeds() {
        rig.respond(PRODUCT, null, () -> page(Rig.WELL, Rig.WELL));
        rig.respond(PRODUCT, null, () -> page(Rig.DOWN, Rig.WELL));
        rig.respond(PRODUCT, null, () -> page(Rig.WELL, Rig.DOWN));

        withEndpoint(endpoint -> {
            assertThat(field(endpoint, "routes"))
                    .isEqualTo("{'GET /products/{sku}':{'catalog':{'calls':3,'survived':0,'failed':0},"
                            + "'prices':{'calls':3,'survived':0,'failed':1},"
                            + "'reviews':{'calls':3,'survived':1,'failed':0},"
                            + "'stock':{'calls':3,'survived':0,'failed':0}}}");
            assertThat(field(endpoint, "impliedByRoute"))
                    .isEqualTo("{'GET /products/{sku}':{'availability':0.9889111,'downtimeMinutesPerMonth':479.0,"
                            + "'measuredCritical':['prices'],'assumedCritical':['catalog','stock'],"
                            + "'withoutAvailability':['stock']}}");
            assertThat(endpoint.markdown())
                    .endsWith("| GET /products/{sku} | prices | catalog, stock | reviews | 98.89111% | stock |\n");
        });
    }

    @Test
    void whatIsMeasuredOverridesWhatIsDeclared() {
        rig.respond(PRODUCT, new DrillMark() {}, () -> Rig.call(catalog, Rig.DOWN));
        rig.respond(
                PRODUCT,
                new DrillMark() {},
                () -> assertThat(reviews.call(Rig.DOWN)).isEqualTo("answer"));

        withEndpoint(endpoint -> assertThat(endpoint.markdown())
                .endsWith("| GET /products/{sku} | reviews |  | catalog | 89.991% |  |\n"));
    }

    @Test
    void aStaleValueProvesNothing() {
        Guard<String> sizes = rig.engine
                .ballast()
                .<String>guard("sizes")
                .serveStale(stale -> stale.ifError(Duration.ofHours(1)).shared(true))
                .build();
        rig.respond(PRODUCT, null, () -> sizes.call(1, () -> "L"));
        rig.respond(PRODUCT, null, () -> sizes.call(1, () -> (String) Rig.DOWN.call()));

        withEndpoint(endpoint -> {
            assertThat(field(endpoint, "routes")).contains("'sizes':{'calls':2,'survived':1,'failed':0}");
            assertThat(field(endpoint, "impliedByRoute")).contains("'assumedCritical':['sizes']");
        });
    }

    @Test
    void aRouteWithoutAnyFigureHasNoAvailability() {
        rig.respond(PRODUCT, null, () -> stock.call(Rig.WELL));

        CriticalityEndpoint endpoint = endpoint(Map.of());

        assertThat(field(endpoint, "impliedByRoute"))
                .doesNotContain("'availability'")
                .contains("'withoutAvailability':['stock']");
    }

    @Test
    void moreTrafficLeavesThePageAsItWasAndAPatternStaysText() {
        Route odd = Route.http("GET", "/files/{name:[a|b]<i>}/**");
        rig.respond(odd, null, () -> page(Rig.DOWN, Rig.DOWN));
        withEndpoint(endpoint -> {
            String before = endpoint.markdown();

            rig.respond(odd, null, () -> page(Rig.DOWN, Rig.WELL));
            rig.respond(odd, null, () -> page(Rig.WELL, Rig.DOWN));
            rig.respond(Route.UNMATCHED, null, () -> {});

            assertThat(endpoint.markdown())
                    .isEqualTo(before)
                    .contains("| GET /files/{name:\\[a\\|b\\]\\<i\\>}/\\*\\* |");
        });
    }

    private void page(Callable<Object> ofReviews, Callable<Object> ofPrices) throws Throwable {
        catalog.call(Rig.WELL);
        stock.call(Rig.WELL);
        reviews.call(ofReviews);
        prices.call(ofPrices);
    }

    private void withEndpoint(Consumer<CriticalityEndpoint> test) {
        test.accept(endpoint(Map.of("gateway", 0.9999)));
    }

    private CriticalityEndpoint endpoint(Map<String, Double> infrastructure) {
        return new CriticalityEndpoint(
                () -> CriticalityTable.of(rig.engine, dependency -> null, new TreeMap<>(infrastructure)));
    }

    private static String field(CriticalityEndpoint endpoint, String name) {
        return Rig.json(endpoint.criticality()).get(name).toString().replace('"', '\'');
    }

    private static Settings available(double ratio) {
        return Settings.NONE.with(DependencySettings.AVAILABILITY, ratio);
    }
}
