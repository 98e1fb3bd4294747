package dev.ballast.integration.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.integration.app.Scenario;
import dev.ballast.resilience.internal.engine.Engine;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.web.server.LocalServerPort;

/** Each container forwards and shows its error page in its own way. */
@Scenario
class RoutesTest {

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @LocalServerPort
    int port;

    @Autowired
    Engine engine;

    @ParameterizedTest
    @CsvSource({"old,200,{}", "later,200,{}", "broken,500,{routes-prices=1}", "excused,503,{routes-prices=1}"})
    void aResponseCountsOnWhatWasAskedFor(String page, int status, String failedBy) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/routes/" + page + "/7"))
                .build();

        assertThat(client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
                .isEqualTo(status);

        await().pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(engine.ledger().routes())
                        .map(route ->
                                route.route().name() + " " + route.totals().total() + " " + route.failedBy())
                        .contains("GET /routes/" + page + "/{sku} 1 " + failedBy)
                        .noneMatch(route -> route.startsWith("GET /routes/new")));
    }
}
