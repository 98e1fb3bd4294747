package dev.ballast.resilience.spring.internal.actuate.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.actuate.EndpointsAutoConfiguration;
import dev.ballast.resilience.spring.internal.actuate.ObservabilityAutoConfiguration;
import dev.ballast.resilience.spring.internal.actuate.health.HealthBoot4Configuration;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.jmx.JmxEndpointAutoConfiguration;
import org.springframework.boot.autoconfigure.jmx.JmxAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

@Tag("slow")
class ExposureTest {
    private static final List<String> ENDPOINTS =
            List.of("degradations", "completeness", "resilience", "criticality", "drills", "ballast", "ballast/state");

    private final Rig rig = new Rig();

    @BeforeEach
    void declare() {
        rig.method("reviews", FallbackPolicy.DEGRADABLE, BreakerPolicy.BREAKER);
    }

    @Test
    void byDefaultNothingNewIsReachable() {
        try (Served served = new Served(rig, WebApplicationType.SERVLET)) {
            assertThat(served.get("/actuator/health").body()).isEqualTo("{\"status\":\"UP\"}");
            assertThat(ENDPOINTS)
                    .allSatisfy(id -> assertThat(served.get("/actuator/" + id).statusCode())
                            .isEqualTo(404));
        }
    }

    @Test
    void exposureAloneAllowsNoWrite() {
        try (Served served = new Served(rig, WebApplicationType.SERVLET, Served.EXPOSE_ALL)) {
            assertThat(ENDPOINTS)
                    .allSatisfy(id -> assertThat(served.get("/actuator/" + id).statusCode())
                            .isEqualTo(200));
            assertThat(served.post("/actuator/drills/reviews", "{\"fault\":\"off\"}")
                            .statusCode())
                    .isIn(404, 405);
            assertThat(served.send("DELETE", "/actuator/resilience/reviews", "").statusCode())
                    .isEqualTo(405);
            assertThat(served.post("/actuator/resilience/reviews", "{\"setting\":\"blocked\",\"value\":true}")
                            .statusCode())
                    .isEqualTo(405);
            assertThat(Served.json(served.get("/actuator/ballast/state"))
                            .get("drills")
                            .has("href"))
                    .isFalse();
            assertThat(Served.json(served.get("/actuator/ballast/state")).has("overridesHref"))
                    .isFalse();
            assertThat(served.get("/actuator/ballast/details?dependency=reviews")
                            .body())
                    .contains("breaker.open-for");
            assertThat(served.get("/actuator/ballast/details?dependency=other").statusCode())
                    .isEqualTo(404);
            assertThat(served.get("/actuator/ballast/details").statusCode()).isEqualTo(404);
            IntStream.range(1, 200)
                    .forEach(n -> rig.method("service-" + n, BreakerPolicy.BREAKER, BulkheadPolicy.BULKHEAD));
            assertThat(served.get("/actuator/ballast/state").body().length()).isLessThan(200 * 600);
            assertThat(Drill.on(rig.engine.dependency("reviews"))).isNull();
            assertThat(rig.engine.findings().all()).isEmpty();
            theDashboardStaysLightWithAThousandHurtRoutes(served);
        }
    }

    private void theDashboardStaysLightWithAThousandHurtRoutes(Served served) {
        List<Pipeline<Callable<Object>>> optional = IntStream.range(0, 100)
                .mapToObj(n -> rig.method("optional-" + n, FallbackPolicy.DEGRADABLE))
                .toList();
        int before = served.get("/actuator/ballast/state").body().length();
        for (int n = 0; n < 1000; n++) {
            RequestScope request = new RequestScope(null);
            request.routeTo(Route.http("GET", "/route-" + n));
            int first = n;
            Scope.runIn(
                    request,
                    () -> IntStream.range(first, first + 10).forEach(service -> {
                        Rig.call(optional.get(service % optional.size()), Rig.DOWN);
                    }));
            rig.engine.ledger().responded(request, false, rig.time.nanoTime());
        }

        HttpResponse<String> state = served.get("/actuator/ballast/state");
        assertThat(state.body().length() - before).isLessThan(40_000);
        assertThat(Served.json(state).at("/hurtRoutes/count").asInt()).isEqualTo(1000);
        assertThat(Served.json(state).at("/degradations/leftOut").asInt()).isEqualTo(40);
        JsonNode map = Served.json(served.get("/actuator/ballast/map"));
        assertThat(map.get("routes")).hasSize(60);
        assertThat(map.get("dependencies")).hasSize(60);
        assertThat(map.get("allRoutes").asInt()).isEqualTo(1000);
        assertThat(Served.json(served.get("/actuator/ballast/map?filter=route-999"))
                        .at("/routes/0/cells"))
                .hasSize(10);
    }

    @Test
    void writesThatOnlyAGlobalSettingOpenedAreReported() {
        overJmx()
                .withPropertyValues(
                        "management.endpoints.access.default=UNRESTRICTED",
                        "management.endpoint.resilience.access=UNRESTRICTED")
                .run(context -> assertThat(rig.engine.findings().all())
                        .singleElement()
                        .satisfies(finding -> {
                            assertThat(finding.code()).isEqualTo("writes-opened-globally");
                            assertThat(finding.place()).isEqualTo("management.endpoint.drills.access");
                        }));
    }

    @Test
    void withoutAWebStackTheEndpointsAnswerOverJmx() {
        overJmx()
                .withPropertyValues(
                        "management.endpoint.drills.access=UNRESTRICTED",
                        "management.endpoint.resilience.access=UNRESTRICTED")
                .run(context -> {
                    MBeanServer server = context.getBean(MBeanServer.class);

                    assertThat(invoke(server, "Drills", "start", "reviews", "off", null, null, null))
                            .contains("startedBy=JMX");
                    assertThat(invoke(server, "Drills", "drills")).contains("dependency=reviews");
                    assertThat(invoke(server, "Degradations", "degradations")).contains("active=[]");
                    assertThat(invoke(server, "Completeness", "completeness")).contains("burnRates");
                    assertThat(invoke(server, "Resilience", "dependency", "reviews"))
                            .contains("drill=true");
                    assertThat(invoke(server, "Resilience", "override", "reviews", "blocked", "true", null))
                            .contains("blocked=true", "by=JMX");
                    assertThat(invoke(server, "Criticality", "markdown")).contains("| reviews |");
                    assertThatThrownBy(() -> invoke(server, "Drills", "stop", "nobody"))
                            .hasStackTraceContaining("no dependency 'nobody'");
                });
    }

    @Test
    void switchedOffNothingIsAdded() {
        overJmx()
                .withPropertyValues("resilience.enabled=false")
                .run(context ->
                        assertThat(context.getBeanDefinitionNames()).noneMatch(name -> name.contains("ballast")));
    }

    @ParameterizedTest
    @CsvSource({
        "management.health.resilience.enabled=false, false",
        "management.health.defaults.enabled=false, false",
        "unrelated=1, true"
    })
    void theHealthContributorFollowsBootsSwitches(String property, boolean present) {
        rig.context(EndpointsAutoConfiguration.class, HealthBoot4Configuration.class)
                .withPropertyValues(property)
                .run(context -> assertThat(context.containsBean("resilienceHealthIndicator"))
                        .isEqualTo(present));
    }

    private ApplicationContextRunner overJmx() {
        return rig.context(
                        EndpointsAutoConfiguration.class,
                        ObservabilityAutoConfiguration.class,
                        JmxAutoConfiguration.class,
                        EndpointAutoConfiguration.class,
                        JmxEndpointAutoConfiguration.class)
                .withBean("mbeanServer", MBeanServer.class, MBeanServerFactory::newMBeanServer)
                .withPropertyValues("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=*");
    }

    private static String invoke(MBeanServer server, String endpoint, String operation, Object... arguments)
            throws Exception {
        ObjectName name = new ObjectName("org.springframework.boot:type=Endpoint,name=" + endpoint);
        return String.valueOf(server.invoke(name, operation, arguments, new String[0]));
    }
}
