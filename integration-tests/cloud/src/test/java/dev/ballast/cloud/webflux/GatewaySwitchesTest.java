package dev.ballast.cloud.webflux;

import static dev.ballast.cloud.Upstream.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.cloud.Browser;
import dev.ballast.cloud.FallbackPages;
import java.net.http.HttpResponse;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.Order;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.WebExceptionHandler;

/** A gateway with its own error handler, and one with Ballast switched off. */
class GatewaySwitchesTest {

    private static final String ROUTE = "spring.cloud.gateway.server.webflux.routes[0].";
    private static final String FILTER = ROUTE + "filters[0].args.";

    @Test
    void switchedOffARouteKeepsItsFallback() {
        SERVER.script("off", neverEnds(500));
        try (ConfigurableApplicationContext gateway =
                start("off", "--resilience.enabled=false", "--" + FILTER + "fallbackUri=forward:/fallback/ok")) {
            HttpResponse<String> response = browserOf(gateway).get("/off/1");

            assertThat(response.body()).isEqualTo("Try again later");
            assertThat(response.headers().map()).doesNotContainKey("X-Degraded");
        }
    }

    @Test
    void anErrorHandlerOfTheApplicationsSeesTheStatusOfATimeoutAndOfARejection() {
        SERVER.script("own", hangs());
        try (ConfigurableApplicationContext gateway = start(
                "own", "--resilience.defaults.time-limit.attempt=1s", "--resilience.defaults.breaker.window-calls=1")) {
            assertThat(browserOf(gateway).get("/own/1").headers().firstValue("X-Handled"))
                    .contains("504");
            assertThat(browserOf(gateway).get("/own/1").headers().firstValue("X-Handled"))
                    .contains("503");
        }
    }

    private static ConfigurableApplicationContext start(String name, String... more) {
        Stream<String> route = Stream.of(
                "--server.port=0",
                "--" + ROUTE + "id=" + name,
                "--" + ROUTE + "uri=" + SERVER.url(),
                "--" + ROUTE + "predicates[0]=Path=/" + name + "/**",
                "--" + ROUTE + "filters[0].name=CircuitBreaker",
                "--" + FILTER + "statusCodes=500");
        return SpringApplication.run(
                Gateway.class, Stream.concat(route, Stream.of(more)).toArray(String[]::new));
    }

    private static Browser browserOf(ApplicationContext gateway) {
        return new Browser(gateway.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    @EnableAutoConfiguration
    @Import(FallbackPages.class)
    static class Gateway {
        @Bean
        @Order(-2)
        WebExceptionHandler ownErrors() {
            return (exchange, failure) -> {
                int status = failure instanceof ResponseStatusException named
                        ? named.getStatusCode().value()
                        : 500;
                exchange.getResponse().getHeaders().set("X-Handled", String.valueOf(status));
                return exchange.getResponse().setComplete();
            };
        }
    }
}
