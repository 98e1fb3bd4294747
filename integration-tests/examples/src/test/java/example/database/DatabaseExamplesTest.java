package example.database;

import static org.assertj.core.api.Assertions.assertThat;

import example.support.Examples;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Public, since H2 calls {@link #deadlockOnce}. */
public class DatabaseExamplesTest {
    private static final AtomicInteger EVALUATIONS = new AtomicInteger();
    private static ConfigurableApplicationContext application;
    private static JdbcTemplate jdbc;

    public static String deadlockOnce(String value) throws SQLException {
        if (EVALUATIONS.incrementAndGet() == 1) {
            throw new SQLException("Deadlock", "40001", 40001);
        }
        return value;
    }

    @BeforeAll
    static void start() {
        application = Examples.start(List.of(Accounts.class, Customers.class));
        jdbc = application.getBean(JdbcTemplate.class);
        jdbc.execute("create alias deadlock_once for 'example.database.DatabaseExamplesTest.deadlockOnce'");
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    @BeforeEach
    void arm() {
        EVALUATIONS.set(0);
    }

    @Test
    void aDeadlockInTheSecondUpdateMovesTheMoneyOnce() {
        jdbc.execute("create table account (id int primary key, cents int,"
                + " trap varchar as (case when cents > 1000 then deadlock_once('x') end))");
        jdbc.execute("insert into account (id, cents) values (1, 1000), (2, 1000)");

        application.getBean(Accounts.class).transfer(1, 2, 100);

        assertThat(EVALUATIONS).hasValue(2);
        assertThat(jdbc.queryForList("select cents from account order by id", Integer.class))
                .containsExactly(900, 1100);
    }

    @Test
    void aRepeatableWriteDoesNotStopTheRetry() {
        jdbc.execute("create table customer (id int primary key, email varchar(40), confirmed boolean)");
        jdbc.execute("insert into customer values (1, 'ada@example.com', false)");
        jdbc.execute("create view contact as select id customer_id, deadlock_once(email) email from customer");

        assertThat(application.getBean(Customers.class).confirm(1)).isEqualTo("ada@example.com");
        assertThat(EVALUATIONS).hasValue(2);
    }
}
