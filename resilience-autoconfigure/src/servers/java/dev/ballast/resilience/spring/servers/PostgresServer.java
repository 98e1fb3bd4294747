package dev.ballast.resilience.spring.servers;

import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** A real PostgreSQL on a free loopback port, shared by all tests and stopped when the JVM ends. */
public final class PostgresServer {

    public static final String USER = "ballast";

    /** PostgreSQL refuses to run as root, as containers do; its packages come with this account. */
    private static final String ACCOUNT = "postgres";

    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static PostgresServer shared;

    private final Path bin;
    private final Path directory;
    private int port;
    private HikariDataSource dataSource;

    private PostgresServer() throws IOException {
        bin = Programs.find("initdb", debianDirectories()).toRealPath().getParent();
        directory = Programs.temporaryDirectory("postgres");
        if (ROOT) {
            Files.setOwner(
                    directory,
                    directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(ACCOUNT));
        }
    }

    public static synchronized PostgresServer shared() {
        if (shared == null) {
            try {
                PostgresServer server = new PostgresServer();
                Runtime.getRuntime().addShutdownHook(new Thread(server::stop));
                server.start();
                shared = server;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    public int port() {
        return port;
    }

    /** Holds the user; there is no password. */
    public String url() {
        return urlAt(port);
    }

    /** The same, by way of a proxy's port. */
    public static String urlAt(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=" + USER;
    }

    public synchronized HikariDataSource dataSource() {
        if (dataSource == null) {
            dataSource = new HikariDataSource();
            dataSource.setJdbcUrl(url());
        }
        return dataSource;
    }

    private void start() {
        if (run("initdb", "-U", USER, "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")) {
            for (int attempt = 0; attempt < 3; attempt++) {
                port = Programs.freePort();
                String options = "-h 127.0.0.1 -p " + port + " -c unix_socket_directories= -c fsync=off";
                if (run("pg_ctl", "-w", "-o", options, "start")) {
                    return;
                }
            }
        }
        throw new IllegalStateException("PostgreSQL did not start: " + Programs.read(directory.resolve("log")));
    }

    private void stop() {
        run("pg_ctl", "-w", "-m", "immediate", "stop");
        FileSystemUtils.deleteRecursively(directory.toFile());
    }

    private boolean run(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            Path runuser = Programs.find("runuser", List.of(Path.of("/usr/sbin"), Path.of("/sbin")));
            command.addAll(List.of(runuser.toString(), "-u", ACCOUNT, "--"));
        }
        command.addAll(List.of(
                bin.resolve(program).toString(), "-D", directory.resolve("data").toString()));
        command.addAll(List.of(arguments));
        return Programs.awaitExit(Programs.start(command, directory.resolve("log"))) == 0;
    }

    /** Debian keeps the server's programs off the path, in a directory per version. */
    private static List<Path> debianDirectories() {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        return Arrays.stream(versions == null ? new File[0] : versions)
                .map(version -> version.toPath().resolve("bin"))
                .sorted(Comparator.reverseOrder())
                .toList();
    }
}
