package dev.ballast.integration.idempotency;

import static dev.ballast.integration.idempotency.KeyedClient.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.spring.servers.Programs;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@Tag("once")
@ExtendWith(OutputCaptureExtension.class)
class RedisClusterTest {

    @Test
    void aClusterKeepsRecordsAndIsReportedIfItEvicts(@TempDir Path directory, CapturedOutput output)
            throws IOException {
        int port = Programs.freePort();
        Process node = startNode(port, directory);
        try (RedisClient client = RedisClient.create("redis://127.0.0.1:" + port)) {
            RedisCommands<String, String> admin = client.connect().sync();
            admin.clusterAddSlots(IntStream.range(0, 16_384).toArray());
            patiently().until(() -> admin.clusterInfo().contains("cluster_state:ok"));

            try (Instance instance = Instance.onRedis(
                    port,
                    "spring.data.redis.cluster.nodes=127.0.0.1:" + port,
                    "resilience.idempotency.store-timeout=30s")) {
                assertThat(output).contains("[idempotency-store-evicts]", "maxmemory-policy allkeys-lru");
                assertThat(instance.client().post("/orders/2", "cluster").body())
                        .isEqualTo("xx");
                assertThat(instance.client().post("/orders/2", "cluster").body())
                        .isEqualTo("xx");
                assertThat(Instance.Handlers.runs("cluster")).isOne();
                assertThat(admin.dbsize()).isOne();
            }
        } finally {
            Programs.awaitExit(node.destroyForcibly());
        }
    }

    private static Process startNode(int port, Path directory) throws IOException {
        Path log = directory.resolve("log");
        String settings = """
                bind 127.0.0.1
                port %d
                save ""
                cluster-enabled yes
                cluster-port %d
                cluster-announce-ip 127.0.0.1
                maxmemory 100mb
                maxmemory-policy allkeys-lru
                """.formatted(port, Programs.freePort());
        Path file = Files.writeString(directory.resolve("redis.conf"), settings);
        Process node = new ProcessBuilder(
                        Programs.find("redis-server", List.of()).toString(), file.toString())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        assertThat(Programs.awaitOutput(node, log, "Ready to accept connections"))
                .as(() -> Programs.read(log))
                .isTrue();
        return node;
    }
}
