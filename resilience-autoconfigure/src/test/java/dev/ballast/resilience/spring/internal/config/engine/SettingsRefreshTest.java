package dev.ballast.resilience.spring.internal.config.engine;

import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BASE_DELAY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_ATTEMPTS;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TOTAL_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.RateLimit;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.method.MethodAutoConfiguration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.env.RandomValuePropertySource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** A refresh as Spring Cloud makes it: the environment changes, and an event follows. */
@ExtendWith(OutputCaptureExtension.class)
class SettingsRefreshTest {

    private static final String PRICES = "resilience.dependencies.prices.";

    private final Map<String, Object> remote = new HashMap<>(Map.of("limits.total", "5s"));
    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

    @Dependency("prices")
    static class Prices {
        @TimeLimit(attempt = "1s", total = "${limits.total}")
        @Retryable
        public String price() {
            return "price";
        }
    }

    static class Feed {
        @RateLimit(permits = 10)
        public Flow.Publisher<String> follow() {
            return subscriber -> {};
        }
    }

    @ImportAutoConfiguration({EngineAutoConfiguration.class, MethodAutoConfiguration.class})
    static class Application {}

    @AfterEach
    void close() {
        context.close();
    }

    @Test
    void aKeyThatIsAddedChangedOrRemovedIsInForceAndLogged(CapturedOutput log) {
        start();

        refresh(PRICES + "time-limit.attempt", "300ms", "resilience.defaults.retry.maxAttempts", "2");
        assertThat(attempt()).isEqualTo("300ms");
        assertThat(settings().source(MAX_ATTEMPTS)).isEqualTo("resilience.defaults.retry.maxAttempts");

        refresh(PRICES + "time-limit.attempt", null, PRICES + "blocked", "true");
        assertThat(attempt()).isEqualTo("1s");
        assertThatThrownBy(context.getBean(Prices.class)::price).hasMessageEndingWith("blocked");
        assertThat(log.getOut())
                .contains("Setting changed: property=" + PRICES
                        + "time-limit.attempt from=(unset) to=300ms source=server:https://config.test/all by=refresh")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "resilience.dependencies.prices.retry.max-attempts | many | is not a whole number",
                "resilience.dependencies.prices.retry.max-attempts | 0 | Use a whole number of 1 or more",
                "resilience.dependencies.prices.retry.max-attempts | ${absent} | absent",
                "resilience.dependencies.prices.time-limit.total | 100ms | is longer than",
                "resilience.dependencies.prices.methods.price.blocked | true | is shared by all methods",
                "resilience.dependencies.prices.criticality | optional | it has no fallback",
                "resilience.dependencies.feed.rate-limit.max-wait | 1s | could block an event loop",
                "resilience.dependencies.other.hosts | other.test | other.hosts cannot change while",
                "resilience.defaults.time-limit.isolate | true | isolate cannot change while",
                "resilience.shedding.enabled | true | resilience.shedding.enabled cannot change while",
                "resilience.enabled | false | resilience.enabled cannot change while"
            })
    void aChangeIsRefusedWholeAndHoldsUpNoLaterOne(String key, String value, String cause) {
        start();

        refresh(key, value, PRICES + "time-limit.attempt", "300ms");
        assertThat(attempt()).isEqualTo("1s");
        assertThat(findings("change-refused")).singleElement().asString().contains(key, cause);

        refresh(PRICES + "retry.base-delay", "7ms");
        assertThat(List.of(attempt(), settings().text(BASE_DELAY))).containsExactly("1s", "7ms");
        assertThat(findings("change-refused")).hasSize(1);

        refresh(key, null);
        assertThat(attempt()).isEqualTo("300ms");
        assertThat(findings("change-refused")).isEmpty();
    }

    @Test
    void eachRefusedChangeIsMendedByItself() {
        start();
        refresh("resilience.slo.availability", "0.9");
        refresh(PRICES + "retry.max-attempts", "many", PRICES + "time-limit.attempt", "300ms");
        assertThat(findings("change-refused")).hasSize(2);

        refresh(PRICES + "time-limit.attempt", "400ms");
        assertThat(attempt()).isEqualTo("400ms");

        refresh(PRICES + "retry.max-attempts", "2");
        assertThat(settings().get(MAX_ATTEMPTS)).isEqualTo(2);
        assertThat(findings("change-refused")).singleElement().asString().contains("resilience.slo.availability");
    }

    @Test
    void aRefusedValueReachesNoGuardThatIsBuiltLater() {
        remote.putAll(Map.of("resilience.defaults.retry.max-attempts", "${tries}", "tries", "2"));
        start();
        refresh("tries", "4");
        refresh("tries", "0");

        context.getBean(Ballast.class).guard("late").retry().build();

        assertThat(engine().pipelines("late").get(0).settings().get(MAX_ATTEMPTS))
                .isEqualTo(4);
    }

    @Test
    void aMisspeltKeyIsAFindingAndRefusesNothing(CapturedOutput log) {
        start();

        refresh(PRICES + "bloked", "secret", PRICES + "time-limit.attempt", "300ms");
        assertThat(attempt()).isEqualTo("300ms");
        assertThat(findings("unknown-property")).singleElement().asString().contains("mean " + PRICES + "blocked?");
        assertThat(log.getOut()).doesNotContain("secret");

        refresh(PRICES + "bloked", null);
        assertThat(findings("unknown-property")).isEmpty();
    }

    @Test
    void aPlaceholderInAnAnnotationIsNamedWhenItChanges() {
        start();

        refresh("limits.total", "9s");
        assertThat(settings().text(TOTAL_LIMIT)).isEqualTo("5s");
        assertThat(findings("change-refused")).singleElement().asString().contains("total = \"${limits.total}\"");

        refresh("limits.total", "5s");
        assertThat(findings("change-refused")).isEmpty();
    }

    @Test
    void aRandomValueIsNoChange() {
        remote.put("resilience.isolation.max-threads", "${random.int[100,100000]}");
        RandomValuePropertySource.addToEnvironment(context.getEnvironment());
        start();

        refresh(PRICES + "time-limit.attempt", "300ms");

        assertThat(attempt()).isEqualTo("300ms");
    }

    private void start() {
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("server:https://user:secret@config.test/all", remote));
        context.register(Application.class, Prices.class);
        context.registerBean("feed", Feed.class);
        context.refresh();
    }

    /** Keys and values in turn. Null removes the key. */
    private void refresh(String... changes) {
        for (int i = 0; i < changes.length; i += 2) {
            String value = changes[i + 1];
            remote.compute(changes[i], (key, old) -> value);
        }
        context.publishEvent(new EnvironmentChangeEvent(context, Set.of(changes[0])));
    }

    private String attempt() {
        return settings().text(ATTEMPT_LIMIT);
    }

    private Settings settings() {
        return engine().pipelines("prices").get(0).settings();
    }

    private List<Finding> findings(String code) {
        return engine().findings().all().stream()
                .filter(finding -> finding.code().equals(code))
                .toList();
    }

    private Engine engine() {
        return context.getBean(Engine.class);
    }
}
