package dev.ballast.cloud.webflux;

import static dev.ballast.cloud.Upstream.*;
import static dev.ballast.cloud.Upstream.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ballast.cloud.FallbackPages;
import dev.ballast.cloud.GatewayBehaviour;
import dev.ballast.cloud.Routes;
import dev.ballast.cloud.Upstream.Service;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.Order;
import org.springframework.http.ResponseCookie;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class WebFluxGatewayTest extends GatewayBehaviour {

    private static final DisposableServer ECHO = HttpServer.create()
            .host("127.0.0.1")
            .route(routes -> routes.ws(
                    "/socket", (in, out) -> out.sendString(in.receive().asString())))
            .bindNow();

    @AfterAll
    static void stopEcho() {
        ECHO.disposeNow();
    }

    @DynamicPropertySource
    static void routes(DynamicPropertyRegistry properties) {
        declare(new Routes(properties, "webflux", "name"))
                .route("throwing", "fallbackUri", "forward:/fallback/throws")
                .route("resumed", "resumeWithoutError", "true")
                .route("chained", "fallbackUri", "forward:/spare/1", "statusCodes", "503")
                .route("own")
                .setting("time-limit.attempt", "50ms")
                .setting("breaker.window-calls", "1");
    }

    @Test
    void aForwardThatOnlyThrowsIsNoDegradation() {
        SERVER.script("throwing", breaksOff());

        HttpResponse<String> response = browser.get("/throwing/1");

        assertThat(response.statusCode()).isEqualTo(410);
        assertThat(response.headers().map()).doesNotContainKey("X-Degraded");
        assertThat(ballast).isNotDegraded();
    }

    @Test
    void theKitChecksARouteThroughWebTestClient(@Autowired ApplicationContext context) {
        WebTestClient client = WebTestClient.bindToApplicationContext(context).build();
        SERVER.script("covered", ok("Boats"));
        SERVER.script("plain", ok("Boats"));
        Function<String, List<String>> check = route -> ballast.verifyRouteNeedsOnly(
                "GET /" + route + "/**",
                List.of(),
                () -> client.get()
                        .uri("http://127.0.0.1/" + route + "/1")
                        .exchange()
                        .expectBody()
                        .returnResult());

        assertThat(check.apply("covered")).containsExactly("covered");
        assertThatThrownBy(() -> check.apply("plain")).hasMessageContaining("plain: the response failed");
    }

    @Test
    void resumingWithoutAnErrorIsADegradation() {
        SERVER.script("resumed", breaksOff());

        assertThat(browser.get("/resumed/1").statusCode()).isEqualTo(200);
        assertThat(ballast).isDegradedFor("resumed");
    }

    @Test
    void aClientThatLeavesEndsTheUpstreamsRequestAndGetsNoFallback() throws IOException {
        Service upstream = SERVER.script("closed", hangs());

        try (Socket client = browser.begin("GET /closed/1 HTTP/1.1\r\nHost: localhost\r\n\r\n")) {
            await().until(() -> upstream.requests.size() == 1);
        }

        await().untilAsserted(() -> assertThat(upstream.closedByClient).hasValue(1));
        await().untilAsserted(() -> assertThat(browser.calls("closed")).containsEntry("abandoned", 1));
        assertThat(ballast).isNotDegraded();
    }

    @Test
    void aRouteInCodeForwardsToAnotherRouteWithTheFailureInHeaders() {
        SERVER.script("coded", breaksOff());
        SERVER.script("spare", ok("From the spare"));

        HttpResponse<String> response = browser.get("/coded/1");

        assertThat(response.body()).isEqualTo("From the spare");
        assertThat(response.headers().allValues("X-Degraded")).containsExactly("coded");
        assertThat(response.headers().firstValue("X-Failure")).isPresent();
    }

    @Test
    void aFallbackKeepsWhatOuterFiltersHaveSetAndNothingOfInnerOnes() {
        SERVER.script("unconfigured", status(503, "Busy", "X-Edge: upstream"));

        HttpResponse<String> response = browser.get("/unconfigured/1");

        assertThat(response.body()).isEqualTo("Try again later");
        assertThat(response.headers().allValues("X-Edge")).containsExactly("outer");
        assertThat(response.headers().allValues("Set-Cookie")).containsExactly("outer=1");
    }

    @Test
    void aFallbackThatIsAnotherRouteGetsAWriteAgain() {
        Service first = SERVER.script("chained", status(503, "Busy"));
        Service second = SERVER.script("spare", ok("From the spare"));

        browser.send("POST", "/chained/1", "order");

        assertThat(first.requests).containsExactly("POST /chained/1 order");
        assertThat(second.requests).containsExactly("POST /spare/1 order");
    }

    @Test
    void anErrorHandlerOfTheApplicationsSeesTheStatusOfATimeoutAndOfARejection() {
        SERVER.script("own", hangs());

        assertThat(browser.get("/own/1").headers().firstValue("X-Handled")).contains("504");
        assertThat(browser.get("/own/1").headers().firstValue("X-Handled")).contains("503");
    }

    @Test
    void aWebSocketOutlivesTheTimeLimit() {
        List<String> echoes = new CopyOnWriteArrayList<>();
        WebSocket socket = HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .buildAsync(URI.create("ws://127.0.0.1:" + browser.port() + "/socket"), new WebSocket.Listener() {
                    @Override
                    public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
                        echoes.add(text.toString());
                        return null;
                    }
                })
                .join();
        SERVER.script("limited", hangs());
        assertThat(browser.get("/limited/1").statusCode()).isEqualTo(504);

        socket.sendText("Still there", true);

        await().untilAsserted(() -> assertThat(echoes).containsExactly("Still there"));
        socket.abort();
    }

    @Configuration
    @EnableAutoConfiguration
    @Import(FallbackPages.class)
    static class Gateway {
        @Bean
        @Order(-2)
        WebExceptionHandler ownErrors() {
            return (exchange, failure) -> {
                if (!exchange.getRequest().getPath().value().startsWith("/own/")) {
                    return Mono.error(failure);
                }
                int status = failure instanceof ResponseStatusException named
                        ? named.getStatusCode().value()
                        : 500;
                exchange.getResponse().getHeaders().set("X-Handled", String.valueOf(status));
                return exchange.getResponse().setComplete();
            };
        }

        private static GatewayFilter marks(String name) {
            return (exchange, chain) -> {
                exchange.getResponse().getHeaders().add("X-Edge", name);
                exchange.getResponse().addCookie(ResponseCookie.from(name, "1").build());
                return chain.filter(exchange);
            };
        }

        @Bean
        RouteLocator routesInCode(RouteLocatorBuilder routes) {
            GatewayFilter echo = (exchange, chain) -> {
                String failure = exchange.getRequest().getHeaders().getFirst("Execution-Exception-Type");
                exchange.getResponse().getHeaders().set("X-Failure", Objects.requireNonNull(failure));
                return chain.filter(exchange);
            };
            return routes.routes()
                    .route(
                            "socket",
                            route -> route.path("/socket")
                                    .filters(filters -> filters.circuitBreaker(breaker -> breaker.setName("limited")))
                                    .uri("ws://127.0.0.1:" + ECHO.port()))
                    .route(
                            "coded",
                            route -> route.path("/coded/**")
                                    .filters(filters -> filters.circuitBreaker(
                                            breaker -> breaker.setFallbackUri("forward:/spare/1")))
                                    .uri(SERVER.url()))
                    .route(
                            "unconfigured",
                            route -> route.path("/unconfigured/**")
                                    .filters(filters -> filters.filter(marks("outer"))
                                            .circuitBreaker(breaker -> breaker.setFallbackUri("forward:/fallback/ok")
                                                    .addStatusCode("503"))
                                            .filter(marks("inner")))
                                    .uri(SERVER.url()))
                    .route(
                            "spare",
                            route -> route.path("/spare/**")
                                    .filters(filters -> filters.fallbackHeaders(headers -> {})
                                            .filter(echo))
                                    .uri(SERVER.url()))
                    .build();
        }
    }
}
