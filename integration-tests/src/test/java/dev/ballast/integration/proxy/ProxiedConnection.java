package dev.ballast.integration.proxy;

import dev.ballast.integration.proxy.Fault.Action;
import dev.ballast.integration.proxy.Fault.Moment;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Copies bytes both ways between one client and the server, and inflicts a fault at its moment. */
final class ProxiedConnection {

    private final FaultProxy proxy;
    private final Socket client;
    private final Socket server;
    private final AtomicReference<Fault> awaitingResponse = new AtomicReference<>();

    ProxiedConnection(FaultProxy proxy, Socket client, Socket server) {
        this.proxy = proxy;
        this.client = client;
        this.server = server;
    }

    void start(int targetPort) {
        try {
            server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), targetPort));
            server.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
        } catch (IOException e) {
            close();
            return;
        }
        FaultProxy.inBackground(() -> copy(client, server));
        FaultProxy.inBackground(() -> copy(server, client));
    }

    void close() {
        for (Socket socket : List.of(client, server)) {
            try {
                socket.close();
            } catch (IOException ignored) {
                // It is gone either way.
            }
        }
        proxy.forget(this);
    }

    private void copy(Socket from, Socket to) {
        byte[] buffer = new byte[64 * 1024];
        try {
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                proxy.awaitThaw();
                Fault fault = from == client
                        ? faultInRequest(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))
                        : awaitingResponse.getAndSet(null);
                if (fault == null) {
                    to.getOutputStream().write(buffer, 0, length);
                } else {
                    inflict(fault, buffer, length, to.getOutputStream());
                }
            }
        } catch (IOException | InterruptedException ignored) {
            // One side has gone, so the other goes too.
        } finally {
            close();
        }
    }

    private Fault faultInRequest(String piece) {
        Fault fault = proxy.takeFaultFor(piece);
        if (fault != null && fault.moment().compareTo(Moment.BEFORE_RESPONSE) >= 0) {
            awaitingResponse.set(fault);
            return null;
        }
        return fault;
    }

    private void inflict(Fault fault, byte[] bytes, int length, OutputStream to)
            throws IOException, InterruptedException {
        boolean halfway =
                fault.moment() == Moment.HALFWAY_THROUGH_REQUEST || fault.moment() == Moment.HALFWAY_THROUGH_RESPONSE;
        int passed = halfway ? length / 2 : 0;
        to.write(bytes, 0, passed);
        if (fault.action() == Action.DELAY) {
            proxy.heldBack().incrementAndGet();
            try {
                Thread.sleep(fault.delay().toMillis());
                to.write(bytes, passed, length - passed);
            } finally {
                proxy.heldBack().decrementAndGet();
            }
            return;
        }
        if (fault.action() == Action.RESET) {
            client.setSoLinger(true, 0);
            server.setSoLinger(true, 0);
        }
        close();
    }
}
