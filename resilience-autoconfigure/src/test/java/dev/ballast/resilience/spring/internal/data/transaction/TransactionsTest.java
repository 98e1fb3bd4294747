package dev.ballast.resilience.spring.internal.data.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.VirtualTime;
import dev.ballast.resilience.spring.internal.method.advice.Apps;
import dev.ballast.resilience.spring.servers.PostgresServer;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** On a real PostgreSQL, whose data source is no bean here, so that only the transaction manager reports. */
class TransactionsTest {

    private static DataSource database;
    private static JdbcTemplate jdbc;

    @BeforeAll
    static void createTables() {
        database = PostgresServer.shared().dataSource();
        jdbc = new JdbcTemplate(database);
        jdbc.execute("""
                create table stock (id int primary key);
                insert into stock values (1);
                create table entries (at_commit text);
                create function at_commit() returns trigger language plpgsql as $$ begin
                  if new.at_commit = 'conflict' then raise exception using errcode = '40001'; end if;
                  if new.at_commit = 'crash' then perform pg_terminate_backend(pg_backend_pid()); perform pg_sleep(30); end if;
                  return null;
                end $$;
                create constraint trigger at_commit after insert on entries initially deferred for each row execute function at_commit();
                """);
    }

    @BeforeEach
    void empty() {
        jdbc.update("delete from entries");
    }

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement
    static class Transacted {}

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement(order = 0)
    static class TransactedFirst {}

    static class Service {
        @Retryable
        @Transactional
        public void write(Runnable statements) {
            statements.run();
        }

        @Degradable
        @Retryable
        @Transactional
        public void optional(Runnable statements) {
            statements.run();
        }

        @Degradable
        @Retryable
        public void around(Runnable work) {
            work.run();
        }

        @Retryable(idempotency = Idempotency.NATURAL)
        public void natural(Runnable work) {
            work.run();
        }

        @Transactional(readOnly = true)
        public void read() {
            jdbc.execute("select 1");
        }

        @TimeLimit(attempt = "200ms", isolate = true)
        @Transactional
        public void isolated(Runnable statements) {
            statements.run();
        }
    }

    static class Audit {

        @Degradable
        @Retryable
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public void record(Runnable statements) {
            statements.run();
        }
    }

    private final List<Long> transactions = new CopyOnWriteArrayList<>();

    private static ApplicationContextRunner app(Class<?> configuration, PlatformTransactionManager manager) {
        return Apps.with(Apps.real(), Service.class)
                .withBean(PlatformTransactionManager.class, () -> manager)
                .withUserConfiguration(configuration);
    }

    private static void with(PlatformTransactionManager manager, BiConsumer<Service, TransactionTemplate> test) {
        app(Transacted.class, manager).run(context -> {
            assertThat(context.getBean(Engine.class).findings().all()).isEmpty();
            test.accept(context.getBean(Service.class), new TransactionTemplate(manager));
            assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
        });
    }

    private static void with(BiConsumer<Service, TransactionTemplate> test) {
        with(new JdbcTransactionManager(database), test);
    }

    /** One reports a failed commit as a data access exception and then rolls back; the other does neither. */
    static Stream<PlatformTransactionManager> managers() {
        return Stream.of(new JdbcTransactionManager(database), new DataSourceTransactionManager(database));
    }

    private void insert(String atCommit) {
        transactions.add(
                jdbc.queryForObject("insert into entries values (?) returning txid_current()", Long.class, atCommit));
    }

    private void insertAndMeetOneLockConflict() {
        insert("fine");
        try (Connection rival = database.getConnection();
                java.sql.Statement statement = rival.createStatement()) {
            rival.setAutoCommit(false);
            if (transactions.size() == 1) {
                statement.execute("select * from stock for update");
            }
            jdbc.execute("select * from stock for update nowait");
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private static int rows() {
        return jdbc.queryForObject("select count(*) from entries", Integer.class);
    }

    @Test
    void eachAttemptHasItsOwnTransaction() {
        with((service, caller) -> service.write(this::insertAndMeetOneLockConflict));

        assertThat(transactions).hasSize(2).doesNotHaveDuplicates();
        assertThat(rows()).isEqualTo(1);
    }

    @Test
    void withinTheCallersTransactionAConflictIsNeitherRetriedNorHidden() {
        with((service, caller) -> {
            for (Consumer<Runnable> method :
                    List.<Consumer<Runnable>>of(service::write, service::optional, service::around)) {
                transactions.clear();
                Throwable thrown = catchThrowable(
                        () -> caller.executeWithoutResult(status -> method.accept(this::insertAndMeetOneLockConflict)));
                assertThat(thrown)
                        .isInstanceOf(DataAccessException.class)
                        .hasMessageContaining("could not obtain lock");
                assertThat(thrown.getSuppressed()).singleElement().asString().contains("in-transaction");
                assertThat(transactions).hasSize(1);
            }
        });
        assertThat(rows()).isZero();
    }

    @Test
    void aMethodWithANewTransactionIsRetriedAndReplacedWithinTheCallers() {
        PlatformTransactionManager manager = new JdbcTransactionManager(database);
        app(Transacted.class, manager)
                .withBean(Audit.class)
                .run(context -> new TransactionTemplate(manager).executeWithoutResult(status -> {
                    context.getBean(Audit.class).record(this::insertAndMeetOneLockConflict);
                    context.getBean(Audit.class).record(() -> jdbc.execute("select * from missing"));
                    insert("fine");
                }));

        assertThat(transactions).hasSize(3).doesNotHaveDuplicates();
        assertThat(rows()).isEqualTo(2);
    }

    @Test
    void aNewTransactionThatBeganOutsideThePipelineIsDoomedLikeAnyOther() {
        app(TransactedFirst.class, new JdbcTransactionManager(database))
                .withBean(Audit.class)
                .run(context -> assertThatThrownBy(
                                () -> context.getBean(Audit.class).record(this::insertAndMeetOneLockConflict))
                        .isInstanceOf(DataAccessException.class));

        assertThat(transactions).hasSize(1);
    }

    @Test
    void theLayerOutsideTheTransactionRetries() {
        with((service, caller) -> service.write(() -> service.write(this::insertAndMeetOneLockConflict)));

        assertThat(transactions).hasSize(2).doesNotHaveDuplicates();
        assertThat(rows()).isEqualTo(1);
    }

    @Test
    void anyFailureThatMarksTheTransactionIsNotHiddenButAnotherIs() {
        with((service, caller) -> {
            Runnable down = () -> {
                throw Apps.outage();
            };
            assertThatThrownBy(() -> caller.executeWithoutResult(status -> service.optional(down)))
                    .isInstanceOf(UncheckedIOException.class);
            caller.executeWithoutResult(status -> {
                insert("fine");
                service.around(down);
            });
        });
        assertThat(rows()).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource("managers")
    void aCommitThatTheDatabaseRefusedIsRetried(PlatformTransactionManager manager) {
        with(manager, (service, caller) -> service.write(() -> insert(transactions.isEmpty() ? "conflict" : "fine")));

        assertThat(transactions).hasSize(2);
        assertThat(rows()).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource("managers")
    void aConnectionLostAtCommitIsAnUnknownOutcome(PlatformTransactionManager manager) {
        with(
                manager,
                (service, caller) -> assertThatThrownBy(() -> service.optional(() -> insert("crash")))
                        .isInstanceOf(UnknownOutcomeException.class));

        assertThat(transactions).hasSize(1);
    }

    @Test
    void aFailureAfterACommitIsRepeatedOnlyIfTheMethodSaysThatIsSafe() {
        with((service, caller) -> {
            Runnable commitThenFail = () -> {
                service.write(() -> insert("fine"));
                throw Apps.outage();
            };
            assertThatThrownBy(() -> service.around(commitThenFail))
                    .isInstanceOf(UnknownOutcomeException.class)
                    .hasCauseInstanceOf(UncheckedIOException.class);
            assertThat(rows()).isEqualTo(1);
            assertThatThrownBy(() -> service.natural(commitThenFail)).isInstanceOf(UncheckedIOException.class);
            assertThat(rows()).isEqualTo(4);
        });
    }

    @Test
    void aReadOnlyTransactionIsNoEffect() {
        AtomicInteger attempts = new AtomicInteger();
        with((service, caller) -> service.around(() -> {
            attempts.incrementAndGet();
            service.read();
            throw Apps.outage();
        }));
        assertThat(attempts).hasValue(3);
    }

    @Test
    void isolatedWorkThatWasGivenUpOnDoesNotCommit() {
        CompletableFuture<Void> callerLeft = new CompletableFuture<>();
        CompletableFuture<Integer> ended = new CompletableFuture<>();
        VirtualTime time = new VirtualTime();
        Platform virtual = time.platform(1);
        CompletableFuture<Void> inserted = new CompletableFuture<>();
        Executor isolated = task -> {
            new Thread(task).start();
            inserted.orTimeout(30, TimeUnit.SECONDS).join();
        };
        app(Transacted.class, new JdbcTransactionManager(database))
                .withBean(
                        Platform.class,
                        () -> new Platform(
                                time,
                                time,
                                time,
                                virtual.random(),
                                isolated,
                                virtual.continuations(),
                                task -> {},
                                virtual.carrier()))
                .run(context -> {
                    assertThatThrownBy(() -> context.getBean(Service.class).isolated(() -> {
                                insert("fine");
                                TransactionSynchronizationManager.registerSynchronization(
                                        new TransactionSynchronization() {
                                            @Override
                                            public void afterCompletion(int status) {
                                                ended.complete(status);
                                            }
                                        });
                                inserted.complete(null);
                                callerLeft.join();
                            }))
                            .isInstanceOf(TimeLimitException.class);
                    callerLeft.complete(null);
                    assertThat(ended.get(30, TimeUnit.SECONDS))
                            .isEqualTo(TransactionSynchronization.STATUS_ROLLED_BACK);
                });
        assertThat(rows()).isZero();
    }

    @Test
    void aTransactionOutsideThePipelineIsReported() {
        app(TransactedFirst.class, new JdbcTransactionManager(database))
                .run(context -> assertThat(
                                context.getBean(Engine.class).findings().all())
                        .hasSize(3)
                        .allSatisfy(finding -> assertThat(finding.code() + finding.fix())
                                .contains("advice-order", "@EnableTransactionManagement")));
    }

    @Test
    void aLaterRefusalDoesNotExplainALostCommit() {
        with((service, caller) -> assertThatThrownBy(() -> service.around(() -> {
                    assertThatThrownBy(() -> caller.executeWithoutResult(status -> insert("crash")))
                            .isNotNull();
                    jdbc.execute("do $$ begin raise exception using errcode = '40001'; end $$");
                }))
                .isInstanceOf(UnknownOutcomeException.class));

        assertThat(transactions).hasSize(1);
    }
}
