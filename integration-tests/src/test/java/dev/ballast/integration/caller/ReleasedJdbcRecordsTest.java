package dev.ballast.integration.caller;

import dev.ballast.resilience.spring.servers.PostgresServer;
import org.junit.jupiter.api.BeforeAll;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.test.context.TestPropertySource;

@TestPropertySource(properties = {"spring.application.name=released", "resilience.idempotency.store=jdbc"})
class ReleasedJdbcRecordsTest extends ReleasedRecordsContract {
    @BeforeAll
    static void restoreTheTable() {
        new ResourceDatabasePopulator(new ClassPathResource("released-0.1.0/postgres.sql"))
                .execute(PostgresServer.shared().dataSource());
    }
}
