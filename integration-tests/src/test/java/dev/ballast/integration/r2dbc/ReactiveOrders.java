package dev.ballast.integration.r2dbc;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The ways in which a retried method writes through R2DBC. */
@Retryable(baseDelay = "1ms")
class ReactiveOrders {

    private static final String INSERT = "insert into r2dbc_orders values ('book')";

    private final DatabaseClient database;
    private final TransactionalOperator transactions;

    ReactiveOrders(DatabaseClient database, TransactionalOperator transactions) {
        this.database = database;
        this.transactions = transactions;
    }

    // snippet: transactional
    @Retryable
    @Transactional
    public Mono<Long> place() {
        return database.sql(INSERT).fetch().rowsUpdated();
    }
    // end snippet

    @Transactional
    public Flux<Long> placeAsStream() {
        return database.sql(INSERT).fetch().rowsUpdated().flux();
    }

    public Mono<Long> placeWithOperator() {
        return database.sql(INSERT).fetch().rowsUpdated().as(transactions::transactional);
    }

    public Long placeAndBlock() {
        return transactions
                .transactional(database.sql(INSERT).fetch().rowsUpdated())
                .block();
    }

    public Long placeLaterAndBlock() {
        return Mono.delay(Duration.ofMillis(1))
                .then(transactions.transactional(database.sql(INSERT).fetch().rowsUpdated()))
                .block();
    }

    public Mono<Long> placeWithoutTransaction() {
        return database.sql(INSERT).fetch().rowsUpdated();
    }

    @Retryable(idempotency = Idempotency.NATURAL)
    public Mono<Long> clear() {
        return database.sql("delete from r2dbc_orders").fetch().rowsUpdated();
    }

    public Mono<Long> count() {
        return database.sql("select count(*) from r2dbc_orders")
                .mapValue(Long.class)
                .one();
    }

    public Mono<?> run(Supplier<Mono<?>> work) {
        return work.get();
    }

    @TimeLimit(attempt = "1s")
    public Mono<?> runLimited(Supplier<Mono<?>> work) {
        return work.get();
    }
}
