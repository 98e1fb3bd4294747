package dev.ballast.resilience.spring.internal.actuate.meter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Importance;
import dev.ballast.resilience.Options;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.overload.limit.CallKind;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import dev.ballast.resilience.spring.internal.actuate.status.LiveState;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MetersTest {
    private final Rig rig = new Rig();
    private final PrometheusMeterRegistry registry =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();

    @Test
    void aBudgetThatIsSwitchedOffShowsNoAmount() {
        Settings off = Settings.NONE.with(RetryPolicy.BUDGET_ENABLED, false);
        Pipeline<Callable<Object>> batch = rig.method("batch", off, RetryPolicy.RETRY);
        rig.method("later", RetryPolicy.RETRY);
        bind();
        rig.method("later", off, RetryPolicy.RETRY);

        assertThat(registry.scrape().lines().filter(line -> line.startsWith("resilience_budget_left")))
                .containsExactly("resilience_budget_left{dependency=\"later\"} NaN");
        assertThat(Rig.json(LiveState.of(batch.dependency(), 0)).get("budget")).hasToString("{\"enabled\":false}");
    }

    @Test
    void anObservedBreakerMovesNoMeterThatAnAlertReads() {
        Pipeline<Callable<Object>> reviews = rig.method("reviews", BreakerPolicy.BREAKER);
        bind();
        rig.engine
                .runtimeSettings()
                .override("reviews", DependencySettings.OBSERVE, List.of("all"), Duration.ofHours(1), "test");

        Rig.repeat(25, reviews, Rig.DOWN);

        assertThat(registry.scrape().lines())
                .contains(
                        "resilience_observed_total{action=\"breaker-open\",dependency=\"reviews\"} 5.0",
                        "resilience_breaker_state{dependency=\"reviews\"} 0.0",
                        "resilience_rejections_total{dependency=\"reviews\",reason=\"breaker-open\"} 0.0");
    }

    @Test
    void aRetriedAndReplacedCallMovesEachOfItsCounters() {
        Pipeline<Callable<Object>> reviews = rig.method("reviews", FallbackPolicy.DEGRADABLE, RetryPolicy.RETRY);
        bind();

        Rig.call(reviews, Rig.WELL);
        Rig.call(reviews, Rig.DOWN);

        assertThat(registry.scrape().lines())
                .contains(
                        "resilience_calls_total{dependency=\"reviews\",outcome=\"success\"} 1.0",
                        "resilience_calls_total{dependency=\"reviews\",outcome=\"degraded\"} 1.0",
                        "resilience_retries_total{dependency=\"reviews\"} 2.0",
                        "resilience_retries_stopped_total{dependency=\"reviews\",reason=\"max-attempts\"} 1.0",
                        "resilience_budget_left{dependency=\"reviews\"} 8.0",
                        "resilience_responses_total{outcome=\"complete\"} 1.0",
                        "resilience_responses_total{outcome=\"degraded\"} 1.0",
                        "resilience_responses_total{outcome=\"failed\"} 0.0",
                        "resilience_degradation_active{reason=\"reviews\"} 1.0",
                        "resilience_slo_objective{sli=\"availability\"} 0.999",
                        "degraded_responses_total{dimension=\"COMPLETENESS\",reason=\"reviews\"} 1.0");
    }

    @Test
    void aReasonStartsAtZeroSoThatItsFirstUseIsAnIncrease() {
        rig.method(
                "reviews",
                Settings.NONE.with(StalePolicy.IF_ERROR, Duration.ofHours(1)),
                FallbackPolicy.DEGRADABLE,
                StalePolicy.STALE);
        bind();

        assertThat(registry.scrape().lines())
                .contains(
                        "degraded_responses_total{dimension=\"COMPLETENESS\",reason=\"reviews\"} 0.0",
                        "degraded_responses_total{dimension=\"FRESHNESS\",reason=\"reviews\"} 0.0");
    }

    @Test
    void gaugesReadTheStateThatReplacedAnEarlierOne() {
        Pipeline<Callable<Object>> reviews = rig.method("reviews", BulkheadPolicy.BULKHEAD);
        bind();
        rig.engine.reset();

        assertThat((String) Rig.call(reviews, registry::scrape))
                .contains(
                        "resilience_bulkhead_in_use{dependency=\"reviews\"} 1.0",
                        "resilience_bulkhead_limit{dependency=\"reviews\"} 50.0");
    }

    @Test
    void earlyLateAndKeyedDependenciesShareOneSetOfTagKeys() {
        rig.method("early", BreakerPolicy.BREAKER);
        bind();
        rig.method("early", everything(), Policies.ALL.toArray(Policy[]::new));
        rig.method("late", everything(), Policies.ALL.toArray(Policy[]::new));
        rig.engine
                .ballast()
                .<String>guard("keyed")
                .circuitBreaker(Options.Breaker::perKey)
                .build()
                .call("tenant-1", () -> "answer");
        rig.engine.ballast().degraded("a \"note\"", Dimension.SPEED);

        assertThat(registry.scrape())
                .doesNotContain("tenant-1")
                .contains(
                        "resilience_retries_total{dependency=\"early\"}",
                        "resilience_breaker_state{dependency=\"late\"}",
                        "resilience_calls_total{dependency=\"keyed\",outcome=\"success\"} 1.0",
                        "reason=\"a \\\"note\\\"\"");
        assertThat(registry.getMeters().stream()
                        .map(Meter::getId)
                        .collect(Collectors.groupingBy(
                                Meter.Id::getName,
                                Collectors.mapping(
                                        id -> id.getTags().stream()
                                                .map(Tag::getKey)
                                                .toList(),
                                        Collectors.toSet()))))
                .allSatisfy((name, keys) -> assertThat(keys).hasSize(1));
    }

    @Test
    void everyReasonForARejectionHasItsCounter() {
        rig.method("reviews", everything(), Policies.ALL.toArray(Policy[]::new));
        bind();

        assertThat(registry.get("resilience.rejections").meters())
                .extracting(meter -> meter.getId().getTag("reason"))
                .containsExactlyInAnyOrderElementsOf(List.of(
                        "breaker-open",
                        "bulkhead-full",
                        "throttled",
                        "rate-limited",
                        "pool-full",
                        "shed",
                        "drill",
                        "blocked",
                        "deadline-exhausted"));
    }

    @Test
    void aMillionKeysAddNoMeterAndNoLineToTheEndpoint() {
        Guard<String> guard = rig.engine
                .ballast()
                .<String>guard("tenants")
                .circuitBreaker(Options.Breaker::perKey)
                .fallback(failure -> Rig.FALLBACK)
                .build();
        for (int i = 0; i < 20; i++) {
            guard.call("broken", () -> {
                throw new UncheckedIOException(new ConnectException("down"));
            });
        }
        bind();
        int meters = registry.getMeters().size();

        for (int key = 0; key < 1_000_000; key++) {
            guard.call(key, () -> "answer");
        }

        assertThat(registry.getMeters()).hasSize(meters);
        assertThat(registry.scrape()).contains("resilience_breaker_open_keys{dependency=\"tenants\"} 1.0");
        assertThat(Rig.json(LiveState.of(rig.engine.dependency("tenants"), 0)).get("breaker"))
                .hasToString("{\"state\":\"closed\",\"keys\":1000,\"openKeys\":1}");
    }

    @Test
    void theShedderIsMeteredWhenThereIsOne() {
        Shedder shedder = new Shedder(1, Duration.ZERO, rig.time);
        shedder.admit(Importance.NORMAL, new CallKind(), 0, Nanos.FOREVER);
        shedder.admit(Importance.LOW, new CallKind(), 0, Nanos.FOREVER);

        rig.context(MetersConfiguration.class)
                .withBean(Shedder.class, () -> shedder)
                .run(context -> {
                    context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(registry));

                    assertThat(registry.scrape().lines())
                            .contains(
                                    "resilience_shedding_limit 1.0",
                                    "resilience_shedding_in_flight 1.0",
                                    "resilience_shed_total{importance=\"LOW\"} 1.0");
                });
    }

    static Settings everything() {
        return Settings.NONE
                .with(StalePolicy.IF_ERROR, Duration.ofHours(1))
                .with(TimeLimitPolicy.TOTAL_LIMIT, Duration.ofSeconds(1))
                .with(RateLimitPolicy.PERMITS, 10);
    }

    private void bind() {
        rig.context(MetersConfiguration.class)
                .run(context ->
                        context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(registry)));
    }
}
