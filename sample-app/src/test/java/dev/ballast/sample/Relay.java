package dev.ballast.sample;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands between the browser and the shared shop, so that one test can see the shop freeze or stop. */
final class Relay implements AutoCloseable {
    private final InetAddress loopback = InetAddress.getByName("127.0.0.1");
    private final ServerSocket entrance = new ServerSocket(0, 50, loopback);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<String> waiting = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Void> thawed = CompletableFuture.completedFuture(null);
    private volatile boolean stopped;

    Relay(String shop) throws IOException {
        int port = URI.create(shop).getPort();
        threads.execute(() -> accept(port));
    }

    String url() {
        return "http://127.0.0.1:" + entrance.getLocalPort() + "/";
    }

    /** Like a suspended process: connections are accepted, and what they send is served only after it resumes. */
    void freeze() {
        thawed = new CompletableFuture<>();
    }

    /** Whether a request that starts so is waiting for the frozen shop. */
    boolean holds(String request) {
        return waiting.stream().anyMatch(text -> text.startsWith(request));
    }

    /** Drops the open connections, and each new one. */
    void stop() {
        stopped = true;
        for (Socket socket : sockets) {
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    void resume() {
        stopped = false;
        thawed.complete(null);
    }

    private void accept(int port) {
        try {
            while (true) {
                Socket browser = entrance.accept();
                Socket shop = new Socket(loopback, port);
                sockets.addAll(List.of(browser, shop));
                threads.execute(() -> pass(browser, shop));
                threads.execute(() -> pass(shop, browser));
            }
        } catch (IOException closed) {
            // The test has ended.
        }
    }

    private void pass(Socket from, Socket to) {
        byte[] buffer = new byte[16_384];
        try (to) {
            to.setTcpNoDelay(true);
            for (int length; (length = from.getInputStream().read(buffer)) > 0 && !stopped; ) {
                if (!thawed.isDone()) {
                    waiting.add(new String(buffer, 0, length, StandardCharsets.ISO_8859_1));
                    thawed.join();
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException hungUp) {
            // Closing the other side passes that on.
        }
    }

    @Override
    public void close() throws IOException {
        entrance.close();
        stop();
        thawed.complete(null);
        threads.shutdown();
    }
}
