package dev.ballast.resilience.spring.internal.config.properties;

import static dev.ballast.resilience.spring.internal.config.properties.Written.variables;
import static dev.ballast.resilience.spring.internal.findings.diagnosis.Diagnosed.application;
import static dev.ballast.resilience.spring.internal.findings.diagnosis.Diagnosed.findings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.env.SystemEnvironmentPropertySourceEnvironmentPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class PropertyKeyCheckTest {

    private final ApplicationContextRunner shop = application(ReviewsClient.class, Payments.class, Dotted.class);

    @Test
    void keysInAnySpellingApplyAndAreNotReported() {
        shop.withPropertyValues(
                        "resilience.dependencies[com.acme.Client].retry.max-attempts=6", "resilience.enabled=true")
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(variables(
                                "RESILIENCE_DEPENDENCIES_REVIEWSCLIENT_RETRY_MAXATTEMPTS=2",
                                "RESILIENCE_DEPENDENCIES_PAYMENTAPI_METHODS_CHARGE_RETRY_MAXATTEMPTS=4",
                                "RESILIENCE_FINDINGS_SILENCED_0_=overrun",
                                // Of a feature that is off without a web stack.
                                "RESILIENCE_DEGRADATION_HEADER=true",
                                "RESILIENCE_IDEMPOTENCY_STORE=memory",
                                "RESILIENCE4J_RETRY_INSTANCES_A_MAXATTEMPTS=9")))
                .run(context -> {
                    Engine engine = context.getBean(Engine.class);

                    assertThat(Stream.of("reviewsClient", "payment-api", "com.acme.Client")
                                    .map(name -> engine.pipelines(name)
                                            .get(0)
                                            .settings()
                                            .get(RetryPolicy.MAX_ATTEMPTS)))
                            .containsExactly(2, 4, 6);
                    assertThat(engine.findings().all()).isEmpty();
                });
    }

    @Test
    void anUnknownKeyIsReportedWithTheNearestOneAndWithoutItsValue() {
        Map<String, String> meant = Map.of(
                "resilience.defaults.retry.max-atempts",
                "resilience.defaults.retry.max-attempts",
                "resilience.default.breaker.open-for",
                "resilience.defaults.breaker.open-for",
                "resilience.retry.base-delay",
                "resilience.defaults.retry.base-delay",
                "resilience.dependencies.payment-api.circuit-breaker.window",
                "resilience.dependencies.payment-api.breaker.window",
                "resilience.dependencies.reviewClient.bulkhead.max-wait",
                "resilience.dependencies.reviewsClient.bulkhead.max-wait",
                "resilience.dependencies.payment-api.methods.chrage.hedge.after",
                "resilience.dependencies.payment-api.methods.charge.hedge.after",
                "resilience.slo.availabilty",
                "resilience.slo.availability",
                "resilience.isolation.max.threads",
                "resilience.isolation.max-threads",
                "resilience.enable",
                "resilience.enabled");

        List<Finding> found = findings(shop.withPropertyValues(
                meant.keySet().stream().map(key -> key + "=77s").toArray(String[]::new)));

        assertThat(found).extracting(Finding::place).containsExactlyInAnyOrderElementsOf(meant.keySet());
        assertThat(found).allSatisfy(finding -> {
            assertThat(finding.code()).isEqualTo("unknown-property");
            assertThat(finding.fix()).contains(meant.get(finding.place()) + "?");
            assertThat(finding.toString()).doesNotContain("77s");
        });
    }

    @Test
    void aPropertyIsKnownByTheNameThatBootBindsItTo() {
        ApplicationContextRunner odd = shop.withUserConfiguration(OddNames.class);

        assertThat(findings(odd.withPropertyValues(
                        "resilience.odd.default=2s",
                        "resilience.odd.snake-case=x",
                        "resilience.odd.pools[0].size=1",
                        "resilience.made.default=2s",
                        "resilience.odd.limit=2s")))
                .extracting(Finding::place)
                .containsExactly("resilience.odd.limit");
        odd.withPropertyValues("resilience.odd.default=2000")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("It has no unit"));
    }

    @Test
    void aKeyThatOnlyResemblesAListOrMapIsReported() {
        assertThat(findings(shop.withPropertyValues(
                        "resilience.criticality.infrastructure.gateway=0.99",
                        "resilience.criticality.infrastructures.cdn=0.99",
                        "resilience.deadline.default[0]=2s")))
                .extracting(Finding::place)
                .containsExactlyInAnyOrder("resilience.criticality.infrastructures.cdn", "resilience.deadline.default");
    }

    @Test
    void variablesMayCarryTheApplicationsPrefix() {
        SpringApplication prefixed = new SpringApplication();
        prefixed.setEnvironmentPrefix("shop");

        shop.withInitializer(context -> {
                    context.getEnvironment()
                            .getPropertySources()
                            .replace(
                                    "systemEnvironment",
                                    new SystemEnvironmentPropertySource(
                                            "systemEnvironment",
                                            Map.of(
                                                    "RESILIENCE_DEFAULTS_RETRY_MAXATTEMPTS", "9",
                                                    "SHOP_RESILIENCE_DEFAULTS_RETRY_MAXATTEMPTS", "2",
                                                    "SHOP_RESILIENCE_ISOLATION_MAXTHREADS", "8",
                                                    "SHOP_RESILIENCE_ISOLATON_MAXTHREADS", "8")));
                    new SystemEnvironmentPropertySourceEnvironmentPostProcessor()
                            .postProcessEnvironment(context.getEnvironment(), prefixed);
                })
                .run(context -> {
                    Engine engine = context.getBean(Engine.class);
                    assertThat(engine.pipelines("payment-api").get(0).settings().get(RetryPolicy.MAX_ATTEMPTS))
                            .isEqualTo(2);
                    assertThat(engine.findings().all())
                            .extracting(Finding::place)
                            .containsExactly("RESILIENCE_ISOLATON_MAXTHREADS");
                });
    }

    @Test
    void aHeadingWithNothingUnderItIsReportedOnlyIfItIsMisspelt() {
        assertThat(findings(shop.withPropertyValues(
                        "resilience.defaults=",
                        "resilience.slo=",
                        "resilience.dependencies.payment-api.retry=",
                        "resilience.defaults.retry.statusses=")))
                .extracting(Finding::place)
                .containsExactly("resilience.defaults.retry.statusses");
    }

    @Test
    void whereCallsCreateDependenciesOnlyASlipOfAKnownNameIsReported() {
        assertThat(findings(shop.withBean(AnyName.class)
                        .withPropertyValues(
                                "resilience.dependencies.paymnet-api.retry.max-attempts=2",
                                "resilience.dependencies.reviewClient.retry.max-attempts=2",
                                "resilience.dependencies.payment-api2.retry.max-attempts=2",
                                "resilience.dependencies[maps.example].retry.max-attempts=2")))
                .extracting(Finding::place)
                .containsExactlyInAnyOrder(
                        "resilience.dependencies.paymnet-api.retry.max-attempts",
                        "resilience.dependencies.reviewClient.retry.max-attempts");
    }

    @Test
    void everyInvalidValueIsReportedAtOnce() {
        shop.withUserConfiguration(Feature.class)
                .withPropertyValues(
                        "resilience.defaults.retry.base-delay=500",
                        "resilience.dependencies.unused.breaker.failure-rate=50",
                        "resilience.feature.pause=5000")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("resilience.defaults.retry.base-delay = \"500\"")
                        .hasStackTraceContaining("resilience.dependencies.unused.breaker.failure-rate")
                        .hasStackTraceContaining("resilience.feature.pause = \"5000\""));
    }

    @Test
    void namesThatPropertiesCannotTellApartStopTheStart() {
        application(Payments.class, PaymentApi.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("\"payment-api\"")
                        .hasStackTraceContaining("\"paymentApi\""));
    }

    @Retryable
    @TimeLimit(attempt = "1s")
    static class ReviewsClient {
        public void read() {}
    }

    @Retryable
    @TimeLimit(attempt = "1s")
    @Dependency("payment-api")
    static class Payments {
        public void charge() {}
    }

    @Retryable
    @TimeLimit(attempt = "1s")
    @Dependency("com.acme.Client")
    static class Dotted {
        public void read() {}
    }

    @EnableConfigurationProperties(Odd.class)
    static class OddNames {
        @Bean
        @ConfigurationProperties("resilience.made")
        Members made() {
            return new Members();
        }
    }

    @ConfigurationProperties("resilience.odd")
    static class Odd extends Members {}

    /** No field has the name of its property. */
    static class Members {
        private Duration limit;
        private String text;
        private final List<Pool> all = new ArrayList<>();

        public void setDefault(Duration value) {
            limit = value;
        }

        public void setSnake_case(String value) {
            text = value;
        }

        public List<Pool> getPools() {
            return all;
        }
    }

    record Pool(int size) {}

    @EnableConfigurationProperties(BoundByBoot.class)
    static class Feature {}

    @ConfigurationProperties("resilience.feature")
    record BoundByBoot(Duration pause) {}

    @Retryable
    static class PaymentApi {
        public void refund() {}
    }
}
