package dev.ballast.resilience.spring.internal.server.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ConditionFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application on a loopback port, under the path /shop, and a client for it. */
public final class RunningServer implements AutoCloseable {

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ConfigurableApplicationContext context;

    public RunningServer(WebApplicationType stack, Class<?> handlers, String... properties) {
        context = new SpringApplicationBuilder(
                        handlers, stack == WebApplicationType.SERVLET ? Stacks.Servlet.class : Stacks.Reactive.class)
                .web(stack)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "server.shutdown=immediate",
                        "server.servlet.context-path=/shop",
                        "spring.webflux.base-path=/shop",
                        "management.endpoint.health.probes.enabled=true",
                        "management.endpoint.health.probes.add-additional-paths=true")
                .properties(properties)
                .run();
    }

    public static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(20)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5));
    }

    /** Runs the handler as a request, without a server, and gives the reasons that its response would have. */
    public static List<String> reasonsOf(Runnable handler) {
        RequestScope request = new RequestScope(null);
        Scope.runIn(request, handler);
        return request.degradations().stream().map(Degradation::reason).toList();
    }

    public static String header(HttpResponse<?> response, String name) {
        return String.join("|", response.headers().allValues(name));
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public int port(String server) {
        return context.getEnvironment().getRequiredProperty("local." + server + ".port", Integer.class);
    }

    /** @param headers names and values in turn */
    public HttpResponse<String> get(String path, String... headers) {
        return send(request(path, headers)).join();
    }

    public HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + port("server") + "/shop" + path))
                .timeout(Duration.ofSeconds(30));
        return headers.length == 0 ? request : request.headers(headers);
    }

    public CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Sends a GET on a connection that the test can drop. */
    public Socket open(String path) throws IOException {
        Socket socket = new Socket("127.0.0.1", port("server"));
        socket.setSoTimeout(30_000);
        String request = "GET /shop" + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    public Ledger ledger() {
        return bean(Engine.class).ledger();
    }

    /** Waits, because a client can have its answer before the server has left the filter. */
    public void assertCounted(long complete, long degraded, long failed, long excused) {
        assertCounted(ledger(), complete, degraded, failed, excused);
    }

    public static void assertCounted(Ledger ledger, long complete, long degraded, long failed, long excused) {
        soon().untilAsserted(() -> {
            var counts = ledger.responses().sinceStart();
            assertThat(new long[] {counts.complete(), counts.degraded(), counts.failed(), ledger.excusedCount()})
                    .as("complete, degraded, failed, excused")
                    .containsExactly(complete, degraded, failed, excused);
        });
    }

    @Override
    public void close() {
        context.close();
    }
}
