package dev.ballast.resilience.spring.internal.actuate.meter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.timing.TimingStage;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import dev.ballast.resilience.spring.internal.actuate.status.LiveState;
import dev.ballast.resilience.spring.internal.findings.diagnosis.Diagnosed;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.actuate.autoconfigure.metrics.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.MetricsAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

class AttemptTimerTest {
    private static final String NAME = "resilience.attempts";

    private final Rig rig = new Rig();
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void bootsDistributionsAndFiltersApplyAndEachRegistryCountsEachAttemptOnce() {
        application()
                .withBean(SimpleMeterRegistry.class)
                .withBean("renaming", MeterFilter.class, () -> MeterFilter.renameTag(NAME, "dependency", "peer"))
                .withBean("warmUp", WarmUp.class)
                .withPropertyValues(
                        "management.metrics.enable.resilience=false",
                        "management.metrics.enable.resilience.attempts=true",
                        "management.metrics.distribution.slo.resilience.attempts=25ms",
                        "management.metrics.distribution.percentiles.resilience.attempts=0.99")
                .run(context -> {
                    context.getBean(Reviews.class).get(rig.taking(30));

                    Timer simple =
                            context.getBean(SimpleMeterRegistry.class).get(NAME).timer();
                    assertThat(simple.count()).isEqualTo(2);
                    assertThat(simple.takeSnapshot().percentileValues()).hasSize(1);
                    assertThat(context.getBean(PrometheusMeterRegistry.class)
                                    .scrape()
                                    .lines())
                            .contains(
                                    "resilience_attempts_seconds_bucket{outcome=\"success\",peer=\"reviews\",le=\"0.025\"} 1",
                                    "resilience_attempts_seconds_count{outcome=\"success\",peer=\"reviews\"} 2",
                                    "resilience_attempts_seconds_sum{outcome=\"success\",peer=\"reviews\"} 0.03");
                });
    }

    @Test
    void aStreamIsTimedFromItsSubscriptionToItsEndAndAGuardAsAnyMethod() {
        application().run(context -> {
            Sinks.Many<String> items = Sinks.many().replay().all();
            Flux<String> stream = context.getBean(Reviews.class).stream(items.asFlux());
            rig.pass(5);
            stream.subscribe();
            stream.take(1).subscribe();
            items.tryEmitNext("first");
            rig.pass(2);
            items.tryEmitComplete();
            context.getBean(Ballast.class).guard("prices").bulkhead().build().call(() -> "price");

            assertThat(context.getBean(PrometheusMeterRegistry.class).scrape().lines())
                    .contains(
                            "resilience_attempts_seconds_sum{dependency=\"reviews\",outcome=\"success\"} 2.0",
                            "resilience_attempts_seconds_count{dependency=\"reviews\",outcome=\"abandoned\"} 1",
                            "resilience_attempts_seconds_count{dependency=\"prices\",outcome=\"success\"} 1");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"resilience.attempts", "all"})
    void switchedOffThereIsNoStageNoMeterAndNoLatency(String name) {
        application()
                .withPropertyValues("management.metrics.enable." + name + "=false")
                .run(context -> {
                    context.getBean(Reviews.class).get(Rig.WELL);

                    Pipeline<?> method =
                            context.getBean(Engine.class).pipelines("reviews").get(0);
                    assertThat(method.findStage(TimingStage.class)).isNull();
                    assertThat(context.getBean(MeterRegistry.class).find(NAME).meters())
                            .isEmpty();
                    assertThat(LiveState.withSuggestions(method.dependency(), 0))
                            .doesNotContainKeys("latency", "suggested");
                });
    }

    @Test
    void countsAreExactUnderThreadsAndAcrossChangesOfSettings() {
        Engine engine = rig.engine;
        Pipeline<Callable<Object>> method = rig.method("reviews", BulkheadPolicy.BULKHEAD);
        new DependencyMeters(method.dependency(), registry).update();

        IntStream.range(0, 20_000).parallel().forEach(call -> {
            if (call % 5000 == 0) {
                engine.runtimeSettings()
                        .override("reviews", BulkheadPolicy.MAX_CONCURRENT, 1000 + call, Duration.ofHours(1), "test");
            }
            Rig.call(method, call % 100 == 0 ? Rig.DOWN : Rig.WELL);
        });

        assertThat(registry.get(NAME).tag("outcome", "success").timer().count()).isEqualTo(19_800);
        assertThat(registry.get(NAME).tag("outcome", "failure").timer().count()).isEqualTo(200);
        assertThat(state(method).at("/latency/samples").asInt()).isEqualTo(20_000);
    }

    @Test
    void aFilterThatThrowsFailsNoCall() {
        registry.config().meterFilter(MeterFilter.deny(id -> {
            if (id.getName().equals(NAME) && "failure".equals(id.getTag("outcome"))) {
                throw new IllegalStateException("refused");
            }
            return false;
        }));
        Pipeline<Callable<Object>> method = rig.method("reviews", BulkheadPolicy.BULKHEAD);
        new DependencyMeters(method.dependency(), registry).update();

        assertThat(Rig.call(method, Rig.DOWN)).isInstanceOf(ConnectException.class);
        assertThat(Rig.call(method, Rig.WELL)).isEqualTo("answer");
    }

    @Test
    void theEndpointNeedsNoRegistry() {
        Pipeline<Callable<Object>> method = rig.method("reviews", BulkheadPolicy.BULKHEAD);
        assertThat(state(method).get("latency")).hasToString("{\"samples\":0,\"perSecond\":0.0,\"timeouts\":0}");
        assertThat(state(method).get("suggested")).hasToString("{\"withheld\":\"too-few-samples\"}");

        Rig.repeat(200, method, rig.taking(100));

        assertThat(state(method).get("latency"))
                .hasToString("{\"samples\":200,\"perSecond\":10.0,\"p50Millis\":100.7,\"p90Millis\":100.7,"
                        + "\"p99Millis\":100.7,\"maxMillis\":100.7,\"timeouts\":0}");
        assertThat(state(method).get("suggested"))
                .hasToString("{\"timeLimit\":\"210ms\",\"maxConcurrent\":12,\"p99Millis\":100.7,\"meanMillis\":98.6,"
                        + "\"perSecond\":10.0,\"samples\":200}");
    }

    private JsonNode state(Pipeline<?> method) {
        return Rig.json(LiveState.withSuggestions(method.dependency(), rig.time.nanoTime()));
    }

    private ApplicationContextRunner application() {
        return Diagnosed.application(Reviews.class)
                .withBean(Platform.class, rig.engine::platform)
                .withConfiguration(AutoConfigurations.of(
                        MetricsAutoConfiguration.class,
                        CompositeMeterRegistryAutoConfiguration.class,
                        PrometheusMetricsExportAutoConfiguration.class));
    }

    @Dependency("reviews")
    static class Reviews {
        @Bulkhead
        Object get(Callable<Object> work) throws Exception {
            return work.call();
        }

        @Bulkhead
        Flux<String> stream(Flux<String> items) {
            return items;
        }
    }

    /** Makes a call before Boot binds the meters. */
    record WarmUp(Reviews reviews) implements InitializingBean {
        @Override
        public void afterPropertiesSet() throws Exception {
            reviews.get(Rig.WELL);
        }
    }
}
