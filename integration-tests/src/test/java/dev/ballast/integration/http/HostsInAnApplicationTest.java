package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.hangUp;
import static dev.ballast.integration.http.Partner.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.integration.app.Scenario;
import dev.ballast.integration.http.Partner.Route;
import dev.ballast.resilience.internal.engine.Engine;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpMethod;
import org.springframework.test.context.TestPropertySource;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A listed host in a whole application: what its callers are answered, and what its operators see. */
@Scenario
@Tag("once")
@TestPropertySource(
        properties = {
            "resilience.dependencies.http-partner.hosts=127.0.0.1",
            "resilience.dependencies.http-partner.policies=time-limit,retry,breaker",
            "resilience.dependencies.http-partner.time-limit.attempt=1s",
            "resilience.dependencies.http-partner.retry.max-attempts=2",
            "resilience.dependencies.http-partner.breaker.minimum-calls=6",
            "management.endpoint.drills.access=unrestricted"
        })
@Import(HostsInAnApplicationTest.Relay.class)
class HostsInAnApplicationTest {

    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    @AutoClose
    private static final Partner PARTNER = new Partner();

    @LocalServerPort
    int port;

    @Autowired
    Engine engine;

    @AfterEach
    void reset() {
        engine.reset();
    }

    @Test
    void itShowsInTheEndpointsAndMeters() throws Exception {
        for (String path :
                List.of("resilience", "resilience/http-partner", "criticality", "metrics/resilience.calls")) {
            assertThat(send("GET", "/actuator/" + path, "").body()).as(path).contains("http-partner");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"REST_JDK", "WEB_REACTOR", "FEIGN_APACHE"})
    void aRejectionIs503AnUnknownOutcome502AndATimeout504(String client) throws Exception {
        String relay = "/http-relay?client=" + client + "&target=";
        Route healthy = PARTNER.route(status(200));

        assertThat(send("GET", relay + healthy.uri(), "").body()).isEqualTo("200");
        assertThat(send("POST", relay + PARTNER.route(hangUp()).uri(), "").statusCode())
                .isEqualTo(502);
        URI silent = PARTNER.route((request, response) -> Mono.never()).uri();
        assertThat(send("GET", relay + silent, "", "X-Deadline-Ms", "300").statusCode())
                .isEqualTo(504);

        assertThat(send("POST", "/actuator/drills/http-partner", "{\"fault\": \"error\"}")
                        .statusCode())
                .isEqualTo(200);
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> send("GET", relay + healthy.uri(), "").statusCode() == 503);
        send("DELETE", "/actuator/drills/http-partner", "");
        assertThat(healthy.requests()).hasSize(1);
    }

    private HttpResponse<String> send(String method, String path, String body, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        return CLIENT.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @RestController
    static class Relay {
        private final ApplicationContext context;

        Relay(ApplicationContext context) {
            this.context = context;
        }

        @RequestMapping("/http-relay")
        String relay(HttpMethod method, @RequestParam("client") ClientKind client, @RequestParam("target") URI target) {
            return client.create(context).send(method, target, null);
        }
    }
}
