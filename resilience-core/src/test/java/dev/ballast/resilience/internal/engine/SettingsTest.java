package dev.ballast.resilience.internal.engine;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.FAILURE_RATE;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.MINIMUM_CALLS;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.OPEN_FOR;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.PROBES;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.WINDOW_CALLS;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.hedge.HedgePolicy.HEDGE;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_LIMIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BASE_DELAY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_RATIO;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_RESERVE;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.IDEMPOTENCY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.JITTER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_ATTEMPTS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MULTIPLIER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY_ON;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY_ONLY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.STATUSES;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.IF_ERROR;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.STALE;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.STALE_STORE;
import static dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy.THROTTLE_K;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TOTAL_LIMIT;
import static dev.ballast.resilience.internal.settings.DependencySettings.CRITICALITY;
import static dev.ballast.resilience.internal.settings.DependencySettings.IGNORE;
import static dev.ballast.resilience.internal.settings.DependencySettings.OWNER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.bulkhead.Bulkhead;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SettingsTest {

    private Settings defaults = Settings.NONE;
    private Settings forDependency = Settings.NONE;
    private Settings forMethod = Settings.NONE;
    private boolean enabled = true;

    @Test
    void theNarrowestPropertyWinsAndTheCodeOnlyOverDefaults() {
        Settings declared = Settings.NONE;
        assertThat(describe(declared)).isEqualTo("retry.max-attempts = 3 (built-in default)");
        defaults = Settings.NONE.with(MAX_ATTEMPTS, 4, "defaults");
        assertThat(describe(declared)).endsWith("4 (defaults)");
        declared = Settings.NONE.with(MAX_ATTEMPTS, 5);
        assertThat(describe(declared)).endsWith("5 (code)");
        forDependency = Settings.NONE.with(MAX_ATTEMPTS, 6, "dependency");
        assertThat(describe(declared)).endsWith("6 (dependency)");
        forMethod = Settings.NONE.with(MAX_ATTEMPTS, 7, "method");
        assertThat(describe(declared)).endsWith("7 (method)");
    }

    @Test
    void sharedSettingsMergeAttributeByAttribute() {
        defaults = Settings.NONE.with(PROBES, 9).with(MINIMUM_CALLS, 9);
        forDependency = Settings.NONE.with(OPEN_FOR, ofSeconds(9));
        Engine engine = engine();
        Pipeline<Object> first =
                add(engine, Settings.NONE.with(MINIMUM_CALLS, 5).with(OPEN_FOR, ofSeconds(1)), BREAKER);

        add(engine, Settings.NONE.with(MINIMUM_CALLS, 5).with(FAILURE_RATE, 1.0), BREAKER);

        assertThat(Stream.of(PROBES, MINIMUM_CALLS, OPEN_FOR, FAILURE_RATE)
                        .map(setting -> first.settings().text(setting)))
                .containsExactly("9", "5", "9s", "1.0");
        assertThat(first.dependency().uses(BREAKER)).isTrue();
        assertThat(first.dependency().uses(RETRY)).isFalse();
    }

    @Test
    void stateIsRebuiltOnlyWhenItsSettingsChange() {
        Engine engine = engine();
        Bulkhead before =
                BulkheadPolicy.STATE.of(add(engine, Settings.NONE, BULKHEAD).dependency());

        assertThat(BulkheadPolicy.STATE.of(add(engine, Settings.NONE.with(BULKHEAD_MAX_WAIT, Duration.ZERO), BULKHEAD)
                        .dependency()))
                .isSameAs(before);
        assertThat(BulkheadPolicy.STATE
                        .of(add(engine, Settings.NONE.with(MAX_CONCURRENT, 7), BULKHEAD)
                                .dependency())
                        .limit())
                .isEqualTo(7);
    }

    @Test
    void twoExplicitValuesThatDifferNameBothPlaces() {
        Engine engine = engine();
        add(
                engine,
                Settings.NONE.with(PROBES, 1, "First.m").with(IGNORE, List.of(IOException.class, Error.class)),
                BREAKER);
        add(engine, Settings.NONE.with(IGNORE, List.of(Error.class, IOException.class)), BREAKER);

        assertThatThrownBy(() -> add(engine, Settings.NONE.with(PROBES, 2, "Second.m"), BREAKER))
                .hasMessageContainingAll("1 (First.m)", "2 (Second.m)");
        assertThatThrownBy(() -> add(engine, Settings.NONE.with(IGNORE, List.of(Error.class)), BREAKER))
                .hasMessageContaining("ignore = java.io.IOException, java.lang.Error");
    }

    static Stream<Arguments> impossible() {
        Settings none = Settings.NONE;
        return Stream.of(
                arguments(TIME_LIMIT, none, "resilience.dependencies[a.b].time-limit.attempt"),
                arguments(
                        TIME_LIMIT,
                        none.with(ATTEMPT_LIMIT, ofMillis(1001)).with(TOTAL_LIMIT, ofSeconds(1)),
                        "1001ms (code) is longer than time-limit.total = 1s"),
                arguments(RETRY, none.with(BASE_DELAY, ofMinutes(1)), "1m (code) is longer than retry.max-delay = 5s"),
                arguments(STALE, none, "no maximum age"),
                arguments(STALE, none.with(IF_ERROR, Duration.ZERO), "0s (code) would never serve"),
                arguments(HEDGE, none.with(IDEMPOTENCY, Idempotency.NONE), "Remove the hedge"),
                arguments(HEDGE, none.with(IDEMPOTENCY, Idempotency.KEYED), "Remove the hedge"),
                arguments(RATE_LIMIT, none, "has no rate"),
                arguments(RETRY, none.with(CRITICALITY, "Optional"), "has no fallback"));
    }

    @ParameterizedTest
    @MethodSource("impossible")
    void impossibleCombinationsNameTheMethodAndTheFix(Policy policy, Settings declared, String message) {
        Engine engine = engine();

        assertThatThrownBy(() -> {
                    add(engine, declared, policy);
                    engine.verify();
                })
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContainingAll("Client.m()", message);
    }

    static Stream<Arguments> edges() {
        return Stream.of(
                arguments(MAX_ATTEMPTS, 1, 0),
                arguments(BUDGET_RESERVE, 0, -1),
                arguments(OPEN_FOR, ofNanos(1), Duration.ZERO),
                arguments(BASE_DELAY, Duration.ZERO, ofNanos(-1)),
                arguments(FAILURE_RATE, 1.0, 1.01),
                arguments(FAILURE_RATE, 0.01, 0.0),
                arguments(FAILURE_RATE, 0.5, Double.NaN),
                arguments(BUDGET_RATIO, 0.0, -0.1),
                arguments(BUDGET_RATIO, 1.0, 1.1),
                arguments(MULTIPLIER, 1.0, 0.99),
                arguments(MULTIPLIER, 1.5, Double.NaN),
                arguments(MULTIPLIER, Double.MAX_VALUE, Double.POSITIVE_INFINITY),
                arguments(JITTER, 0.0, -0.01),
                arguments(JITTER, 1.0, 1.01),
                arguments(JITTER, 0.5, Double.NaN),
                arguments(WINDOW_CALLS, 1, 0),
                arguments(WINDOW_CALLS, 100_000, 100_001),
                arguments(RETRY_ONLY, List.of(IOException.class), List.of(String.class)),
                arguments(THROTTLE_K, 1.0, 0.9),
                arguments(THROTTLE_K, 9.0, Double.POSITIVE_INFINITY),
                arguments(STATUSES, List.of(400), List.of(399)),
                arguments(STATUSES, List.of(599), List.of(600)),
                arguments(RETRY_ON, List.of(IOException.class), List.of(String.class)),
                arguments(OWNER, "team", " "),
                arguments(STALE_STORE, "Memory", "disk"),
                arguments(CRITICALITY, "CRITICAL", "vital"));
    }

    @ParameterizedTest
    @MethodSource("edges")
    void aValueOutOfRangeNamesItsSourceAndTheRange(Setting<?> setting, Object last, Object beyond) {
        add(engine(), Settings.NONE.with(setting, last, "here"), RETRY);

        assertThatThrownBy(() -> add(engine(), Settings.NONE.with(setting, beyond, "here"), RETRY))
                .hasMessageContainingAll(setting.name(), "(here) is not valid", setting.expected());
    }

    @Test
    void aSharedSettingOnAMethodIsAMistake() {
        forMethod = Settings.NONE.with(PROBES, 1);

        assertThatThrownBy(() -> add(engine(), Settings.NONE, BREAKER))
                .hasMessageContaining("Set it as resilience.dependencies[a.b].breaker.probes");
    }

    @Test
    void policiesCanBeSwitchedOffOneByOneOrAll() {
        forDependency = Settings.NONE.with(TIME_LIMIT.enabled(), false);
        assertThat(add(engine(), Settings.NONE, RETRY, TIME_LIMIT).policies()).containsExactly(RETRY);

        enabled = false;
        Engine off = engine();
        off.ballast().degraded("ranking", Dimension.ACCURACY);
        assertThat(add(off, Settings.NONE, RETRY).policies()).isEmpty();
        assertThat(off.ballast().activeDegradations()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"PT0S,0s", "PT0.25S,250ms", "PT90S,90s", "PT5M,5m", "PT2H,2h", "PT0.0005S,PT0.0005S"})
    void durationsReadAsPeopleWriteThem(Duration duration, String text) {
        assertThat(Settings.NONE.with(OPEN_FOR, duration).text(OPEN_FOR)).isEqualTo(text);
    }

    private String describe(Settings declared) {
        return add(engine(), declared, RETRY).settings().describe(MAX_ATTEMPTS);
    }

    private static Pipeline<Object> add(Engine engine, Settings declared, Policy... policies) {
        return engine.pipeline(new MethodDeclaration<>("a.b", "m", "Client.m()", input -> input)
                .use(policies)
                .declare(declared));
    }

    private Engine engine() {
        return Engine.builder(new VirtualTime().platform(1))
                .settings(new SettingsSource() {
                    @Override
                    public boolean enabled() {
                        return enabled;
                    }

                    @Override
                    public Settings defaults() {
                        return defaults;
                    }

                    @Override
                    public Settings dependency(String dependency) {
                        return forDependency;
                    }

                    @Override
                    public Settings method(String dependency, String method) {
                        return forMethod;
                    }
                })
                .build();
    }
}
