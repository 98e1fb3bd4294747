package dev.ballast.cloud.servlet;

import static dev.ballast.cloud.Upstream.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.cloud.Upstream.Service;
import dev.ballast.cloud.servlet.FeignClientsTest.Prices;
import dev.ballast.cloud.servlet.FeignClientsTest.Stock;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import feign.FeignException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.openfeign.CircuitBreakerNameResolver;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Feign clients whose breakers the application names itself, or has not switched on. */
class FeignSwitchesTest {

    @Test
    void theIdsOfTheApplicationsResolverAreDependenciesAndAnAnnotatedClientIsStillProtectedOnce() {
        Service prices = SERVER.script("prices", status(503, "Busy"), ok("9"));
        Service stock = SERVER.script("stock", status(503, "Busy"));
        try (ConfigurableApplicationContext shop = start(
                "spring.cloud.openfeign.circuitbreaker.enabled=true",
                "resilience.defaults.policies=retry",
                "resilience.defaults.retry.base-delay=0ms")) {
            assertThat(shop.getBean(Prices.class).now()).isEqualTo("9");
            assertThatThrownBy(shop.getBean(Stock.class)::count).isInstanceOf(FeignException.class);

            assertThat(prices.requests).hasSize(2);
            assertThat(stock.requests).hasSize(3);
            assertThat(shop.getBean(Engine.class).pipelines("prices-now")).hasSize(1);
        }
    }

    @Test
    void policiesForAClientWithoutBreakersAreReported() {
        try (ConfigurableApplicationContext shop = start("resilience.dependencies.prices.policies=retry")) {
            assertThat(shop.getBean(Engine.class).findings().all())
                    .extracting(Finding::code)
                    .contains("client-without-breakers");
        }
    }

    private static ConfigurableApplicationContext start(String... properties) {
        return new SpringApplicationBuilder(Shop.class)
                .web(WebApplicationType.NONE)
                .properties(properties)
                .properties("upstream=" + SERVER.url())
                .run();
    }

    @EnableAutoConfiguration
    @EnableFeignClients(clients = {Prices.class, Stock.class})
    static class Shop {
        @Bean
        CircuitBreakerNameResolver names() {
            return (client, target, method) -> client + "-" + method.getName();
        }

        @Bean
        List<Object> clientsInUse(Prices prices, Stock stock) {
            return List.of(prices, stock);
        }
    }
}
