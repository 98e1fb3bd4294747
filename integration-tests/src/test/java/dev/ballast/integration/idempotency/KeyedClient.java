package dev.ballast.integration.idempotency;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Sends keyed requests to a port of this machine. */
record KeyedClient(int port) {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static ConditionFactory patiently() {
        return Awaitility.await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMinutes(1));
    }

    CompletableFuture<HttpResponse<String>> start(String path, String key) {
        return HTTP.sendAsync(
                request(path)
                        .header("Idempotency-Key", key)
                        .POST(HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> post(String path, String key) {
        return start(path, key).join();
    }

    /** Repeats the request, as a client should, for as long as it gets 409 or 503. */
    HttpResponse<String> postUntilAnswered(String path, String key) {
        return patiently()
                .pollDelay(Duration.ZERO)
                .until(() -> post(path, key), response -> response.statusCode() != 409 && response.statusCode() != 503);
    }

    String get(String path) {
        return HTTP.sendAsync(request(path).build(), HttpResponse.BodyHandlers.ofString())
                .join()
                .body();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofMinutes(1));
    }
}
