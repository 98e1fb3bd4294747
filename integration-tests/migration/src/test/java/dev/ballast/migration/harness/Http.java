package dev.ballast.migration.harness;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.springframework.web.client.RestClient;

/** Answers that come from a real server, through the client that Boot builds. */
public final class Http implements AutoCloseable {

    private final HttpServer server;
    private final RestClient client;

    Http(RestClient.Builder builder) throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                String retryAfter = exchange.getRequestURI().getQuery();
                if (retryAfter != null) {
                    exchange.getResponseHeaders().add("Retry-After", retryAfter);
                }
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(
                        Integer.parseInt(exchange.getRequestURI().getPath().split("/")[1]), -1);
            }
        });
        server.start();
        client = builder.baseUrl("http://127.0.0.1:" + server.getAddress().getPort())
                .build();
    }

    /** Every path below this address is answered with the status. */
    public String urlOf(int status) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + status;
    }

    public Answer get(int status) {
        return () -> client.get().uri("/" + status).retrieve().body(String.class);
    }

    public Answer get(int status, int retryAfterSeconds) {
        return () -> client.get()
                .uri("/" + status + "?" + retryAfterSeconds)
                .retrieve()
                .body(String.class);
    }

    public Answer post(int status) {
        return () -> client.post().uri("/" + status).body("order").retrieve().body(String.class);
    }

    /** The response is returned, whatever its status. */
    public Answer entity(int status) {
        return () -> client.get()
                .uri("/" + status)
                .retrieve()
                .onStatus(any -> true, (request, response) -> {})
                .toEntity(String.class);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
