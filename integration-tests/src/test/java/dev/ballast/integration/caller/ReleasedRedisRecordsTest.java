package dev.ballast.integration.caller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.spring.servers.RedisServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.test.context.TestPropertySource;

/** Stale values too: version 0.1.0 stored one for subject 42, one for a local user and a shared one. */
@TestPropertySource(
        properties = {
            "spring.application.name=released",
            "resilience.idempotency.store=redis",
            "resilience.stale-store.timeout=30s",
            "resilience.dependencies.caller-accounts.stale.store=redis"
        })
class ReleasedRedisRecordsTest extends ReleasedRecordsContract {
    /** A line is a key and its text, or a key, a field of its hash and that field's bytes in hexadecimal. */
    @BeforeAll
    static void restoreTheKeys() throws IOException {
        String dump = new ClassPathResource("released-0.1.0/redis.tsv").getContentAsString(StandardCharsets.UTF_8);
        try (RedisConnection redis = RedisServer.shared().connections().getConnection()) {
            dump.lines().map(line -> line.split("\t")).forEach(cells -> {
                byte[] key = cells[0].getBytes(StandardCharsets.UTF_8);
                byte[] second = cells[1].getBytes(StandardCharsets.UTF_8);
                if (cells.length == 2) {
                    redis.stringCommands().set(key, second);
                } else {
                    redis.hashCommands().hSet(key, second, HexFormat.of().parseHex(cells[2]));
                }
            });
        }
    }

    @Test
    void eachKindOfCallerGetsItsStaleValue() {
        assertThat(subject("east", "42").get("/caller/accounts/old/down")).isEqualTo("forty-two");
        assertThat(localUser("alice").get("/caller/accounts/old/down")).isEqualTo("alice");
        assertThat(new Browser(port).get("/caller/shared/old/down")).isEqualTo("everyone");
    }

    @Test
    void nobodyElseGetsThem() {
        assertThat(Stream.of(subject("east", "43"), localUser("bob"), new Browser(port)))
                .allMatch(other -> other.get("/caller/accounts/old/down").equals("502"));
    }
}
