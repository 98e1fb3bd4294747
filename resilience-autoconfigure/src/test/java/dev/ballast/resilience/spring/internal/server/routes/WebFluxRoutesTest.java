package dev.ballast.resilience.spring.internal.server.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.spring.internal.findings.route.RouteFindingsConfiguration;
import dev.ballast.resilience.spring.internal.server.inbound.RunningServer;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.firewall.ServerWebExchangeFirewall;
import org.springframework.security.web.server.util.matcher.ServerWebExchangeMatchers;
import org.springframework.web.reactive.DispatcherHandler;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

@Tag("slow")
class WebFluxRoutesTest extends RoutesSuite {

    @Override
    RunningServer startWith(String... properties) {
        return new RunningServer(WebApplicationType.REACTIVE, Application.class, properties);
    }

    @Test
    void aCallerThatLeavesAfterTheServersDeadlineFailsItsRoute() throws Exception {
        Storefront shop = server.bean(Storefront.class);
        shop.gate = new CompletableFuture<>();
        try (Socket caller = server.open("/held/1")) {
            assertThat(shop.waiting.tryAcquire(20, TimeUnit.SECONDS)).isTrue();
            assertThat(caller.getInputStream().available()).isZero();
            server.bean(SkippingClock.class).skipPastTheDeadline();
        }

        server.assertCounted(0, 0, 1, 0);
        assertRoutes(Map.of("GET /held/{id}", 1L));
    }

    @Import(Storefront.class)
    @EnableWebFluxSecurity
    @ImportAutoConfiguration(RouteFindingsConfiguration.class)
    static class Application {

        @Bean
        SecurityWebFilterChain security(ServerHttpSecurity http) {
            return http.securityMatcher(ServerWebExchangeMatchers.pathMatchers("/admin/**"))
                    .authorizeExchange(requests -> requests.anyExchange().authenticated())
                    .build();
        }

        @Bean
        ServerWebExchangeFirewall lettingEveryMethodThrough() {
            return ServerWebExchangeFirewall.INSECURE_NOOP;
        }

        @Bean
        RouterFunction<ServerResponse> functions(Storefront shop, ObjectProvider<DispatcherHandler> dispatcher) {
            return RouterFunctions.route()
                    .GET("/function/{id}", request -> ServerResponse.ok().build())
                    .GET(
                            "/function-down",
                            request -> Mono.fromFuture(shop.parallel(true)).then(Mono.empty()))
                    .GET(
                            "/old/{id}",
                            request -> ServerResponse.ok()
                                    .build((exchange, context) -> dispatcher
                                            .getObject()
                                            .handle(exchange.mutate()
                                                    .request(old -> old.path("/shop/products/1"))
                                                    .build())))
                    .route(
                            request -> request.headers().firstHeader("X-Pathless") != null,
                            request -> ServerResponse.ok().build())
                    .build();
        }
    }
}
