package dev.ballast.integration.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.spring.servers.Programs;
import dev.ballast.resilience.spring.servers.RedisServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.data.redis.connection.RedisConnection;

/** An application with 256 MB of heap, which ends at its first {@link OutOfMemoryError}, on whichever thread. */
@Tag("once")
class SmallHeapTest {

    private static final int VALUES = 10_000;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static RedisServer redis;
    private static Process application;
    private static Path log;
    private static String address;

    @BeforeAll
    static void start(@TempDir Path directory) {
        redis = RedisServer.start();
        try (RedisConnection admin = redis.connections().getConnection()) {
            admin.serverCommands().setConfig("maxmemory", "200mb");
            admin.serverCommands().setConfig("maxmemory-policy", "allkeys-lru");
        }
        log = directory.resolve("application.log");
        // G1 gives each large array whole regions, so it needs more room than the serial collector.
        application = Programs.java(
                SmallHeapApplication.class,
                log,
                List.of("-Xmx256m", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError"),
                "--server.port=0",
                "--server.tomcat.max-parameter-count=500",
                "--spring.data.redis.port=" + redis.port(),
                "--spring.data.redis.timeout=1s",
                "--resilience.dependencies.reports.stale.store=redis");
        assertThat(Programs.awaitOutput(application, log, " is ready"))
                .as(() -> Programs.read(log))
                .isTrue();
        address = "http://127.0.0.1:" + Programs.read(log).replaceFirst("(?s).*port=(\\d+) is ready.*", "$1");
    }

    @AfterAll
    static void stop() {
        if (application != null) {
            Programs.awaitExit(application.destroyForcibly());
        }
        if (redis != null) {
            redis.close();
        }
    }

    @Test
    void valuesThatHideAMegabyteEachFailNoCall() {
        // Spare room first: a view puts the method under suspicion, and its values are then let go earlier.
        assertThat(get("/search/false/1000")).isEqualTo("1000");
        assertThat(get("/search/true/1000")).isEqualTo("1000");
    }

    @Test
    void tenThousandValuesOfAMegabyteFailNoCallWithRedisUpFrozenOrDown() {
        loadAll("up");
        storeInRedis("early");
        // Forty values push it out of memory, so only Redis can serve it.
        get("/load/later/40");
        await().atMost(Duration.ofMinutes(1)).until(() -> get("/outage/early0").equals("served"));

        redis.freeze();
        loadAll("frozen");
        assertThat(get("/outage/early0")).isEqualTo("failed");

        redis.kill();
        loadAll("down");
        assertThat(get("/outage/early0")).isEqualTo("failed");
        assertThat(Programs.read(log)).contains("[stale-memory-full]", "Redis cannot be used");
    }

    /** A value is dropped while too many wait for Redis, and one that waits hides the one that Redis has. */
    private static void storeInRedis(String series) {
        try (RedisConnection admin = redis.connections().getConnection()) {
            // A full Redis would evict at random among the records that the search below has touched.
            admin.serverCommands().flushAll();
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                get("/load/" + series + "/1");
                return admin.keyCommands().keys("*".getBytes(UTF_8)).stream()
                        .map(key -> new String(admin.stringCommands().getRange(key, 0, 200), UTF_8))
                        .anyMatch(start -> start.contains(series + "0"));
            });
        }
    }

    private static void loadAll(String series) {
        assertThat(get("/load/" + series + "/" + VALUES)).isEqualTo(Integer.toString(VALUES));
        assertThat(get("/outage/" + series + (VALUES - 1))).isEqualTo("served");
        int megabytes = Integer.parseInt(get("/heap"));
        System.out.println("With Redis " + series + ", " + megabytes + " MB of the heap are in use");
        assertThat(megabytes).isLessThan(128);
    }

    @Test
    void twentyStreamsOfFortyMegabytesAtOnceDeliverAllTheirItems() {
        assertThat(get("/streams/20")).isEqualTo("100");
        assertThat(Programs.read(log)).contains("[stale-value-too-large]", "A stream had more than");
    }

    @Test
    void twentyFormsOfTwoHundredThousandFieldsAreRefused() {
        String form = form(200_000);
        assertThat(form.length()).isBetween(900_000, 1_000_000);

        List<CompletableFuture<HttpResponse<String>>> responses =
                Stream.generate(() -> post(form)).limit(20).toList();

        assertThat(responses).map(response -> response.join().statusCode()).containsOnly(413);
        assertThat(post(form(500)).join().body()).isEqualTo("500");
        assertThat(post(form(501)).join().statusCode()).isEqualTo(413);
    }

    private static String form(int fields) {
        return IntStream.range(0, fields).mapToObj(i -> Integer.toString(i, 36)).collect(joining("&"));
    }

    private static CompletableFuture<HttpResponse<String>> post(String form) {
        return send(request("/forms")
                .header("Idempotency-Key", UUID.randomUUID().toString())
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form)));
    }

    private static String get(String path) {
        return send(request(path)).join().body();
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(address + path)).timeout(Duration.ofMinutes(5));
    }

    private static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .exceptionally(failure -> {
                    throw new AssertionError(Programs.read(log), failure);
                });
    }
}
