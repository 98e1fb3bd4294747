package dev.ballast.resilience.spring.internal.idempotency.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Records in PostgreSQL or H2. All times come from the database, so the instances' clocks need not agree. */
public final class JdbcStore implements IdempotencyStore {

    private static final String IN_MILLIS = "CURRENT_TIMESTAMP + CAST(? AS BIGINT) * INTERVAL '0.001' SECOND";
    private static final String HELD = " WHERE id = ? AND token = ? AND expires_at > CURRENT_TIMESTAMP";
    private static final String SELECT = "SELECT version, fingerprint, token, lease_until > CURRENT_TIMESTAMP,"
            + " response, expires_at > CURRENT_TIMESTAMP FROM ballast_idempotency WHERE id = ?";
    private static final String INSERT = "INSERT INTO ballast_idempotency"
            + " (id, version, fingerprint, token, lease_until, expires_at) VALUES (?, ?, ?, ?, "
            + IN_MILLIS + ", " + IN_MILLIS + ")";
    private static final String RENEW = "UPDATE ballast_idempotency SET lease_until = " + IN_MILLIS + ", expires_at = "
            + IN_MILLIS + HELD + " AND response IS NULL";
    private static final String COMPLETE =
            "UPDATE ballast_idempotency SET response = ?, expires_at = " + IN_MILLIS + HELD;
    private static final String RELEASE = "DELETE FROM ballast_idempotency" + HELD + " AND response IS NULL";
    private static final String EXPIRED = "DELETE FROM ballast_idempotency WHERE expires_at <= CURRENT_TIMESTAMP";
    private static final int PURGE_BATCH = 1000;
    private static final String PURGE = EXPIRED + " AND id IN (SELECT id FROM ballast_idempotency"
            + " WHERE expires_at <= CURRENT_TIMESTAMP FETCH FIRST " + PURGE_BATCH + " ROWS ONLY)";

    /** Another request wrote the row first: duplicate key, serialization failure, and H2's concurrent update. */
    private static final Set<String> LOST_RACE = Set.of("23505", "40001", "90131");

    private static final int MAX_RACES = 10;

    /** Drivers wait for ever on a connection that a failover has orphaned, and the store has only a few threads. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final DataSource dataSource;
    private final JdbcSchema schema;
    private final int patienceMillis;

    public JdbcStore(DataSource dataSource, boolean createTable) {
        this(dataSource, createTable, PATIENCE);
    }

    JdbcStore(DataSource dataSource, boolean createTable, Duration patience) {
        this.patienceMillis = (int) patience.toMillis();
        this.dataSource = dataSource;
        this.schema = new JdbcSchema(createTable);
    }

    @Override
    public StoredRecord claim(Ticket ticket) {
        return connected(connection -> {
            for (int race = 1; ; race++) {
                try {
                    StoredRecord existing = findLive(connection, ticket.id(), true);
                    return existing != null ? existing : insert(connection, ticket);
                } catch (SQLException e) {
                    if (race == MAX_RACES || !LOST_RACE.contains(String.valueOf(e.getSQLState()))) {
                        throw e;
                    }
                }
            }
        });
    }

    @Override
    public @Nullable StoredRecord find(String id) {
        return connected(connection -> Optional.ofNullable(findLive(connection, id, false)))
                .orElse(null);
    }

    @Override
    public boolean renew(Ticket ticket) {
        return update(RENEW, ticket.lease().toMillis(), ticket.lifetime().toMillis(), ticket.id(), ticket.token()) > 0;
    }

    @Override
    public boolean complete(Ticket ticket, byte[] response) {
        return update(COMPLETE, response, ticket.retention().toMillis(), ticket.id(), ticket.token()) > 0;
    }

    @Override
    public void release(Ticket ticket) {
        update(RELEASE, ticket.id(), ticket.token());
    }

    @Override
    public void prepare() {
        connected(connection -> true);
    }

    @Override
    public void purge() {
        int deleted;
        do {
            deleted = update(PURGE);
        } while (deleted == PURGE_BATCH && !Thread.currentThread().isInterrupted());
    }

    private static @Nullable StoredRecord findLive(Connection connection, String id, boolean deleteExpired)
            throws SQLException {
        try (PreparedStatement select = connection.prepareStatement(SELECT)) {
            select.setString(1, id);
            try (ResultSet row = select.executeQuery()) {
                if (!row.next()) {
                    return null;
                }
                if (row.getBoolean(6)) {
                    return new StoredRecord(
                            row.getInt(1), row.getString(2), row.getString(3), row.getBoolean(4), row.getBytes(5));
                }
            }
        }
        if (deleteExpired) {
            execute(connection, EXPIRED + " AND id = ?", id);
        }
        return null;
    }

    private static StoredRecord insert(Connection connection, Ticket ticket) throws SQLException {
        long lease = ticket.lease().toMillis();
        long lifetime = ticket.lifetime().toMillis();
        execute(
                connection,
                INSERT,
                ticket.id(),
                StoredRecord.VERSION,
                ticket.fingerprint(),
                ticket.token(),
                lease,
                lifetime);
        return StoredRecord.claimedBy(ticket);
    }

    private int update(String sql, Object... arguments) {
        return connected(connection -> execute(connection, sql, arguments));
    }

    private static int execute(Connection connection, String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            return statement.executeUpdate();
        }
    }

    /** A claim must be visible to other instances at once, so it never joins a transaction of the application. */
    private <T> T connected(Work<T> work) {
        try (Connection connection = dataSource.getConnection()) {
            boolean autoCommit = connection.getAutoCommit();
            int own = connection.getNetworkTimeout();
            try {
                connection.setNetworkTimeout(Runnable::run, own > 0 ? own : patienceMillis);
                connection.setAutoCommit(true);
                schema.require(connection);
                return work.on(connection);
            } finally {
                if (!connection.isClosed()) {
                    connection.setAutoCommit(autoCommit);
                    connection.setNetworkTimeout(Runnable::run, own);
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException("The database failed with SQL state " + e.getSQLState(), e);
        }
    }

    private interface Work<T> {
        T on(Connection connection) throws SQLException;
    }
}
