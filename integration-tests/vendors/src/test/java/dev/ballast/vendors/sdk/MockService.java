package dev.ballast.vendors.sdk;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A vendor's service on loopback. It gives every request the same answer, and uses each connection once. */
final class MockService implements AutoCloseable {

    /** The headers of each request since the answer was set. */
    final List<Headers> requests = new CopyOnWriteArrayList<>();

    private final HttpServer server;
    private volatile Answer answer;
    private volatile boolean hanging;

    private record Answer(int status, String body, String... headers) {}

    MockService() {
        try {
            server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::handle);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** The headers are names and values in turn. */
    void answers(int status, String body, String... headers) {
        requests.clear();
        hanging = false;
        answer = new Answer(status, body, headers);
    }

    /** It reads each request, and hangs up. */
    void losesReplies() {
        requests.clear();
        hanging = false;
        answer = null;
    }

    /** It reads each request, and leaves the connection open without a reply. */
    void hangs() {
        requests.clear();
        hanging = true;
    }

    private void handle(HttpExchange exchange) throws IOException {
        exchange.getRequestBody().readAllBytes();
        requests.add(exchange.getRequestHeaders());
        if (hanging) {
            return;
        }
        Answer now = answer;
        if (now != null) {
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", now.body.startsWith("<") ? "application/xml" : "application/json");
            headers.set("Connection", "close");
            headers.set("X-Elastic-Product", "Elasticsearch");
            for (int i = 0; i < now.headers.length; i += 2) {
                headers.set(now.headers[i], now.headers[i + 1]);
            }
            byte[] body = now.body.getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(now.status, body.length);
            exchange.getResponseBody().write(body);
        }
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
