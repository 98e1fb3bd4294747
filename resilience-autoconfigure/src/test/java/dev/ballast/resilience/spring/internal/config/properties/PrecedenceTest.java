package dev.ballast.resilience.spring.internal.config.properties;

import static dev.ballast.resilience.spring.internal.config.properties.Written.properties;
import static dev.ballast.resilience.spring.internal.config.properties.Written.settings;
import static dev.ballast.resilience.spring.internal.config.properties.Written.variables;
import static dev.ballast.resilience.spring.internal.config.properties.Written.yaml;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.NamedClassifiers;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.PropertySource;

class PrecedenceTest {

    private static final String DEFAULTS = "resilience.defaults.";
    private static final String DEPENDENCY = "resilience.dependencies.a.";
    private static final String METHOD = "resilience.dependencies.a.methods.read.";

    static List<Setting<?>> everySetting() {
        return Policies.SETTINGS;
    }

    @ParameterizedTest
    @MethodSource("everySetting")
    void eachLayerWinsOverThoseBelowAndIsNamedAsTheSource(Setting<?> setting) {
        String one = values(setting).get(0);
        String other = values(setting).get(1);
        Settings code = Settings.NONE.with(
                setting,
                settings(properties(DEFAULTS + setting + "=" + other))
                        .defaults()
                        .get(setting),
                "code");
        String byDefault = DEFAULTS + setting + "=" + one;

        assertThat(effective(Settings.NONE, "other=1").source(setting)).isEqualTo(Settings.BUILT_IN);
        assertThat(effective(Settings.NONE, byDefault).describe(setting))
                .isEqualToIgnoringCase(described(setting, one, DEFAULTS + setting));
        assertThat(effective(code, byDefault).describe(setting))
                .isEqualToIgnoringCase(described(setting, other, "code"));
        assertThat(effective(code, DEPENDENCY + setting + "=" + one).describe(setting))
                .isEqualToIgnoringCase(described(setting, one, DEPENDENCY + setting));

        String[] both = {DEPENDENCY + setting + "=" + other, METHOD + setting + "=" + one};
        if (setting.shared()) {
            assertThatThrownBy(() -> effective(code, both)).hasMessageContaining("Set it as " + DEPENDENCY + setting);
        } else {
            assertThat(effective(code, both).describe(setting))
                    .isEqualToIgnoringCase(described(setting, one, METHOD + setting));
        }
    }

    @Test
    void layersMergeSettingBySetting() {
        Settings merged =
                effective(Settings.NONE, DEFAULTS + "retry.max-attempts=4", DEPENDENCY + "retry.base-delay=1ms");

        assertThat(merged.get(RetryPolicy.MAX_ATTEMPTS)).isEqualTo(4);
        assertThat(merged.get(RetryPolicy.BASE_DELAY)).isEqualTo(ofMillis(1));
    }

    @Test
    void theFirstPropertySourceWinsWhateverItsSpelling() {
        PropertySource<?> file = properties(
                "resilience.dependencies.payment-api.retry.max-attempts=5",
                "resilience.dependencies.payment-api.breaker.probes=7");

        Settings merged = settings(variables("RESILIENCE_DEPENDENCIES_PAYMENTAPI_RETRY_MAXATTEMPTS=2"), file)
                .dependency("payment-api");

        assertThat(merged.get(RetryPolicy.MAX_ATTEMPTS)).isEqualTo(2);
        assertThat(merged.get(BreakerPolicy.PROBES)).isEqualTo(7);
    }

    @Test
    void aListReplacesTheOneBelowIt() {
        PropertySource<?> longer = yaml("resilience.defaults.retry.statuses: [500, 501, 502]");

        assertThat(settings(variables("RESILIENCE_DEFAULTS_RETRY_STATUSES_0_=503"), longer)
                        .defaults()
                        .get(RetryPolicy.STATUSES))
                .containsExactly(503);
        assertThat(settings(yaml("resilience.defaults.retry.statuses: []"), longer)
                        .defaults()
                        .get(RetryPolicy.STATUSES))
                .isEmpty();
    }

    @Test
    void aSourceThatCannotListItsKeysKeepsItsPlace() {
        PropertySource<Object> vault = new PropertySource<>("vault") {
            @Override
            public Object getProperty(String name) {
                return name.equals(DEPENDENCY + "breaker.probes") ? "9" : null;
            }
        };
        PropertySource<?> file = properties(DEPENDENCY + "breaker.probes=7");

        assertThat(settings(vault, file).dependency("a").get(BreakerPolicy.PROBES))
                .isEqualTo(9);
        assertThat(settings(file, vault).dependency("a").get(BreakerPolicy.PROBES))
                .isEqualTo(7);
    }

    @Test
    void theLayersOfACompositeSourceKeepTheirOrder() {
        CompositePropertySource server = new CompositePropertySource("server");
        server.addPropertySource(properties(DEFAULTS + "retry.maxAttempts=2", DEFAULTS + "retry.statuses[0]=500"));
        server.addPropertySource(yaml(DEFAULTS + "retry: {max-attempts: 5, statuses: [502, 503]}"));

        assertThat(settings(server).problems()).isEmpty();
        assertThat(settings(server).defaults().get(RetryPolicy.MAX_ATTEMPTS)).isEqualTo(2);
        assertThat(settings(server).defaults().get(RetryPolicy.STATUSES)).containsExactly(500);
    }

    private static Settings effective(Settings declared, String... lines) {
        NamedClassifiers anyName = new NamedClassifiers() {
            @Override
            public String problemWith(String name) {
                return null;
            }

            @Override
            public FailureClassifier reserve(String name) {
                return failure -> null;
            }
        };
        Engine engine = Engine.builder(new VirtualTime().platform(1))
                .classifier(new Classifier(null, anyName, List.of(), List.of()))
                .settings(settings(properties(lines)))
                .build();
        return engine.pipeline(new MethodDeclaration<Object>("a", "read", "A.read()", input -> input).declare(declared))
                .settings();
    }

    private static String described(Setting<?> setting, String value, String source) {
        return setting + " = " + value + " (" + source + ")";
    }

    /** Two valid values. */
    private static List<String> values(Setting<?> setting) {
        return switch (setting.name()) {
            case "retry.statuses" -> List.of("500, 501", "409");
            case "retry.idempotency" -> List.of("none", "keyed");
            case "throttle.k", "retry.multiplier" -> List.of("1.5", "2.5");
            case "stale.store", "rate-limit.store" -> List.of("redis", "memory");
            case "observe" -> List.of("retry, breaker", "all");
            case "policies" -> List.of("retry, breaker", "bulkhead");
            case "hosts", "beans" -> List.of("one, two", "other");
            case "criticality" -> List.of("optional", "critical");
            default ->
                Map.<Class<?>, List<String>>of(
                                Integer.class, List.of("7", "8"),
                                Double.class, List.of("0.25", "0.75"),
                                Duration.class, List.of("700ms", "8s"),
                                Boolean.class, List.of("false", "true"),
                                String.class, List.of("one, or two", "other"),
                                Class.class, List.of("java.io.IOException", "java.sql.SQLException"))
                        .get(setting.type());
        };
    }
}
