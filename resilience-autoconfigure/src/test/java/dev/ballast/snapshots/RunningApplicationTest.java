package dev.ballast.snapshots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.manual.properties.Starter;
import dev.ballast.resilience.spring.servers.RedisServer;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.http.MediaType;
import org.springframework.web.client.RestClient;

/** What a running application shows to dashboards, scripts, log filters and Redis, after a fixed series of calls. */
@Tag("generated")
@Tag("slow")
class RunningApplicationTest {
    /** Fields whose value differs from run to run. Only their type is pinned. */
    private static final Set<String> CHANGING = Set.of(
            "instance",
            "id",
            "since",
            "lastSeen",
            "now",
            "until",
            "endsAt",
            "startedAt",
            "p99Millis",
            "staleBytes",
            "condition");

    private static final List<ILoggingEvent> LOG = new CopyOnWriteArrayList<>();
    private static final AppenderBase<ILoggingEvent> APPENDER = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            LOG.add(event);
        }
    };

    private static RedisServer redis;
    private static ConfigurableApplicationContext shop;
    private static RestClient http;

    @BeforeAll
    static void startAndUseTheShop() {
        redis = RedisServer.start();
        shop = new SpringApplicationBuilder(Shop.class)
                .web(WebApplicationType.SERVLET)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .initializers(starting -> {
                    APPENDER.start();
                    rootLogger().addAppender(APPENDER);
                })
                .properties(
                        "spring.application.name=shop",
                        "spring.autoconfigure.exclude=" + Starter.allBut(Set.of(Starter.REDIS)),
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.port=" + redis.port(),
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "management.endpoints.web.exposure.include=*",
                        "management.endpoint.drills.access=unrestricted",
                        "management.endpoint.health.show-details=always",
                        "resilience.defaults.stale.store=redis",
                        "resilience.dependencies.fallback.owner=reviews team",
                        "resilience.dependencies.fallback.availability=0.99",
                        "resilience.dependencies.bounded.retry.enabled=false",
                        "resilience.defaults.budget.window=1h",
                        "resilience.defaults.rate-limit.store=redis",
                        "resilience.defaults.rate-limit.store-timeout=1m",
                        "resilience.idempotency.store=redis",
                        "resilience.idempotency.store-timeout=1m",
                        "resilience.shedding.enabled=true",
                        "resilience.shedding.max-concurrent=20",
                        "resilience.misspelt=1")
                .run();
        http = RestClient.create("http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port"));
        useEveryPolicy(shop.getBean(Shop.Services.class));
        http.get().uri("/page").retrieve().toBodilessEntity();
        http.post().uri("/orders").header("Idempotency-Key", "k1").retrieve().toBodilessEntity();
        http.post()
                .uri("/actuator/drills/hedged")
                .contentType(MediaType.APPLICATION_JSON)
                .body(Map.of("fault", "error", "duration", "30m"))
                .retrieve()
                .toBodilessEntity();
        // A response is counted after its caller has it.
        await().until(() -> actuator("completeness").at("/responses/total").asInt() == 2);
        await().until(() -> actuator("ballast/state").at("/shedding/inFlight").asInt() == 0);
    }

    private static void useEveryPolicy(Shop.Services services) {
        services.unstorable(() -> {});
        services.limited();
        services.hedged();
        services.throttled();
        services.bounded();
        services.rated();
        assertThatException().isThrownBy(services::rated);
        assertThatException().isThrownBy(services::retried);
        assertThatException().isThrownBy(services::broken);
        assertThatException().isThrownBy(services::broken);
    }

    @AfterAll
    static void stop() {
        rootLogger().detachAppender(APPENDER);
        if (shop != null) {
            shop.close();
        }
        if (redis != null) {
            redis.close();
        }
    }

    @Test
    void meters() {
        Snapshot.assertMatches(
                "meters",
                shop.getBean(MeterRegistry.class).getMeters().stream()
                        .map(Meter::getId)
                        .filter(id -> id.getName().matches("(resilience|degraded)\\..*"))
                        .map(id -> id.getName() + " " + id.getType() + " "
                                + id.getTags().stream()
                                        .map(tag -> tag.getKey() + "=" + tag.getValue())
                                        .toList()
                                + " " + id.getDescription()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "resilience",
                "degradations",
                "completeness",
                "criticality",
                "drills",
                "health/resilience",
                "ballast/state"
            })
    void endpoint(String path) {
        Snapshot.assertMatches("endpoint-" + path.replace('/', '-'), leaves("", "", actuator(path)));
    }

    @Test
    void redisKeys() {
        StringRedisTemplate template = new StringRedisTemplate(redis.connections());
        // Stale values are written in the background.
        await().until(() -> template.keys("*").size() >= 4);

        Snapshot.assertMatches("redis-keys", template.keys("*").stream().map(key -> key + " " + template.type(key)));
    }

    @ParameterizedTest
    @CsvSource({
        "Degradation started, dev.ballast.resilience.internal.degradation.Ledger",
        "[unknown-property], dev.ballast.resilience.internal.observation.Findings",
        "Services.unstorable, dev.ballast.resilience.spring.internal.stalestore"
    })
    void aLogLineComesFromItsLogger(String text, String logger) {
        await().untilAsserted(() -> assertThat(LOG)
                .filteredOn(event -> event.getFormattedMessage().contains(text))
                .anyMatch(event -> (event.getLoggerName() + ".").startsWith(logger + ".")));
    }

    /** One line for each value, with its path. The history of the last hour is a series, and so has only a shape. */
    private static Stream<String> leaves(String path, String name, JsonNode node) {
        if (node.isObject() && !node.isEmpty()) {
            // That field comes after ten seconds, which a slow run may take.
            return node.propertyStream()
                    .filter(field -> !field.getKey().equals("noCallsSince"))
                    .flatMap(field -> leaves(path + "/" + field.getKey(), field.getKey(), field.getValue()));
        }
        if (node.isArray() && !node.isEmpty()) {
            return IntStream.range(0, node.size())
                    .boxed()
                    .flatMap(i -> leaves(path + "/" + label(name, i, node.get(i)), name, node.get(i)));
        }
        boolean changes = CHANGING.contains(name) || path.startsWith("/last") || path.contains("/latency/");
        return Stream.of(path + " = " + (changes ? node.getNodeType() : node));
    }

    /** An element goes by its name where it has one, so that a new one does not shift the lines of the others. */
    private static String label(String array, int index, JsonNode element) {
        if (element.has("code")) {
            return element.get("code").asText() + "@" + element.get("place").asText();
        }
        return array.equals("lastHour") ? "*" : element.path("name").asText(String.valueOf(index));
    }

    private static JsonNode actuator(String path) {
        return http.get().uri("/actuator/" + path).retrieve().body(JsonNode.class);
    }

    private static Logger rootLogger() {
        return (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    }
}
