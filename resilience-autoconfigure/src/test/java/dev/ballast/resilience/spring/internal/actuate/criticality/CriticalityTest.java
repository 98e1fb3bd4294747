package dev.ballast.resilience.spring.internal.actuate.criticality;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.actuate.drill.DrillsConfiguration;
import dev.ballast.resilience.spring.internal.actuate.drill.DrillsEndpoint;
import dev.ballast.resilience.spring.internal.actuate.event.EventsConfiguration;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class CriticalityTest {
    private final Rig rig = new Rig();
    private final ApplicationContextRunner runner = rig.context(
                    EventsConfiguration.class, DrillsConfiguration.class, CriticalityConfiguration.class)
            .withPropertyValues("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=*");

    @Test
    void threeOptionalDependenciesSaveMostOfTheDowntime() {
        shop(0.995, 0.99, 0.995, FallbackPolicy.DEGRADABLE);

        withGateway(endpoint -> {
            JsonNode reply = Rig.json(endpoint.criticality());
            assertThat(reply.at("/implied/downtimeMinutesPerMonth").asDouble()).isEqualTo(47.5);
            assertThat(reply.at("/ifAllCritical/downtimeMinutesPerMonth").asDouble())
                    .isEqualTo(905.2);
            assertThat(endpoint.markdown())
                    .contains(
                            "99.89003%, or 47.5 minutes",
                            "97.9047%, or 905.2 minutes", "| gateway | infrastructure | 99.99% |");
        });
    }

    @Test
    void makingThemNearlyPerfectInsteadSavesLess() {
        shop(0.9999, 0.9999, 0.9999, RetryPolicy.RETRY);

        withGateway(endpoint -> assertThat(Rig.json(endpoint.criticality())
                        .at("/implied/downtimeMinutesPerMonth")
                        .asDouble())
                .isEqualTo(60.45));
    }

    @Test
    void staleValuesForMostKeysShrinkAnOutage() {
        Guard<String> catalog = rig.engine
                .ballast()
                .<String>guard("catalog")
                .serveStale(stale -> stale.ifError(Duration.ofHours(1)))
                .build();
        IntStream.range(0, 92).forEach(key -> catalog.call(key, () -> "product"));
        rig.pass(30 * 60 - 1);
        ResponseTotals before = rig.engine.ledger().responses().sinceStart();

        for (int minute = 0; minute < 30; minute++) {
            for (int key = 0; key < 100; key++) {
                catalog.callAsync(key, () -> CompletableFuture.failedFuture(new ConnectException("down")))
                        .handle((value, failure) -> value)
                        .join();
            }
            rig.pass(60);
        }

        ResponseTotals after = rig.engine.ledger().responses().sinceStart();
        assertThat(30.0 * after.failed() / (after.total() - before.total())).isEqualTo(2.4);
    }

    @Test
    void aRowTellsWhatUsersSeeAndWhenADrillLastProvedIt() {
        Pipeline<Callable<Object>> reviews = rig.method(
                "reviews",
                Settings.NONE
                        .with(DependencySettings.CRITICALITY, "Optional")
                        .with(DependencySettings.USER_SEES, "Older reviews")
                        .with(DependencySettings.OWNER, "community team")
                        .with(DependencySettings.RUNBOOK, "https://wiki.example.com/a_b?x=1&y=2")
                        .with(StalePolicy.IF_ERROR, Duration.ofHours(1))
                        .with(StalePolicy.FRESH_FOR, Duration.ofMinutes(5)),
                FallbackPolicy.DEGRADABLE,
                StalePolicy.STALE);

        runner.run(context -> {
            CriticalityEndpoint endpoint = context.getBean(CriticalityEndpoint.class);
            Rig.call(reviews, Rig.DOWN);
            assertThat(Rig.json(endpoint.criticality()).findValue("lastDrill")).isNull();

            context.getBean(DrillsEndpoint.class).start("reviews", "off", null, null, null, null, null);
            Rig.call(reviews, Rig.WELL);

            assertThat(endpoint.markdown())
                    .contains(
                            "| reviews | optional |  | Older reviews | 65m | community team | <https://wiki.example.com/a_b?x=1&y=2> | 2027-01-01 |")
                    .contains("for want of an availability: reviews.")
                    .doesNotContain("Implied");
            assertThat(endpoint.criticality()).doesNotContainKey("implied");
        });
    }

    @Test
    void oneMethodWithoutAFallbackMakesADependencyCritical() {
        rig.method("payment", FallbackPolicy.DEGRADABLE);
        rig.method("payment", RetryPolicy.RETRY);

        withGateway(endpoint -> assertThat(endpoint.markdown()).contains("| payment | critical (inferred) |"));
    }

    @Test
    void markupStaysTextAndInItsCell() {
        rig.method(
                "<b>x</b>",
                Settings.NONE
                        .with(DependencySettings.USER_SEES, "a | b\n# c")
                        .with(DependencySettings.RUNBOOK, "[go](javascript:run())"),
                FallbackPolicy.DEGRADABLE);

        withGateway(endpoint -> assertThat(endpoint.markdown())
                .contains("| \\<b\\>x\\</b\\> |", "| a \\| b # c |", "| \\[go\\](javascript:run()) |"));
    }

    @Test
    void anImpossibleAvailabilityStopsTheStart() {
        runner.withPropertyValues("resilience.criticality.infrastructure.gateway=99.99")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(
                                "resilience.criticality.infrastructure.gateway = \"99.99\"", "99.99%"));
    }

    private void shop(double recommendations, double reviews, double personalization, Policy policy) {
        rig.method("catalog", Settings.NONE.with(DependencySettings.AVAILABILITY, 0.9995), RetryPolicy.RETRY);
        rig.method("prices", Settings.NONE.with(DependencySettings.AVAILABILITY, 0.9995), RetryPolicy.RETRY);
        rig.method("recommendations", Settings.NONE.with(DependencySettings.AVAILABILITY, recommendations), policy);
        rig.method("reviews", Settings.NONE.with(DependencySettings.AVAILABILITY, reviews), policy);
        rig.method("personalization", Settings.NONE.with(DependencySettings.AVAILABILITY, personalization), policy);
    }

    private void withGateway(Consumer<CriticalityEndpoint> test) {
        runner.withPropertyValues("resilience.criticality.infrastructure.gateway=99.99%")
                .run(context -> test.accept(context.getBean(CriticalityEndpoint.class)));
    }
}
