package example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.tools.attach.VirtualMachine;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The reader's directory and two terminals: one runs the shop, and the other takes commands. */
final class Terminals implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 240;

    private final Path directory;
    private final Set<String> sources = new LinkedHashSet<>();
    private final StringBuilder log = new StringBuilder();
    private Process shop;
    private BufferedReader lines;
    /** What Maven last ran the shop on. It is null until then, and after a change to anything but Java. */
    private String classPath;

    Terminals(Path directory) {
        this.directory = directory;
    }

    void save(String file, String text) throws IOException {
        Path saved = Files.writeString(directory.resolve(file), text);
        if (file.endsWith(".java")) {
            sources.add(saved.toString());
        } else {
            classPath = null;
        }
    }

    /** Runs commands that must succeed, and returns their standard output. */
    String run(String commands) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-ec", commands).directory(directory.toFile());
        builder.environment().put("no_proxy", "127.0.0.1");
        Process shell = builder.start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        String errors = new String(shell.getErrorStream().readAllBytes(), UTF_8);
        assertThat(shell.waitFor()).as("%s%n%s", commands, errors).isZero();
        System.out.printf("$ %s%n%s%n", commands, output);
        return output;
    }

    /** Runs {@code mvn spring-boot:run}. If only Java has changed since, the compiler alone saves Maven's start-up. */
    void restartShop() throws Exception {
        close();
        if (classPath == null) {
            start(
                    System.getProperty("tutorial.maven"),
                    "--batch-mode",
                    "--no-transfer-progress",
                    "--settings=" + System.getProperty("tutorial.settings"),
                    "-Dmaven.repo.local=" + System.getProperty("tutorial.repository"),
                    "spring-boot:run");
            classPath = classPathOf(shop.descendants().findFirst().orElseThrow());
        } else {
            compile();
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            start(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, "shop.Shop");
        }
    }

    void awaitLog(Predicate<String> expected) throws IOException {
        while (!expected.test(log.toString())) {
            String line = lines.readLine();
            assertThat(line).as("the expected line, after:%n%s", log).isNotNull();
            System.out.println(line);
            log.append(line).append('\n');
        }
    }

    private void compile() {
        String classes = directory.resolve("target/classes").toString();
        List<String> arguments = new ArrayList<>(List.of("-g", "-parameters", "-cp", classPath, "-d", classes));
        arguments.addAll(sources);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .as("the compiler's exit code")
                .isZero();
    }

    private void start(String... command) throws IOException {
        Process started = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        // Ending the shop also ends a wait for a line that never comes.
        started.onExit().orTimeout(PATIENCE_SECONDS, SECONDS).exceptionally(late -> {
            stop(started);
            return started;
        });
        shop = started;
        lines = started.inputReader(UTF_8);
        log.setLength(0);
        awaitLog(text -> text.contains("Started Shop"));
    }

    private static String classPathOf(ProcessHandle java) throws Exception {
        VirtualMachine machine = VirtualMachine.attach(Long.toString(java.pid()));
        try {
            return machine.getSystemProperties().getProperty("java.class.path");
        } finally {
            machine.detach();
        }
    }

    private static void stop(Process process) {
        List<ProcessHandle> all = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    @Override
    public void close() {
        if (shop != null) {
            stop(shop);
        }
    }
}
