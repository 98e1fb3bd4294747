package dev.ballast.resilience.manual.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.conventions.Manual;
import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.spring.internal.config.properties.AnyName;
import dev.ballast.resilience.spring.servers.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every block of configuration in the manual starts an application, which knows all its keys. */
@Tag("slow")
class PropertyBlocksTest {
    /** The pages whose dependencies are declared in another module, where their own tests run. */
    private static final Set<String> WITH_OWN_NAMES =
            Set.of("spring-cloud.md", "batch-job.md", "slow-query.md", "vendor-sdk.md");

    @TempDir
    Path directory;

    /** The dependencies that the manual's examples name. */
    static class Prices {
        @TimeLimit(attempt = "1s")
        @ServeStale(ifError = "1h")
        public String of(String sku) {
            return "9.99";
        }
    }

    @Retryable
    @CircuitBreaker
    @TimeLimit(attempt = "1s")
    @Degradable
    static class Reviews {
        public List<String> export() {
            return List.of("Floats.");
        }

        public List<String> search(String text) {
            return export();
        }
    }

    static class LibraryClient {
        public String findOne() {
            return "found";
        }
    }

    /** The classifier that the migration guides name. */
    static class EveryException implements FailureClassifier {
        @Override
        public FailureKind classify(Throwable failure) {
            return FailureKind.FAILED;
        }
    }

    /** What the text around such a block tells its reader to add. */
    private static boolean needs(Manual.Block block, Starter starter) {
        return switch (starter) {
            case WEB_AND_ACTUATOR -> true;
            case JDBC -> block.text().contains("jdbc");
            case REDIS -> block.text().contains("redis");
            case LOAD_BALANCER -> block.text().contains("outlier-ejection");
        };
    }

    static List<Manual.Block> blocks() {
        return Manual.blocks();
    }

    @ParameterizedTest
    @MethodSource("blocks")
    void theBlockStartsAnApplication(Manual.Block block) throws IOException {
        assertThat(block.language()).as("the language of " + block).isIn("properties", "yaml", "yml");
        Set<Starter> starters = Stream.of(Starter.values())
                .filter(starter -> needs(block, starter))
                .collect(Collectors.toSet());
        Map<String, Class<?>> beans = new HashMap<>(Map.of(
                "prices", Prices.class,
                "reviews", Reviews.class,
                "everyException", EveryException.class,
                "searchClient", LibraryClient.class,
                "legacySdk", LibraryClient.class));
        if (WITH_OWN_NAMES.stream().anyMatch(block.place()::startsWith)) {
            beans.put("breakers", AnyName.class);
        }
        Application.Parts parts = new Application.Parts(
                starters, beans, null, starters.contains(Starter.REDIS) ? RedisServer.shared() : null);

        try (Application application =
                new Application(directory, parts, Configuration.file(block.language(), block.text()))) {
            assertThat(application.unknownProperties()).isEmpty();
            assertThat(application
                            .page(application.bean(Reviews.class).export()::toString)
                            .body())
                    .isEqualTo("[Floats.]");
        }
    }
}
