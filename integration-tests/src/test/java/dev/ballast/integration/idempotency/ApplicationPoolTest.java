package dev.ballast.integration.idempotency;

import static dev.ballast.integration.idempotency.KeyedClient.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.ballast.integration.app.Scenario;
import dev.ballast.resilience.annotation.Idempotent;
import dev.ballast.resilience.spring.servers.PostgresServer;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Under open-in-view, a handler whose argument is an entity holds a connection before its key is claimed. */
@Scenario
@TestPropertySource(
        properties = {
            "resilience.idempotency.store=jdbc",
            "resilience.idempotency.lease=900ms",
            "resilience.idempotency.store-timeout=20s"
        })
@DirtiesContext // Its probes must not meet the faults of later scenarios.
class ApplicationPoolTest {
    private static final String PATH = "/idempotency/accounts/1/charges";

    @Autowired
    IdempotencyAccounts accounts;

    @Autowired
    DataSource dataSource;

    @Autowired
    MeterRegistry meters;

    private KeyedClient client;

    @BeforeEach
    void setUp(@LocalServerPort int port) {
        client = new KeyedClient(port);
        accounts.save(new IdempotencyAccount());
        Charges.RUNS.set(0);
    }

    @AfterEach
    void letHandlersEnd() {
        Charges.open.complete(null);
    }

    @Test
    void everyRequestOfABurstRunsOnceAndIsCounted() {
        List<String> keys = keys(30);
        List<String> first = bodiesOf(start(keys));
        double replayed = replayed();

        assertThat(bodiesOf(start(keys))).isEqualTo(first).doesNotHaveDuplicates();
        assertThat(Charges.RUNS).hasValue(30);
        assertThat(replayed() - replayed).isEqualTo(30);
        assertThat(meters.get("hikaricp.connections.max").gauge().value()).isEqualTo(10);
        assertThat(client.get("/actuator/health/resilience"))
                .contains("\"idempotency\":{\"store\":\"jdbc\",\"state\":\"available\",\"unsavedResponses\":0}");
        assertThat(client.get("/actuator/resilience")).doesNotContain("idempotency-shared-pool");
    }

    @Test
    void handlersThatFillThePoolKeepTheirLeases() throws SQLException {
        Charges.open = new CompletableFuture<>();
        List<String> keys = keys(10);
        List<CompletableFuture<HttpResponse<String>>> running = start(keys);
        patiently().until(() -> Charges.RUNS.get() == 10);
        HikariDataSource pool = dataSource.unwrap(HikariDataSource.class);
        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isEqualTo(pool.getMaximumPoolSize());

        JdbcTemplate direct = new JdbcTemplate(PostgresServer.shared().dataSource());
        OffsetDateTime full = direct.queryForObject("SELECT now()", OffsetDateTime.class);
        String renewed = "SELECT count(*) FROM ballast_idempotency WHERE response IS NULL"
                + " AND lease_until > CAST(? AS TIMESTAMPTZ) + INTERVAL '2 seconds'";
        patiently().until(() -> direct.queryForObject(renewed, Integer.class, full) >= 10);
        Charges.open.complete(null);

        assertThat(bodiesOf(running)).isEqualTo(bodiesOf(start(keys)));
        assertThat(Charges.RUNS).hasValue(10);
    }

    private double replayed() {
        return meters.get("resilience.idempotency.requests")
                .tags("store", "jdbc", "outcome", "replayed")
                .functionCounter()
                .count();
    }

    private static List<String> keys(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> UUID.randomUUID().toString())
                .toList();
    }

    private List<CompletableFuture<HttpResponse<String>>> start(List<String> keys) {
        return keys.stream().map(key -> client.start(PATH, key)).toList();
    }

    private static List<String> bodiesOf(List<CompletableFuture<HttpResponse<String>>> calls) {
        List<HttpResponse<String>> responses =
                calls.stream().map(CompletableFuture::join).toList();
        assertThat(responses).extracting(HttpResponse::statusCode).containsOnly(200);
        return responses.stream().map(HttpResponse::body).toList();
    }
}

@Entity
class IdempotencyAccount {
    @Id
    Long id = 1L;
}

interface IdempotencyAccounts extends JpaRepository<IdempotencyAccount, Long> {}

@RestController("idempotencyCharges")
class Charges {
    static final AtomicInteger RUNS = new AtomicInteger();
    static volatile CompletableFuture<Void> open = CompletableFuture.completedFuture(null);

    @Idempotent
    @PostMapping("/idempotency/accounts/{account}/charges")
    String charge(@PathVariable("account") IdempotencyAccount account) {
        int run = RUNS.incrementAndGet();
        open.join();
        return "charge " + run + " of account " + account.id;
    }
}
