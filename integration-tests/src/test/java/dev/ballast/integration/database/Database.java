package dev.ballast.integration.database;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.ballast.integration.proxy.FaultProxy;
import dev.ballast.resilience.spring.servers.MariaDbServer;
import dev.ballast.resilience.spring.servers.PostgresServer;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.util.UUID;
import org.springframework.beans.factory.config.AutowireCapableBeanFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A further database of the application, behind a proxy: a pool of four, with JDBC and JPA on it. */
final class Database implements AutoCloseable {

    /** The server, and the driver that speaks to it. */
    enum Kind {
        POSTGRES("jdbc:postgresql://127.0.0.1:%1$d/postgres?user=" + PostgresServer.USER),
        MARIADB("jdbc:mariadb://127.0.0.1:%1$d/test?user=root"),
        MARIADB_FAILOVER("jdbc:mariadb:sequential://127.0.0.1:%1$d,localhost:%1$d/test?user=root"),
        MYSQL_DRIVER("jdbc:mysql://127.0.0.1:%1$d/test?user=root&sslMode=DISABLED");

        private final String url;

        Kind(String url) {
            this.url = url;
        }
    }

    final Kind kind;
    final FaultProxy proxy;
    final HikariDataSource pool;
    final JdbcTemplate jdbc;
    final TransactionTemplate jdbcTransaction;
    final TransactionTemplate jpaTransaction;
    final EntityManager entities;

    /** Sees the server directly, as an operator would. */
    final JdbcTemplate observer;

    private final HikariDataSource observers = new HikariDataSource();
    private final LocalContainerEntityManagerFactoryBean jpa = new LocalContainerEntityManagerFactoryBean();

    Database(Kind kind, AutowireCapableBeanFactory beans) {
        this.kind = kind;
        int port = kind == Kind.POSTGRES
                ? PostgresServer.shared().port()
                : MariaDbServer.shared().port();
        observers.setJdbcUrl(kind.url.formatted(port));
        observers.setMaximumPoolSize(1);
        observer = new JdbcTemplate(observers);
        observer.execute(
                "create table if not exists database_orders (id varchar(255) primary key, reference varchar(255))");
        proxy = new FaultProxy(port);

        HikariDataSource plain = new HikariDataSource();
        plain.setJdbcUrl(kind.url.formatted(proxy.port()));
        plain.setMaximumPoolSize(4);
        pool = (HikariDataSource) beans.initializeBean(plain, kind + " pool");
        jdbc = new JdbcTemplate(pool);
        jdbcTransaction = transactions(beans, new JdbcTransactionManager(pool));

        jpa.setDataSource(pool);
        jpa.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        jpa.setManagedTypes(PersistenceManagedTypes.of(PlacedOrder.class.getName()));
        if (kind != Kind.POSTGRES) {
            jpa.getJpaPropertyMap().put("hibernate.dialect", "org.hibernate.dialect.MariaDBDialect");
            jpa.getJpaPropertyMap().put("hibernate.boot.allow_jdbc_metadata_access", "false");
        }
        jpa.afterPropertiesSet();
        jpaTransaction = transactions(beans, new JpaTransactionManager(jpa.getObject()));
        entities = SharedEntityManagerCreator.createSharedEntityManager(jpa.getObject());
        jdbc.execute("select 1");
    }

    static String newReference() {
        return UUID.randomUUID().toString();
    }

    void insert(String reference) {
        jdbc.update("insert into database_orders (id, reference) values (?, ?)", newReference(), reference);
    }

    int orders(String reference) {
        return observer.queryForObject(
                "select count(*) from database_orders where reference = ?", Integer.class, reference);
    }

    String threeSecondQuery() {
        return kind == Kind.POSTGRES ? "select pg_sleep(3)" : "select sleep(3), sleep(3)";
    }

    int sleepingQueries() {
        return observer.queryForObject(
                kind == Kind.POSTGRES
                        ? "select count(*) from pg_stat_activity where wait_event = 'PgSleep'"
                        : "select count(*) from information_schema.processlist where state = 'User sleep'",
                Integer.class);
    }

    void awaitFullPool() {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> pool.getHikariPoolMXBean().getTotalConnections() == pool.getMaximumPoolSize());
    }

    int borrowedConnections() {
        return pool.getHikariPoolMXBean().getActiveConnections();
    }

    @Override
    public void close() {
        jpa.destroy();
        pool.close();
        observers.close();
        proxy.close();
    }

    private static TransactionTemplate transactions(
            AutowireCapableBeanFactory beans, PlatformTransactionManager manager) {
        return new TransactionTemplate((PlatformTransactionManager) beans.initializeBean(manager, "transactions"));
    }
}
