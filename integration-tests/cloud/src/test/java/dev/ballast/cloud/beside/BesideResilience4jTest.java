package dev.ballast.cloud.beside;

import static dev.ballast.cloud.Upstream.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.cloud.Browser;
import dev.ballast.cloud.FallbackPages;
import dev.ballast.resilience.cloud.BallastCircuitBreakerFactory;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.timelimiter.TimeLimiterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.circuitbreaker.resilience4j.ReactiveResilience4JCircuitBreakerFactory;
import org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JConfigurationProperties;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** A gateway that has both starters, as in the middle of a move. */
class BesideResilience4jTest {

    private static final String ROUTE = "--spring.cloud.gateway.server.webflux.routes[0].";

    @Test
    void ballastsFactoriesAreUsedAndAFindingSaysSo() {
        try (ConfigurableApplicationContext gateway = start(Gateway.class)) {
            assertThat(gateway.getBean(CircuitBreakerFactory.class)).isInstanceOf(BallastCircuitBreakerFactory.class);
            assertThat(browserOf(gateway).get("/both/1").headers().allValues("X-Degraded"))
                    .containsExactly("both");
            assertThat(browserOf(gateway).<List<String>>actuator("resilience", "$.findings[*].code"))
                    .contains("second-breaker-library");
        }
    }

    @Test
    void aFactoryOfResilience4jThatTheApplicationDeclaresServesItsRoutes() {
        try (ConfigurableApplicationContext gateway = start(Gateway.class, OwnFactory.class)) {
            assertThat(browserOf(gateway).get("/both/1").body()).isEqualTo("Try again later");
            assertThat(gateway.getBean(CircuitBreakerRegistry.class).find("both"))
                    .isPresent();
            assertThat(browserOf(gateway).activeDegradations()).isEmpty();
        }
    }

    private static ConfigurableApplicationContext start(Class<?>... sources) {
        SERVER.script("both", breaksOff());
        return new SpringApplication(sources)
                .run(
                        "--server.port=0",
                        ROUTE + "id=both",
                        ROUTE + "uri=" + SERVER.url(),
                        ROUTE + "predicates[0]=Path=/both/**",
                        ROUTE + "filters[0].name=CircuitBreaker",
                        ROUTE + "filters[0].args.fallbackUri=forward:/fallback/ok");
    }

    private static Browser browserOf(ApplicationContext gateway) {
        return new Browser(gateway.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    @EnableAutoConfiguration
    @Import(FallbackPages.class)
    static class Gateway {}

    static class OwnFactory {
        @Bean
        ReactiveResilience4JCircuitBreakerFactory own(CircuitBreakerRegistry breakers, TimeLimiterRegistry limits) {
            return new ReactiveResilience4JCircuitBreakerFactory(
                    breakers, limits, null, new Resilience4JConfigurationProperties());
        }
    }
}
