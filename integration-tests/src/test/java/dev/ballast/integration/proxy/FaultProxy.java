package dev.ballast.integration.proxy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A TCP proxy between two loopback ports that breaks connections on demand. */
public final class FaultProxy implements AutoCloseable {

    private final ServerSocket listener;
    private final int targetPort;
    private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
    private final AtomicInteger heldBack = new AtomicInteger();
    private Fault armed;
    private volatile boolean down;
    private volatile CompletableFuture<Void> thawed = CompletableFuture.completedFuture(null);

    public FaultProxy(int targetPort) {
        this.targetPort = targetPort;
        try {
            listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The fault strikes once. */
    public synchronized void arm(Fault fault) {
        armed = fault;
    }

    /** Returns whether a fault was still waiting for its request. */
    public synchronized boolean disarm() {
        boolean waiting = armed != null;
        armed = null;
        return waiting;
    }

    /** Whether no delayed bytes are still to be delivered. */
    public boolean settled() {
        return heldBack.get() == 0;
    }

    /** Holds back all bytes, on old and new connections, until {@link #restore()}. */
    public void freeze() {
        if (thawed.isDone()) {
            thawed = new CompletableFuture<>();
        }
    }

    /** Drops all connections, and each new one, until {@link #restore()}. */
    public void goDown() {
        down = true;
        dropConnections();
    }

    public void dropConnections() {
        connections.forEach(ProxiedConnection::close);
    }

    public void restore() {
        disarm();
        down = false;
        thawed.complete(null);
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        dropConnections();
        restore();
    }

    synchronized Fault takeFaultFor(String piece) {
        Fault fault = armed;
        if (fault == null || !fault.request().test(piece)) {
            return null;
        }
        armed = null;
        return fault;
    }

    void awaitThaw() {
        thawed.join();
    }

    AtomicInteger heldBack() {
        return heldBack;
    }

    void forget(ProxiedConnection connection) {
        connections.remove(connection);
    }

    static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "fault-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                ProxiedConnection connection = new ProxiedConnection(this, listener.accept(), new Socket());
                connections.add(connection);
                if (down) {
                    connection.close();
                } else {
                    connection.start(targetPort);
                }
            } catch (IOException ignored) {
                // The listener was closed.
            }
        }
    }
}
