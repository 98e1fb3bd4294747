package dev.ballast.integration.handlers;

import static dev.ballast.integration.handlers.Client.header;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ballast.integration.app.Scenario;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Idempotent;
import dev.ballast.resilience.annotation.RateLimit;
import dev.ballast.resilience.annotation.Retryable;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** An idempotent handler's response invites a retry only if the retry can get another answer. */
@Scenario
class InvitedRetriesTest {

    private final Job job = new Job();
    private Client client;

    @Autowired
    LimitedOrders.KeyedClient keyed;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        client = new Client(port);
        keyed.statuses().clear();
    }

    @AfterEach
    void close() {
        job.close();
    }

    @ParameterizedTest
    @CsvSource({"inside,503", "entity/429,429", "entity/503,503", "send-error,503", "throws,500"})
    void aStoredFailureInvitesNoRetry(String path, int status) {
        HttpResponse<String> first = client.post("limited/" + path, job, "");
        HttpResponse<String> repeat = client.post("limited/" + path, job, "");

        assertThat(List.of(first, repeat)).allSatisfy(response -> {
            assertThat(response.statusCode()).isEqualTo(status);
            assertThat(header(response, "Retry-After")).isNull();
            assertThat(response.headers().allValues("X-No-Retry")).hasSize(1);
        });
        assertThat(job.runs).hasValue(1);
    }

    @Test
    void anAcceptedRequestMayStillSayWhenToPoll() {
        HttpResponse<String> accepted = client.post("limited/entity/202", job, "");

        assertThat(header(accepted, "Retry-After")).isEqualTo("7");
        assertThat(header(accepted, "X-No-Retry")).isNull();
    }

    @Test
    void aKeyedClientDoesNotRetryARejectionInsideTheHandler() {
        assertThatThrownBy(() -> keyed.post(client.uri("limited/inside", job)))
                .isInstanceOf(UnknownOutcomeException.class);

        assertThat(keyed.statuses()).containsExactly(503);
    }

    @Test
    void aKeyedClientThatIsRejectedBeforeTheHandlerWaitsAndHasItRun() {
        HttpResponse<String> rejected = await().pollInterval(Duration.ofMillis(1))
                .until(this::postUnderANewKey, response -> response.statusCode() == 503);
        assertThat(header(rejected, "Retry-After")).isEqualTo("1");
        assertThat(header(rejected, "X-No-Retry")).isNull();

        assertThat(keyed.post(client.uri("limited/before", job))).isEqualTo("ran");

        assertThat(keyed.statuses()).endsWith(200);
        assertThat(job.runs).hasValue(1);
    }

    private HttpResponse<String> postUnderANewKey() {
        try (Job other = new Job()) {
            return client.post("limited/before", other, "");
        }
    }

    @Test
    void aKeyedClientThatMeetsTheServersTimeoutGetsTheLateResult() {
        job.requestEnded.thenRun(() -> job.work.complete("paid"));

        assertThat(keyed.post(client.uri("soon/future", job))).isEqualTo("{\"state\":\"paid\"}");

        assertThat(keyed.statuses()).startsWith(503).endsWith(201);
        assertThat(job.runs).hasValue(1);
    }
}

@RestController
@RequestMapping("/handlers/limited")
class LimitedOrders {

    private final Provider provider;

    LimitedOrders(Provider provider) {
        this.provider = provider;
    }

    @Idempotent
    @PostMapping("/inside")
    void inside(@RequestParam("job") String id) {
        Job.run(id);
        provider.call();
        provider.call();
    }

    @Idempotent
    @Dependency("handlers-door")
    @RateLimit(permits = 1, per = "1s")
    @PostMapping("/before")
    String before(@RequestParam("job") String id) {
        Job.run(id);
        return "ran";
    }

    @Idempotent
    @PostMapping("/entity/{status}")
    ResponseEntity<String> entity(@PathVariable("status") int status, @RequestParam("job") String id) {
        Job.run(id);
        return ResponseEntity.status(status).header("Retry-After", "7").body("later");
    }

    @Idempotent
    @PostMapping("/send-error")
    void sendError(@RequestParam("job") String id, HttpServletResponse response) throws IOException {
        Job.run(id);
        response.setIntHeader("Retry-After", 7);
        response.sendError(503);
    }

    @Idempotent
    @PostMapping("/throws")
    void fail(@RequestParam("job") String id) {
        throw new IllegalStateException("run " + Job.run(id).runs);
    }

    @Component
    @Dependency("handlers-provider")
    static class Provider {

        @RateLimit(permits = 1, per = "20s")
        void call() {}
    }

    @Component
    @Dependency("handlers-shop")
    static class KeyedClient {

        private final List<Integer> statuses = new CopyOnWriteArrayList<>();
        private final RestClient http;

        KeyedClient(RestClient.Builder builder) {
            http = builder.requestFactory(new JdkClientHttpRequestFactory())
                    .requestInterceptor((request, body, next) -> {
                        ClientHttpResponse response = next.execute(request, body);
                        statuses.add(response.getStatusCode().value());
                        return response;
                    })
                    .build();
        }

        List<Integer> statuses() {
            return statuses;
        }

        @Retryable(idempotency = Idempotency.KEYED, maxAttempts = 6)
        String post(URI uri) {
            return http.post().uri(uri).retrieve().body(String.class);
        }
    }
}
