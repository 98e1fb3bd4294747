package dev.ballast.integration.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.observation.Finding;
import dev.ballast.resilience.spring.internal.advice.AdviceAutoConfiguration;
import dev.ballast.resilience.spring.internal.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.inbound.InboundAutoConfiguration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Ballast learns the names of its properties from Boot's binder, so this runs on each version of Boot. */
class KnownPropertiesTest {
    @Test
    void onlyTheMisspeltKeyIsReported() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        EngineAutoConfiguration.class, AdviceAutoConfiguration.class, InboundAutoConfiguration.class))
                .withPropertyValues(
                        "resilience.deadline.default=2s",
                        "resilience.deadline.defualt=2s",
                        "resilience.criticality.infrastructure.gateway=99.99%",
                        "resilience.idempotency.memory.maxSize=1MB")
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource(
                                "test-systemEnvironment",
                                Map.of(
                                        "RESILIENCE_SERVER_EXCLUDEPATHS_0",
                                        "/ping",
                                        "RESILIENCE_SHEDDING_MAX_QUEUE_AGE",
                                        "1s"))))
                .run(context -> assertThat(
                                context.getBean(Engine.class).findings().all())
                        .extracting(Finding::place, Finding::fix)
                        .containsExactly(
                                tuple("resilience.deadline.defualt", "Did you mean resilience.deadline.default?")));
    }
}
