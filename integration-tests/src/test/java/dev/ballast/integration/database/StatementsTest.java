package dev.ballast.integration.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.engine.Engine;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.data.domain.PageRequest;
import org.springframework.jdbc.core.ConnectionCallback;

/** A statement that may write is an effect, and one that only reads is not. */
class StatementsTest extends DatabaseScenario {

    @Autowired
    Engine engine;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into database_orders values (gen_random_uuid(), '%s')",
                "/* select */ INSERT into database_orders values (gen_random_uuid(), '%s') returning id",
                "with placed as (insert into database_orders values (gen_random_uuid(), '%s') returning 1) select * from placed",
                "select 1; insert into database_orders values (gen_random_uuid(), '%s')",
                "select place_order('%s')",
                "call take_order('%s')",
                "do $$ begin perform place_order('%s'); end $$",
                "explain analyze insert into database_orders values (gen_random_uuid(), '%s')"
            })
    void anAutoCommitWriteIsNotRepeated(String sql) {
        assertWrittenOnce(() -> jdbc.execute(sql.formatted(reference)));
    }

    @Test
    void aBatchIsNotRepeated() {
        assertWrittenOnce(
                () -> jdbc.batchUpdate("insert into database_orders values (gen_random_uuid(), '" + reference + "')"));
    }

    @Test
    void aRepositorysSaveIsNotRepeated() {
        assertWrittenOnce(() -> orders.save(new PlacedOrder(reference)));
    }

    @Test
    void aRowInsertedThroughAResultIsNotRepeated() {
        assertWrittenOnce(() -> jdbc.execute((ConnectionCallback<Object>) connection -> {
            ResultSet rows = connection
                    .createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)
                    .executeQuery("select id, reference from database_orders where false");
            rows.moveToInsertRow();
            rows.updateString(1, Database.newReference());
            rows.updateString(2, reference);
            rows.insertRow();
            return null;
        }));
    }

    @Test
    void aStatementThatWasPreparedBeforeTheCallIsSeen() throws SQLException {
        try (Connection connection = jdbc.getDataSource().getConnection();
                PreparedStatement statement = connection.prepareStatement("select place_order('" + reference + "')")) {
            assertWrittenOnce(
                    () -> assertThat(catchThrowable(statement::execute)).isNull());
        }
    }

    @Test
    void readsAreRetriedWhetherOrNotTheirTransactionIsMarkedReadOnly() {
        Throwable thrown = failureOf(() -> policies.retried(thenFail(() -> {
            jdbc.queryForObject("select count(*) from database_orders where reference <> 'insert (x)'", Integer.class);
            orders.findByReferenceContainingIgnoreCase(reference);
            orders.findAll(PageRequest.of(1, 1));
            transaction.executeWithoutResult(
                    status -> jdbc.execute("select id from database_orders where false for update"));
        })));

        assertThat(thrown).isInstanceOf(UncheckedIOException.class);
        assertThat(attempts).hasValue(3);
    }

    @Test
    void aQueryOfAnUnknownFunctionIsReported() {
        assertWrittenOnce(() -> jdbc.execute("select place_order('" + reference + "')"));

        assertThat(engine.findings().all())
                .filteredOn(finding -> finding.code().equals("query-may-write"))
                .anySatisfy(finding ->
                        assertThat(finding.problem()).contains("place_order").doesNotContain(reference));
    }

    @Test
    void aWriteThatTheDatabaseRefusedIsNoEffect() {
        jdbc.update("insert into database_orders values (?, 'taken')", reference);

        Throwable thrown = failureOf(() -> policies.retried(() -> {
            String id = attempts.incrementAndGet() == 1 ? "conflict" + reference : reference;
            jdbc.update("insert into database_orders values (?, ?)", id, reference);
        }));

        assertThat(thrown).isInstanceOf(DuplicateKeyException.class);
        assertThat(attempts).hasValue(2);
    }

    @Test
    void aRefusedStatementDoesNotClearThoseBeforeItInItsBatch() {
        Database maria = databases.get(Database.Kind.MARIADB);
        String insert = "insert into database_orders values ('" + reference + "', '" + reference + "')";

        assertThat(failureOf(() -> policies.retried(() -> maria.jdbc.batchUpdate(insert, insert))))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(maria.orders(reference)).isEqualTo(1);
    }

    @Test
    void aTriggersErrorOnMariaDbIsNoLostConnection() {
        Database maria = databases.get(Database.Kind.MARIADB);

        failureOf(() -> policies.neverRepeated(() -> {
            attempts.incrementAndGet();
            Ballast.repeatable(() -> maria.jdbc.update("signal sqlstate '45000'"));
        }));

        assertThat(attempts).hasValue(1);
    }

    @Test
    void repeatableWritesDoNotStopARetry() {
        Runnable work = thenFail(() -> {
            Ballast.repeatable(() -> jdbc.update(
                    "insert into database_orders values (?, ?) on conflict do nothing", reference, reference));
        });

        assertThat(failureOf(() -> policies.retried(work))).isInstanceOf(UncheckedIOException.class);
        assertThat(failureOf(() -> policies.retried(
                        thenFail(() -> transaction.executeWithoutResult(status -> catchThrowable(work::run))))))
                .isInstanceOf(UncheckedIOException.class);
        assertThat(attempts).hasValue(9);
    }

    private void assertWrittenOnce(Runnable write) {
        assertThat(failureOf(() -> policies.retried(thenFail(write))))
                .isInstanceOf(UnknownOutcomeException.class)
                .hasCauseInstanceOf(UncheckedIOException.class);
        assertThat(placed()).isEqualTo(1);
    }
}
