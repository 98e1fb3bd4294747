package dev.ballast.integration.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.web.client.RestClient;

/** The application's data source is what it would be without Ballast. */
class DataSourceTest extends DatabaseScenario {

    @Autowired
    HikariDataSource pool;

    @LocalServerPort
    int port;

    @Test
    void keepsItsPoolMetricsAndHealth() {
        RestClient actuator = RestClient.create("http://127.0.0.1:" + port + "/actuator");

        assertThat(actuator.get()
                        .uri("/metrics/hikaricp.connections.max")
                        .retrieve()
                        .body(String.class))
                .contains("10.0");
        assertThat(actuator.get()
                        .uri("/metrics/jdbc.connections.max")
                        .retrieve()
                        .body(String.class))
                .contains("10.0");
        assertThat(actuator.get().uri("/health/db").retrieve().body(String.class))
                .contains("UP", "PostgreSQL");
    }

    @Test
    void unwrapsToTheDriver() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            assertThat(connection.unwrap(PGConnection.class).getBackendPID()).isPositive();
            assertThat(connection.createStatement().getConnection()).isSameAs(connection);
        }
    }

    @Test
    void evictsAConnectionThatItHandedOut() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            Connection physical = (Connection) connection.unwrap(PGConnection.class);
            pool.evictConnection(connection);
            await().until(physical::isClosed);
        }
    }

    /** Boot does this for Flyway and Liquibase. */
    @Test
    void canBeCopied() throws SQLException {
        DataSource simple = DataSourceBuilder.derivedFrom(pool)
                .type(SimpleDriverDataSource.class)
                .build();

        try (HikariDataSource copy =
                (HikariDataSource) DataSourceBuilder.derivedFrom(pool).build()) {
            for (DataSource each : List.of(simple, copy)) {
                assertThat(new JdbcTemplate(each).queryForObject("select 7", Integer.class))
                        .isEqualTo(7);
            }
        }
    }
}
