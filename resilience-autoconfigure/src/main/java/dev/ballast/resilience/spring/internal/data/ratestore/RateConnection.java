package dev.ballast.resilience.spring.internal.data.ratestore;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * A connection of one dependency's own, from the application's client. The application's shared one would not do: it
 * queues commands without a bound while Redis is away, and reconnects after a pause that grows to half a minute.
 */
final class RateConnection {

    private final LettuceConnectionFactory factory;
    private final Executor connecting;
    private final BooleanSupplier stopped;
    private @Nullable CompletableFuture<Open> current;
    private boolean overdue;
    private boolean isFirst = true;

    RateConnection(LettuceConnectionFactory factory, Executor connecting, BooleanSupplier stopped) {
        this.factory = factory;
        this.connecting = connecting;
        this.stopped = stopped;
    }

    /** Does not block. Only one attempt to connect is under way at a time, and nothing queues behind one that is overdue. */
    CompletableFuture<RedisClusterAsyncCommands<byte[], byte[]>> commands() {
        return connection().thenApply(open -> {
            if (!open.connection().isOpen()) {
                throw new RedisConnectionException("The connection is lost");
            }
            return open.commands();
        });
    }

    CompletableFuture<?> disconnect() {
        CompletableFuture<Open> dropped = drop();
        return dropped == null
                ? CompletableFuture.completedFuture(null)
                : dropped.thenCompose(open -> open.connection().closeAsync());
    }

    private synchronized CompletableFuture<Open> connection() {
        if (stopped.getAsBoolean()) {
            return CompletableFuture.failedFuture(new CancellationException("The application is stopped"));
        }
        if (current == null) {
            boolean again = !isFirst;
            isFirst = false;
            overdue = false;
            current = CompletableFuture.supplyAsync(() -> connect(again), connecting);
        }
        return overdue && !current.isDone()
                ? CompletableFuture.failedFuture(new RedisConnectionException("Still connecting"))
                : current;
    }

    private synchronized @Nullable CompletableFuture<Open> drop() {
        CompletableFuture<Open> dropped = current;
        if (dropped != null && !dropped.isDone() && !stopped.getAsBoolean()) {
            overdue = true;
            return null;
        }
        current = null;
        return dropped;
    }

    private Open connect(boolean again) {
        AbstractRedisClient client = factory.getRequiredNativeClient();
        if (client instanceof RedisClusterClient cluster) {
            if (again) {
                // A replica may have taken over, and by default the client does not look.
                cluster.refreshPartitions();
            }
            StatefulRedisClusterConnection<byte[], byte[]> connection = cluster.connect(ByteArrayCodec.INSTANCE);
            return new Open(connection, connection.async());
        }
        StatefulRedisConnection<byte[], byte[]> connection = ((RedisClient) client).connect(ByteArrayCodec.INSTANCE);
        return new Open(connection, connection.async());
    }

    private record Open(
            StatefulConnection<byte[], byte[]> connection, RedisClusterAsyncCommands<byte[], byte[]> commands) {}
}
