package dev.ballast.resilience.spring.internal.server.inbound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.TimeLimit;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;

/** A handler returns another service's response with all its headers, in a service that lists no reasons itself. */
@Tag("slow")
class PassedOnReasonsTest {

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void theReasonsAreNotDisclosed(WebApplicationType stack) {
        try (RunningServer server = new RunningServer(stack, Relay.class)) {
            assertThat(RunningServer.header(server.get("/inner"), "X-Degraded")).isEqualTo("reviews");

            HttpResponse<String> response = server.get("/relay?port=" + server.port("server"));

            assertThat(response.body()).isEqualTo("reduced");
            assertThat(response.headers().map()).doesNotContainKey("X-Degraded");
            assertThat(RunningServer.header(response, "Cache-Control")).isEqualTo("no-store");
        }
    }

    @RestController
    static class Relay {

        @GetMapping("/inner")
        public ResponseEntity<String> inner() {
            return ResponseEntity.ok().header("X-Degraded", "reviews").body("reduced");
        }

        @GetMapping("/relay")
        @Dependency("catalog")
        @TimeLimit(attempt = "20s")
        public CompletableFuture<ResponseEntity<String>> relay(@RequestParam("port") int port) {
            return WebClient.create()
                    .get()
                    .uri("http://127.0.0.1:" + port + "/shop/inner")
                    .retrieve()
                    .toEntity(String.class)
                    .toFuture();
        }
    }
}
