package dev.ballast.benchmarks.jmh;

import com.zaxxer.hikari.HikariDataSource;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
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

    /** For each round, the nanoseconds of a query in each variant. */
    private static List<double[]> measure(List<Variant> variants, Duration duration) throws SQLException {
        List<double[]> rounds = new ArrayList<>();
        for (long end = System.nanoTime() + duration.toNanos(); System.nanoTime() - end < 0; ) {
            double[] round = new double[variants.size()];
            for (int turn = 0; turn < round.length; turn++) {
                int variant = (turn + rounds.size()) % round.length;
                long began = System.nanoTime();
                for (int i = 0; i < QUERIES_PER_TURN; i++) {
                    Applications.expect(1, variants.get(variant).query.call());
                }
                round[variant] = (System.nanoTime() - began) / (double) QUERIES_PER_TURN;
            }
            rounds.add(round);
        }
        return rounds;
    }

    private static void print(List<Variant> variants, List<double[]> rounds) {
        System.out.printf("| Variant | A query | More than the bare pool |%n|---|--:|--:|%n");
        for (int i = 0; i < variants.size(); i++) {
            int variant = i;
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f ns | %,.0f ns, %.1f%% |%n",
                    variants.get(i).name,
                    median(rounds, round -> round[variant]),
                    median(rounds, round -> round[variant] - round[0]),
                    median(rounds, round -> 100 * (round[variant] / round[0] - 1)));
        }
    }

    private static double median(List<double[]> rounds, ToDoubleFunction<double[]> figure) {
        return rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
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
