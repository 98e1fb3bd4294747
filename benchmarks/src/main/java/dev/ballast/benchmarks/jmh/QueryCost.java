package dev.ballast.benchmarks.jmh;

import com.zaxxer.hikari.HikariDataSource;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/**
 * What watching a data source adds to a trivial query. The argument is a JDBC URL.
 *
 * <p>The differences are smaller than a database's drift from one second to the next, which rules out JMH's separate
 * runs. So the variants take turns on one connection, and each turn is compared with the bare pool's turn beside it.
 */
public final class QueryCost {

    private static final int QUERIES_PER_TURN = 100;
    private static final Duration WARM_UP = Duration.ofSeconds(20);
    private static final Duration MEASURED = Duration.ofSeconds(30);

    private QueryCost() {}

    public static void main(String[] arguments) throws SQLException {
        if (arguments.length != 1) {
            throw new IllegalArgumentException("Give a JDBC URL, such as jdbc:h2:mem:test");
        }
        try (ConfigurableApplicationContext context = Applications.start(Pool.class, "url=" + arguments[0])) {
            DataSource watched = context.getBean(DataSource.class);
            DataSource bare = (DataSource) Objects.requireNonNull(AopProxyUtils.getSingletonTarget(watched));
            DataSource peer = ProxyDataSourceBuilder.create(bare).build();
            Guard<Integer> guard = context.getBean(Ballast.class)
                    .<Integer>guard("database")
                    .retry()
                    .timeLimit(limit -> limit.attempt(Duration.ofSeconds(10)))
                    .build();
            List<Variant> variants = List.of(
                    new Variant("The bare pool", () -> query(bare)),
                    new Variant("Ballast, outside protected calls", () -> query(watched)),
                    new Variant("Ballast, with a retry and a time limit", () -> guard.call(() -> query(watched))),
                    new Variant("datasource-proxy, with no listener", () -> query(peer)));

            measure(variants, WARM_UP);
            print(variants, measure(variants, MEASURED));
        }
    }

    private static int query(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement("select 1");
                ResultSet rows = statement.executeQuery()) {
            return rows.next() ? rows.getInt(1) : 0;
        }
    }

    private static Turns measure(List<Variant> variants, Duration duration) throws SQLException {
        return Turns.measure(
                variants.stream()
                        .<Guard.Work<?, SQLException>>map(Variant::query)
                        .toList(),
                1,
                QUERIES_PER_TURN,
                duration);
    }

    private static void print(List<Variant> variants, Turns turns) {
        System.out.printf("| Variant | A query | More than the bare pool |%n|---|--:|--:|%n");
        for (int i = 0; i < variants.size(); i++) {
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f ns | %,.0f ns, %.1f%% |%n",
                    variants.get(i).name,
                    turns.nanos(i),
                    turns.extraNanos(i),
                    turns.extraPercent(i));
        }
    }

    private record Variant(String name, Guard.Work<Integer, SQLException> query) {}

    static class Pool {

        @Bean
        HikariDataSource dataSource(Environment environment) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(environment.getRequiredProperty("url"));
            pool.setMaximumPoolSize(1);
            return pool;
        }
    }
}
