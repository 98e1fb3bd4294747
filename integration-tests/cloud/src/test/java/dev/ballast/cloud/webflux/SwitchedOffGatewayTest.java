package dev.ballast.cloud.webflux;

import static dev.ballast.cloud.Upstream.SERVER;
import static dev.ballast.cloud.Upstream.neverEnds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.cloud.Browser;
import dev.ballast.cloud.FallbackPages;
import dev.ballast.cloud.Routes;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "resilience.enabled=false")
class SwitchedOffGatewayTest {

    @DynamicPropertySource
    static void routes(DynamicPropertyRegistry properties) {
        new Routes(properties, "webflux", "name")
                .route("off", "fallbackUri", "forward:/fallback/ok", "statusCodes", "500");
    }

    @Test
    void aRouteKeepsItsFallback(@LocalServerPort int port) {
        SERVER.script("off", neverEnds(500));

        HttpResponse<String> response = new Browser(port).get("/off/1");

        assertThat(response.body()).isEqualTo("Try again later");
        assertThat(response.headers().map()).doesNotContainKey("X-Degraded");
    }

    @Configuration
    @EnableAutoConfiguration
    @Import(FallbackPages.class)
    static class Gateway {}
}
