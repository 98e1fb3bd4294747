package dev.ballast.cloud.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.cloud.FallbackPages;
import dev.ballast.cloud.GatewayBehaviour;
import dev.ballast.cloud.Routes;
import dev.ballast.cloud.Upstream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cloud.gateway.server.mvc.filter.BeforeFilterFunctions;
import org.springframework.cloud.gateway.server.mvc.filter.CircuitBreakerFilterFunctions;
import org.springframework.cloud.gateway.server.mvc.handler.GatewayRouterFunctions;
import org.springframework.cloud.gateway.server.mvc.handler.HandlerFunctions;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerResponse;

/** It has policies for all outgoing requests too, which must not apply inside a route's breaker. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = "resilience.client.policies=retry, breaker")
class MvcGatewayTest extends GatewayBehaviour {

    @DynamicPropertySource
    static void routes(DynamicPropertyRegistry properties) {
        declare(new Routes(properties, "webmvc", "id"));
    }

    @Test
    void theHostOfARouteIsNoDependency() {
        assertThat(browser.<Map<String, Object>>actuator("resilience", "$.dependencies"))
                .containsKey("upload")
                .doesNotContainKey("127.0.0.1");
    }

    @Configuration
    @EnableAutoConfiguration
    @Import(FallbackPages.class)
    static class Gateway {
        @Bean
        RouterFunction<ServerResponse> routeInCode() {
            return GatewayRouterFunctions.route("unconfigured")
                    .GET("/unconfigured/**", HandlerFunctions.http())
                    .before(BeforeFilterFunctions.uri(Upstream.SERVER.url()))
                    .filter(CircuitBreakerFilterFunctions.circuitBreaker("unconfigured", "/fallback/ok"))
                    .build();
        }
    }
}
