package dev.ballast.cloud;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** A scripted HTTP server on loopback. The first segment of a path names a service, and each connection serves one request. */
public final class Upstream {

    public static final Upstream SERVER = new Upstream();

    private final ServerSocket listener;
    private final Map<String, Service> services = new ConcurrentHashMap<>();

    private Upstream() {
        try {
            listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(() -> {
            while (true) {
                Socket connection = listener.accept();
                inBackground(() -> serve(connection));
            }
        });
    }

    public String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** Starts the service afresh. Its last answer is repeated. */
    public Service script(String name, Answer... answers) {
        Service service = new Service(List.of(answers));
        services.put(name, service);
        return service;
    }

    public static Answer ok(String body) {
        return status(200, body);
    }

    public static Answer status(int status, String body, String... headers) {
        return (connection, service) ->
                write(connection, head(status, "Content-Length: " + body.length(), headers) + body);
    }

    /** Resets the connection, with no response. */
    public static Answer breaksOff() {
        return (connection, service) -> connection.setSoLinger(true, 0);
    }

    /** Sends nothing until the client closes the connection. */
    public static Answer hangs() {
        return (connection, service) -> service.awaitClose(connection);
    }

    /** Sends a head and the start of a body, and then waits until the client closes the connection. */
    public static Answer neverEnds(int status) {
        return (connection, service) -> {
            write(connection, head(status, "Content-Length: 1000") + "start");
            service.awaitClose(connection);
        };
    }

    /** Sends one event, and the next when the latch opens. */
    public static Answer streams(CountDownLatch next) {
        return (connection, service) -> {
            write(connection, head(200, "Transfer-Encoding: chunked", "Content-Type: text/event-stream"));
            write(connection, "a\r\ndata:one\n\n\r\n");
            next.await();
            write(connection, "a\r\ndata:two\n\n\r\n0\r\n\r\n");
        };
    }

    private void serve(Socket connection) throws Exception {
        try (connection) {
            BufferedReader in =
                    new BufferedReader(new InputStreamReader(connection.getInputStream(), StandardCharsets.ISO_8859_1));
            String[] line = String.valueOf(in.readLine()).split(" ");
            if (line.length < 2) {
                return;
            }
            Service service = services.get(line[1].split("/")[1]);
            service.begun.incrementAndGet();
            service.requests.add((line[0] + " " + line[1] + " " + body(in)).strip());
            service.answers
                    .get(Math.min(service.requests.size(), service.answers.size()) - 1)
                    .send(connection, service);
        }
    }

    private static String body(BufferedReader in) throws IOException {
        int length = 0;
        boolean chunked = false;
        for (String header = in.readLine(); !header.isEmpty(); header = in.readLine()) {
            String lower = header.toLowerCase(Locale.ROOT);
            chunked |= lower.startsWith("transfer-encoding");
            length = lower.startsWith("content-length:")
                    ? Integer.parseInt(lower.substring(15).strip())
                    : length;
        }
        StringBuilder body = new StringBuilder(read(in, length));
        while (chunked) {
            int size = Integer.parseInt(in.readLine(), 16);
            body.append(read(in, size));
            in.readLine();
            chunked = size > 0;
        }
        return body.toString();
    }

    private static String read(BufferedReader in, int length) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            int next = in.read();
            if (next < 0) {
                throw new IOException("The request broke off");
            }
            text.append((char) next);
        }
        return text.toString();
    }

    private static String head(int status, String length, String... headers) {
        String type = String.join("", headers).contains("Content-Type") ? "" : "Content-Type: text/plain\r\n";
        return "HTTP/1.1 " + status + " Status\r\nConnection: close\r\n" + length + "\r\n" + type
                + Arrays.stream(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n";
    }

    private static void write(Socket connection, String text) throws IOException {
        connection.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    private static void inBackground(Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (Exception expected) {
                // A client has left.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private interface Task {
        void run() throws Exception;
    }

    public interface Answer {
        void send(Socket connection, Service service) throws Exception;
    }

    public static final class Service {
        /** Each whole request: its method, its path and its body. */
        public final List<String> requests = new CopyOnWriteArrayList<>();

        public final AtomicInteger begun = new AtomicInteger();
        public final AtomicInteger closedByClient = new AtomicInteger();
        private final List<Answer> answers;

        private Service(List<Answer> answers) {
            this.answers = answers;
        }

        private void awaitClose(Socket connection) throws IOException {
            try {
                connection.getInputStream().transferTo(OutputStream.nullOutputStream());
            } finally {
                closedByClient.incrementAndGet();
            }
        }
    }
}
