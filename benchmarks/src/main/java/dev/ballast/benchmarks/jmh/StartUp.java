package dev.ballast.benchmarks.jmh;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.springframework.util.FileSystemUtils;

/**
 * Times the start of a web application with 1,000 beans of 1,000 classes, 100 of them annotated, in fresh JVMs that take
 * turns. The argument is the number of rounds.
 */
public final class StartUp {

    private static final Pattern PEERS = Pattern.compile("sentinel|spring-retry|failsafe|jmh|jcstress|benchmarks");
    /** With the libraries that only it brings. */
    private static final Pattern RESILIENCE4J = Pattern.compile("resilience4j|kotlin");

    private static final Pattern BALLAST =
            Pattern.compile("resilience-(core|autoconfigure|starter)|caffeine|context-propagation");
    private static final String APPLICATION = """
            package app;

            @org.springframework.boot.autoconfigure.SpringBootApplication
            public class Main {
                public static void main(String[] arguments) {
                    var context = org.springframework.boot.SpringApplication.run(Main.class, arguments);
                    long millis = java.lang.management.ManagementFactory.getRuntimeMXBean().getUptime();
                    boolean proxied = org.springframework.aop.support.AopUtils.isAopProxy(context.getBean(Bean0.class));
                    System.out.println(millis + " " + proxied);
                    Runtime.getRuntime().halt(0);
                }
            }
            """;
    private static final String BEAN = """
            package app;

            @org.springframework.stereotype.Service
            public class Bean%d {
                %s
                public java.util.List<String> load(String key) { return java.util.List.of(key); }
                public java.util.List<String> none(Exception failure) { return java.util.List.of(); }
                public int count() { return 1; }
                public void save(String key) {}
            }
            """;
    private static final String ANNOTATIONS = Stream.of(
                    "Degradable", "Retryable", "CircuitBreaker", "Bulkhead", "TimeLimit(attempt = \"300ms\")")
            .map(name -> "@dev.ballast.resilience.annotation." + name)
            .collect(Collectors.joining(" "));

    /** Its time limiter takes only methods that return a future. */
    private static final String RESILIENCE4J_ANNOTATIONS = Stream.of(
                    "retry.annotation.Retry(fallbackMethod = \"none\", ",
                    "circuitbreaker.annotation.CircuitBreaker(",
                    "bulkhead.annotation.Bulkhead(")
            .map(start -> "@io.github.resilience4j." + start + "name = \"bean%1$d\")")
            .collect(Collectors.joining(" "));

    private StartUp() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        int rounds = arguments.length == 0 ? 9 : Integer.parseInt(arguments[0]);
        List<String> both =
                without(PEERS, List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
        List<String> with = without(RESILIENCE4J, both);
        Path root = Files.createTempDirectory("start-up");
        try {
            List<Variant> variants = List.of(
                    variant("Without Ballast", root.resolve("plain"), "", without(BALLAST, with)),
                    variant(
                            "Without Ballast, the 100 beans @Async and so proxied",
                            root.resolve("proxied"),
                            "@org.springframework.scheduling.annotation.Async",
                            without(BALLAST, with)),
                    variant("With Ballast", root.resolve("ballast"), ANNOTATIONS, with),
                    variant(
                            "With Resilience4j",
                            root.resolve("resilience4j"),
                            RESILIENCE4J_ANNOTATIONS,
                            without(BALLAST, both)));
            for (int round = 0; round < rounds; round++) {
                for (Variant variant : variants) {
                    variant.start();
                }
            }
            System.out.printf("| Start-up | Median of %d | Range | Ratio |%n|---|---|---|---|%n", rounds);
            for (Variant variant : variants) {
                System.out.printf(
                        Locale.ROOT,
                        "| %s | %,d ms | %,d to %,d | %.2f |%n",
                        variant.title,
                        variant.median(),
                        Collections.min(variant.millis),
                        Collections.max(variant.millis),
                        variant.ratioTo(variants.get(0)));
            }
        } finally {
            FileSystemUtils.deleteRecursively(root);
        }
    }

    private static List<String> without(Pattern unwanted, List<String> classPath) {
        return classPath.stream()
                .filter(entry -> !unwanted.matcher(entry).find())
                .toList();
    }

    private static Variant variant(String title, Path directory, String annotations, List<String> libraries)
            throws IOException {
        Path classes = Files.createDirectories(directory.resolve("classes"));
        String classPath = classes + File.pathSeparator + String.join(File.pathSeparator, libraries);
        List<String> javac =
                new ArrayList<>(List.of("-proc:none", "-parameters", "-d", classes.toString(), "-cp", classPath));
        String enable = annotations.contains("Async") ? "@org.springframework.scheduling.annotation.EnableAsync " : "";
        javac.add(Files.writeString(
                        directory.resolve("Main.java"), APPLICATION.replace("public class", enable + "public class"))
                .toString());
        for (int i = 0; i < 1000; i++) {
            javac.add(Files.writeString(
                            directory.resolve("Bean" + i + ".java"),
                            BEAN.formatted(i, i % 10 == 0 ? annotations.formatted(i) : ""))
                    .toString());
        }
        Applications.expect(
                0, ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)));
        return new Variant(title, classPath, !annotations.isEmpty(), new ArrayList<>());
    }

    private record Variant(String title, String classPath, boolean proxied, List<Long> millis) {

        void start() throws IOException, InterruptedException {
            Process process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-cp",
                            classPath,
                            "app.Main",
                            "--server.address=127.0.0.1",
                            "--server.port=0",
                            "--logging.level.root=error",
                            "--spring.main.banner-mode=off")
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            if (process.waitFor() != 0 || !output.matches("\\d+ " + proxied)) {
                throw new IllegalStateException(title + " did not start as expected: " + output);
            }
            millis.add(Long.valueOf(output.substring(0, output.indexOf(' '))));
        }

        /** The median over the rounds, each with its own ratio, since the machine's speed drifts between them. */
        double ratioTo(Variant base) {
            return IntStream.range(0, millis.size())
                    .mapToDouble(round -> (double) millis.get(round) / base.millis.get(round))
                    .sorted()
                    .toArray()[millis.size() / 2];
        }

        long median() {
            return millis.stream().sorted().toList().get(millis.size() / 2);
        }
    }
}
