package dev.ballast.resilience.spring.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.FileSystemUtils;

/** A real Redis on a free loopback port. */
public final class RedisServer implements AutoCloseable {

    private static RedisServer shared;

    private final Path directory;
    private Process process;
    private final int port;
    private LettuceConnectionFactory connections;

    private RedisServer(Path directory, Process process, int port) {
        this.directory = directory;
        this.process = process;
        this.port = port;
    }

    /** One server for all tests, stopped when the JVM ends. */
    public static synchronized RedisServer shared() {
        if (shared == null) {
            shared = start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::kill));
        }
        return shared;
    }

    /** A server of the test's own, to stop or reconfigure. */
    public static RedisServer start() {
        return startWith("");
    }

    /** The same with more lines in its configuration. If they begin with {@code sentinel}, it is one. */
    public static RedisServer startWith(String configuration) {
        Path directory = Programs.temporaryDirectory("redis");
        for (int attempt = 0; attempt < 3; attempt++) {
            int port = Programs.freePort();
            Process process = launch(directory, port, configuration);
            if (process != null) {
                return new RedisServer(directory, process, port);
            }
        }
        throw new IllegalStateException("Redis did not start: " + Programs.read(directory.resolve("redis.log")));
    }

    private static Process launch(Path directory, int port, String configuration) {
        Path file = directory.resolve("redis.conf");
        Path log = directory.resolve("redis.log");
        try {
            Files.deleteIfExists(log);
            Files.writeString(
                    file, "bind 127.0.0.1\nport %d\ndir \"%s\"\n%s\n".formatted(port, directory, configuration));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        boolean sentinel = configuration.startsWith("sentinel");
        String program = Programs.find("redis-server", List.of()).toString();
        Process process = Programs.start(
                sentinel
                        ? List.of(program, file.toString(), "--sentinel")
                        : List.of(program, file.toString(), "--save", ""),
                log);
        return Programs.awaitOutput(process, log, sentinel ? "+monitor" : "Ready to accept connections")
                ? process
                : null;
    }

    public int port() {
        return port;
    }

    public synchronized LettuceConnectionFactory connections() {
        if (connections == null) {
            connections = connect(port);
        }
        return connections;
    }

    /** A connection factory that the caller must destroy. */
    public static LettuceConnectionFactory connect(int port) {
        LettuceConnectionFactory factory = new LettuceConnectionFactory("127.0.0.1", port);
        factory.afterPropertiesSet();
        return factory;
    }

    /** Stops the process where it is. Its connections stay open, and nothing reads from them. */
    public void freeze() {
        signal("STOP");
    }

    public void thaw() {
        signal("CONT");
    }

    /** Ends the server, runs the action, and starts a plain, empty one on the same port. */
    public void restartAfter(Runnable whileDown) {
        Programs.awaitExit(process.destroyForcibly());
        whileDown.run();
        process = Objects.requireNonNull(launch(directory, port, ""), "Redis did not start again");
    }

    private void signal(String name) {
        Process signal = Programs.start(
                List.of("sh", "-c", "kill -" + name + " " + process.pid()), directory.resolve("signal.log"));
        if (Programs.awaitExit(signal) != 0) {
            throw new IllegalStateException("Redis did not get the signal " + name);
        }
    }

    /** Ends the server and leaves its clients to find out. */
    public void kill() {
        Programs.awaitExit(process.destroyForcibly());
        FileSystemUtils.deleteRecursively(directory.toFile());
    }

    @Override
    public void close() {
        if (connections != null) {
            connections.destroy();
        }
        kill();
    }
}
