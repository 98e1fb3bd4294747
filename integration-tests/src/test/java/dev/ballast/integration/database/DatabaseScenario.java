package dev.ballast.integration.database;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.integration.app.OnThread;
import dev.ballast.integration.app.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** What the scenarios of this package share. {@code jdbc} and {@code orders} use the application's own pool. */
@Scenario
abstract class DatabaseScenario {

    private static boolean prepared;

    final String reference = Database.newReference();
    final AtomicInteger attempts = new AtomicInteger();

    @Autowired
    Policies policies;

    @Autowired
    Databases databases;

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    PlacedOrders orders;

    @Autowired
    TransactionTemplate transaction;

    @BeforeEach
    void prepareRoutines() {
        if (!prepared) {
            jdbc.execute("""
                    create or replace function database_at_commit() returns trigger language plpgsql as $$ begin
                      if new.id like 'conflict%' then raise exception using errcode = '40001'; end if;
                      if new.reference like 'slow%' then perform pg_sleep(0.6); end if;
                      return null;
                    end $$;
                    drop trigger if exists at_commit on database_orders;
                    create constraint trigger at_commit after insert on database_orders initially deferred
                      for each row execute function database_at_commit();
                    create or replace function place_order(reference text) returns int language sql
                      as $$ insert into database_orders values (gen_random_uuid(), reference) returning 1 $$;
                    create or replace procedure take_order(reference text) language sql
                      as $$ insert into database_orders values (gen_random_uuid(), reference) $$;
                    """);
            prepared = true;
        }
    }

    void insert() {
        jdbc.update("insert into database_orders values (?, ?)", Database.newReference(), reference);
    }

    int placed() {
        return databases.postgres().orders(reference);
    }

    /** The work, and then a failure that is worth a retry. */
    Runnable thenFail(Runnable work) {
        return () -> {
            attempts.incrementAndGet();
            work.run();
            throw new UncheckedIOException(new IOException("down"));
        };
    }

    /** What the call throws on the kind of thread that the application uses, or null. */
    static Throwable failureOf(Runnable call) {
        return catchThrowable(() -> OnThread.call(Executors.callable(call)));
    }
}
