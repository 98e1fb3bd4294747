package dev.ballast.resilience.spring.servers;

import java.nio.file.Path;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** A real MariaDB on a free loopback port, shared by all tests and stopped when the JVM ends. */
public final class MariaDbServer {

    private static final List<Path> OFF_THE_PATH = List.of(Path.of("/usr/sbin"), Path.of("/usr/libexec"));

    private static MariaDbServer shared;

    private final int port;

    private MariaDbServer(int port) {
        this.port = port;
    }

    public static synchronized MariaDbServer shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    public int port() {
        return port;
    }

    /** Holds the user; there is no password. */
    public String url() {
        return "jdbc:mariadb://127.0.0.1:" + port + "/test?user=root";
    }

    private static MariaDbServer start() {
        String install = Programs.find("mariadb-install-db", OFF_THE_PATH).toString();
        String server = Programs.find("mariadbd", OFF_THE_PATH).toString();
        Path directory = Programs.temporaryDirectory("mariadb");
        Path log = directory.resolve("log");
        String data = "--datadir=" + directory.resolve("data");
        String user = "--user=" + System.getProperty("user.name");
        String smallLog = "--innodb-log-file-size=8M";
        Programs.awaitExit(Programs.start(
                List.of(install, "--no-defaults", data, user, smallLog, "--auth-root-authentication-method=normal"),
                log));
        for (int attempt = 0; attempt < 3; attempt++) {
            int port = Programs.freePort();
            Process process = Programs.start(
                    List.of(
                            server,
                            "--no-defaults",
                            data,
                            user,
                            smallLog,
                            "--bind-address=127.0.0.1",
                            "--port=" + port,
                            "--socket=" + directory.resolve("socket"),
                            "--max-connect-errors=1000000",
                            "--innodb-flush-log-at-trx-commit=0"),
                    log);
            if (Programs.awaitOutput(process, log, "ready for connections")) {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    Programs.awaitExit(process.destroyForcibly());
                    FileSystemUtils.deleteRecursively(directory.toFile());
                }));
                return new MariaDbServer(port);
            }
        }
        throw new IllegalStateException("MariaDB did not start: " + Programs.read(log));
    }
}
