package example.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.TimeLimitException;
import example.support.Examples;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

class SlowQueryTest {
    private static final int CALLS = 20;

    @Test
    @Timeout(60)
    void threeQueriesAreCancelledSeventeenAreRejectedAndAllCallsAreAnswered() throws Exception {
        String[] properties = RecipeProperties.asLines(RecipeProperties.of("slow-query.md"));
        ExecutorService threads = Executors.newFixedThreadPool(CALLS);
        try (var application = Examples.start(List.of(BestSellers.class), properties)) {
            JdbcTemplate jdbc = application.getBean(JdbcTemplate.class);
            BestSellers bestSellers = application.getBean(BestSellers.class);
            sell(jdbc, 1);
            assertThat(bestSellers.in("boats")).containsExactly("A-1");

            sell(jdbc, 100_000_000_000L);
            CyclicBarrier together = new CyclicBarrier(CALLS);
            List<Future<List<String>>> answers = threads.invokeAll(IntStream.range(0, CALLS)
                    .<Callable<List<String>>>mapToObj(i -> () -> {
                        together.await();
                        return bestSellers.in(i % 2 == 0 ? "boats" : "oars");
                    })
                    .toList());

            for (int i = 0; i < CALLS; i++) {
                assertThat(answers.get(i).get()).isEqualTo(i % 2 == 0 ? List.of("A-1") : List.of());
            }
            MeterRegistry meters = application.getBean(MeterRegistry.class);
            assertThat(count(meters, "resilience.rejections", "reason", "bulkhead-full"))
                    .isEqualTo(17);
            assertThat(count(meters, "resilience.calls", "outcome", "degraded")).isEqualTo(CALLS);
            assertThat(meters.get("hikaricp.connections.active").gauge().value())
                    .isZero();
            assertThat(jdbc.queryForList(
                            "select 1 from information_schema.sessions where executing_statement like 'select sku%'"))
                    .isEmpty();

            TransactionTemplate transaction = application.getBean(TransactionTemplate.class);
            assertThatThrownBy(() -> transaction.execute(status -> bestSellers.in("boats")))
                    .isInstanceOf(TimeLimitException.class);
        } finally {
            threads.shutdownNow();
        }
    }

    /** The database computes these rows for each query, so that many of them make it slow. */
    private static void sell(JdbcTemplate jdbc, long rows) {
        jdbc.execute("create or replace view sale as select casewhen(mod(x, 2) = 1, 'boats', 'oars') category,"
                + " 'A-' || mod(x, 10) sku, 1 quantity from system_range(1, " + rows + ")");
    }

    private static double count(MeterRegistry meters, String name, String... tags) {
        return meters.get(name).tags(tags).functionCounter().count();
    }
}
