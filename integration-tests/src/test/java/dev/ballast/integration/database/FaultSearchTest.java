package dev.ballast.integration.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.integration.proxy.Fault;
import dev.ballast.integration.proxy.Fault.Action;
import dev.ballast.integration.proxy.Fault.Moment;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.UnknownOutcomeException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;

/**
 * Breaks the connection at a random point of a random kind of write. The system properties {@code search.runs} and
 * {@code search.seed} set the runs for each database and the seed.
 */
class FaultSearchTest extends DatabaseScenario {

    private static final int RUNS = Integer.getInteger("search.runs", 30);
    private static final long SEED = Long.getLong("search.seed", 1);
    private static final Duration LIMIT = Duration.ofMillis(120);
    private static final Duration DELAY = Duration.ofMillis(200);

    enum Write {
        AUTO_COMMIT,
        JDBC_TRANSACTION,
        JPA_TRANSACTION
    }

    enum Limit {
        NONE,
        INLINE,
        ISOLATED
    }

    enum Driver {
        BLOCKING,
        FUTURE_ON_EXECUTOR
    }

    /** @param request which of the requests that the driver sends is struck, from 1 */
    record Run(Write write, Idempotency mode, Limit limit, Driver driver, int request, Moment moment, Action action) {}

    record Outcome(Run run, String reference, Throwable failure, int attempts, boolean struck) {}

    @Autowired
    Ballast ballast;

    @Autowired
    @Qualifier("applicationTaskExecutor")
    Executor executor;

    private final AtomicInteger working = new AtomicInteger();

    @ParameterizedTest
    @EnumSource
    void noWriteHappensTwiceOrPassesForAPlainFailure(Database.Kind kind) {
        Database database = databases.get(kind);
        Random random = new Random(SEED * 31 + kind.ordinal());

        List<Outcome> outcomes = Stream.generate(() -> draw(random, kind))
                .limit(RUNS)
                .map(run -> perform(database, run))
                .toList();

        assertThat(outcomes).allSatisfy(outcome -> {
            int orders = database.orders(outcome.reference);
            if (outcome.failure instanceof UnknownOutcomeException) {
                assertThat(orders).isBetween(0, 1);
            } else {
                assertThat(orders).isEqualTo(outcome.failure == null ? 1 : 0);
            }
        });
        assertThat(outcomes)
                .as("a search that reaches both sides of the commit")
                .anyMatch(outcome -> outcome.failure instanceof UnknownOutcomeException)
                .anyMatch(outcome -> outcome.failure == null && outcome.attempts > 1);
        System.out.printf(
                "%s: %d runs, %d struck, %d retried, %d unknown%n",
                kind,
                RUNS,
                outcomes.stream().filter(Outcome::struck).count(),
                outcomes.stream().filter(outcome -> outcome.attempts > 1).count(),
                outcomes.stream()
                        .filter(outcome -> outcome.failure instanceof UnknownOutcomeException)
                        .count());
    }

    private static Run draw(Random random, Database.Kind kind) {
        Write write = pick(random, Write.values());
        if (kind == Database.Kind.MARIADB_FAILOVER && write == Write.AUTO_COMMIT) {
            // After a failover this driver sends an auto-commit statement again by itself.
            write = Write.JDBC_TRANSACTION;
        }
        int requests = write == Write.AUTO_COMMIT ? 2 : kind == Database.Kind.POSTGRES ? 3 : 5;
        return new Run(
                write,
                pick(random, Idempotency.AUTO, Idempotency.AUTO, Idempotency.KEYED, Idempotency.NONE),
                pick(random, Limit.values()),
                pick(random, Driver.values()),
                1 + random.nextInt(requests),
                pick(random, Moment.values()),
                pick(random, Action.values()));
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private Outcome perform(Database database, Run run) {
        String order = Database.newReference();
        AtomicInteger requests = new AtomicInteger();
        attempts.set(0);
        Runnable work = () -> {
            working.incrementAndGet();
            attempts.incrementAndGet();
            try {
                write(database, run.write, order);
            } finally {
                working.decrementAndGet();
            }
        };
        Guard<Void> guard = guard(run);
        database.proxy.arm(
                new Fault(piece -> requests.incrementAndGet() == run.request, run.moment, run.action, DELAY));

        Throwable failure = failureOf(() -> {
            if (run.driver == Driver.BLOCKING) {
                guard.call(() -> {
                    work.run();
                    return null;
                });
            } else {
                guard.callAsync(() -> CompletableFuture.runAsync(work, executor))
                        .join();
            }
        });

        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> working.get() == 0 && database.proxy.settled());
        return new Outcome(
                run,
                order,
                failure instanceof CompletionException ? failure.getCause() : failure,
                attempts.get(),
                !database.proxy.disarm());
    }

    private Guard<Void> guard(Run run) {
        Guard.Builder<Void> guard = ballast.<Void>guard("database")
                .named(run.mode + " " + run.limit)
                .retry(retry -> retry.idempotency(run.mode));
        return (run.limit == Limit.NONE
                        ? guard
                        : guard.timeLimit(limit -> limit.attempt(LIMIT).isolate(run.limit == Limit.ISOLATED)))
                .build();
    }

    /** The insert, and after it a read that can fail too. */
    private static void write(Database database, Write write, String order) {
        Runnable statements = () -> {
            if (write == Write.JPA_TRANSACTION) {
                database.entities.persist(new PlacedOrder(order));
            } else {
                database.insert(order);
            }
            database.jdbc.execute("select 1");
        };
        switch (write) {
            case AUTO_COMMIT -> statements.run();
            case JDBC_TRANSACTION -> database.jdbcTransaction.executeWithoutResult(status -> statements.run());
            case JPA_TRANSACTION -> database.jpaTransaction.executeWithoutResult(status -> statements.run());
        }
    }
}
