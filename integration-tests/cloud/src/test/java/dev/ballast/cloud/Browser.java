package dev.ballast.cloud;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A client of the application under test. */
public record Browser(int port) {

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public HttpResponse<String> get(String path) {
        return send("GET", path, "");
    }

    public HttpResponse<String> send(String method, String path, String body) {
        return sendAsync(method, path, body).join();
    }

    public CompletableFuture<HttpResponse<String>> sendAsync(String method, String path, String body) {
        return CLIENT.sendAsync(request(method, path, body), HttpResponse.BodyHandlers.ofString());
    }

    /** Returns once the head has come. */
    public HttpResponse<Stream<String>> stream(String path) {
        return CLIENT.sendAsync(request("GET", path, ""), HttpResponse.BodyHandlers.ofLines())
                .join();
    }

    /** Sends exactly this text, and leaves the connection open. */
    public Socket begin(String text) throws IOException {
        Socket connection = new Socket(InetAddress.getLoopbackAddress(), port);
        connection.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
        return connection;
    }

    /** Reads an endpoint of the actuator with a JSON path. */
    public <T> T actuator(String endpoint, String path) {
        return com.jayway.jsonpath.JsonPath.read(get("/actuator/" + endpoint).body(), path);
    }

    public List<String> activeDegradations() {
        return actuator("degradations", "$.active[*].reason");
    }

    /** How many calls of the dependency have ended with each outcome. */
    public Map<String, Integer> calls(String dependency) {
        return actuator("resilience/" + dependency, "$.state.calls");
    }

    private HttpRequest request(String method, String path, String body) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Content-Type", body.startsWith("{") ? "application/json" : "text/plain")
                .timeout(Duration.ofSeconds(20))
                .method(
                        method,
                        body.isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(body))
                .build();
    }
}
