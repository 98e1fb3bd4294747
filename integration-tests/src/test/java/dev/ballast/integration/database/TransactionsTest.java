package dev.ballast.integration.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.ballast.integration.proxy.Fault;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.transaction.support.TransactionTemplate;

/** Only the database's own word clears a commit, and work that was given up commits nothing. */
class TransactionsTest extends DatabaseScenario {

    @Autowired
    @Qualifier("applicationTaskExecutor")
    Executor executor;

    @Test
    void aCommitThatOutlastsTheLimitIsNotRepeated() {
        List<String> references =
                Stream.generate(() -> "slow" + Database.newReference()).limit(6).toList();

        List<CompletableFuture<Throwable>> calls = references.stream()
                .map(each -> CompletableFuture.supplyAsync(
                        () -> failureOf(
                                () -> policies.isolatedRetriedTransaction(() -> orders.save(new PlacedOrder(each)))),
                        executor))
                .toList();
        calls.forEach(CompletableFuture::join);
        await().until(() -> databases.postgres().sleepingQueries() == 0);

        for (int i = 0; i < references.size(); i++) {
            String each = references.get(i);
            boolean unknown = calls.get(i).join() instanceof UnknownOutcomeException;
            await().untilAsserted(
                            () -> assertThat(databases.postgres().orders(each)).isEqualTo(unknown ? 1 : 0));
        }
        assertThat(calls).anyMatch(call -> call.join() instanceof UnknownOutcomeException);
    }

    @ParameterizedTest
    @EnumSource
    void aCommitWhoseAnswerIsLostIsNotRepeated(Database.Kind kind) {
        Database database = databases.get(kind);
        for (TransactionTemplate template : List.of(database.jdbcTransaction, database.jpaTransaction)) {
            for (Consumer<Runnable> method : List.<Consumer<Runnable>>of(policies::retried, policies::neverRepeated)) {
                String order = Database.newReference();
                // Or a connection that the pool is opening would take the fault.
                database.awaitFullPool();

                Throwable thrown = failureOf(() -> method.accept(() -> template.executeWithoutResult(status -> {
                    database.insert(order);
                    database.proxy.arm(Fault.lostResponseTo(""));
                })));

                assertThat(thrown).isInstanceOf(UnknownOutcomeException.class);
                assertThat(database.orders(order)).isEqualTo(1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionLostBeforeTheCommitIsRetried(Database.Kind kind) {
        Database database = databases.get(kind);
        for (TransactionTemplate template : List.of(database.jdbcTransaction, database.jpaTransaction)) {
            String order = Database.newReference();
            database.proxy.arm(Fault.lostResponseTo("after the insert"));

            Throwable thrown = failureOf(() -> policies.retried(() -> template.executeWithoutResult(status -> {
                database.insert(order);
                database.jdbc.execute("select 'after the insert'");
            })));

            assertThat(database.proxy.disarm()).isFalse();
            assertThat(thrown).isNull();
            assertThat(database.orders(order)).isEqualTo(1);
        }
    }

    @Test
    void aJpaCommitThatTheDatabaseRefusedIsRetried() {
        policies.retriedTransaction(() -> jdbc.update(
                "insert into database_orders values (?, ?)",
                (attempts.incrementAndGet() == 1 ? "conflict" : "") + reference,
                reference));

        assertThat(attempts).hasValue(2);
        assertThat(placed()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTransactionOnAnExecutorDoesNotCommitOnceItsAttemptIsGivenUp(boolean writesBeforeTheLimit) {
        CompletableFuture<Void> callEnded = new CompletableFuture<>();
        AtomicInteger working = new AtomicInteger();
        Runnable work = () -> {
            working.incrementAndGet();
            attempts.incrementAndGet();
            try {
                transaction.executeWithoutResult(status -> {
                    if (writesBeforeTheLimit) {
                        insert();
                    }
                    callEnded.join();
                    orders.save(new PlacedOrder(reference));
                });
            } finally {
                working.decrementAndGet();
            }
        };

        Throwable thrown =
                catchThrowable(() -> policies.handedOff(work, executor).join());
        callEnded.complete(null);
        await().until(() -> working.get() == 0);

        assertThat(thrown).hasCauseInstanceOf(TimeLimitException.class);
        assertThat(attempts).hasValue(3);
        assertThat(placed()).isZero();
    }

    @Test
    void workThatAnAttemptStoppedWaitingForDoesNotWriteBesideTheRetryUnlessDetached() {
        CompletableFuture<Void> callEnded = new CompletableFuture<>();
        List<CompletableFuture<Void>> tasks = new CopyOnWriteArrayList<>();
        Runnable lateInsert = () -> {
            callEnded.join();
            insert();
        };

        policies.retried(() -> {
            if (attempts.incrementAndGet() == 1) {
                tasks.add(CompletableFuture.runAsync(lateInsert, executor));
                tasks.add(CompletableFuture.runAsync(Ballast.detached(lateInsert), executor));
                throw new UncheckedIOException(new IOException("down"));
            }
        });
        callEnded.complete(null);

        assertThatThrownBy(tasks.get(0)::join).hasMessageContaining("Ballast.detached");
        tasks.get(1).join();
        assertThat(placed()).isEqualTo(1);
    }

    @Test
    void theFollowUpOfACommittedWriteMayStillWrite() {
        CompletableFuture<Void> callEnded = new CompletableFuture<>();
        List<CompletableFuture<Void>> tasks = new CopyOnWriteArrayList<>();

        Throwable thrown = catchThrowable(() -> policies.retried(thenFail(() -> {
            insert();
            tasks.add(CompletableFuture.runAsync(
                    () -> {
                        callEnded.join();
                        insert();
                    },
                    executor));
        })));
        callEnded.complete(null);
        tasks.get(0).join();

        assertThat(thrown).isInstanceOf(UnknownOutcomeException.class);
        assertThat(placed()).isEqualTo(2);
    }

    @Test
    void writesInTheCallersTransactionAreNotRepeated() {
        for (Runnable write : List.<Runnable>of(this::insert, () -> orders.save(new PlacedOrder(reference)))) {
            transaction.executeWithoutResult(status -> assertThat(
                            catchThrowable(() -> policies.retried(thenFail(write)))
                                    .getSuppressed())
                    .singleElement()
                    .asString()
                    .contains("in-transaction"));
        }

        assertThat(attempts).hasValue(2);
        assertThat(placed()).isEqualTo(2);
    }

    @Test
    void aCallThatOnlyReadsInTheCallersTransactionIsRetried() {
        transaction.executeWithoutResult(status -> {
            orders.save(new PlacedOrder(reference));
            insert();
            assertThatThrownBy(() -> policies.retried(thenFail(() -> jdbc.execute("select 1"))))
                    .isInstanceOf(UncheckedIOException.class);
        });

        assertThat(attempts).hasValue(3);
    }

    @Test
    void writesThatWereRolledBackToASavepointAreRetried() {
        Database database = databases.postgres();
        TransactionTemplate nested = new TransactionTemplate(database.jdbcTransaction.getTransactionManager());
        nested.setPropagationBehavior(TransactionTemplate.PROPAGATION_NESTED);
        Runnable work = thenFail(() -> database.insert(reference));

        database.jdbcTransaction.executeWithoutResult(outer -> assertThatThrownBy(
                        () -> policies.retried(() -> nested.executeWithoutResult(inner -> work.run())))
                .isInstanceOf(UncheckedIOException.class));

        assertThat(attempts).hasValue(3);
        assertThat(placed()).isZero();
    }

    @Test
    void aRollbackDoesNotClearWhatMariaDbCannotUndo() {
        Database maria = databases.get(Database.Kind.MARIADB);
        maria.observer.execute("create or replace table database_log (line text) engine = MyISAM");
        Runnable intoMyIsam = () -> {
            maria.insert(reference);
            maria.jdbc.update("insert into database_log values ('x')");
        };
        Runnable beforeASchemaChange = () -> {
            maria.insert(reference);
            maria.jdbc.execute("create or replace table database_scratch (x int)");
        };

        for (Runnable write : List.of(intoMyIsam, beforeASchemaChange)) {
            assertThatThrownBy(() -> policies.retried(() -> maria.jdbcTransaction.executeWithoutResult(
                            status -> thenFail(write).run())))
                    .isInstanceOf(UnknownOutcomeException.class);
        }

        assertThat(attempts).hasValue(2);
        assertThat(maria.orders(reference)).isEqualTo(1);
    }

    @Test
    void anExceptionThatIsAnAnswerArrivesAsItself() {
        assertThatThrownBy(() -> policies.withdraw(orders::count)).isInstanceOf(Policies.NoFunds.class);
        assertThatThrownBy(() -> policies.withdraw(this::insert)).isInstanceOf(Policies.NoFunds.class);
        assertThat(placed()).isEqualTo(1);
    }
}
