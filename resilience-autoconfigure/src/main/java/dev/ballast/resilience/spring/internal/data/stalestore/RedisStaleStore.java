package dev.ballast.resilience.spring.internal.data.stalestore;

import dev.ballast.resilience.internal.policy.stale.StaleStore;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.function.SingletonSupplier;

/** Opens a store for each method, connects before the first request and writes what is pending after the last. */
final class RedisStaleStore implements StaleStore, SmartLifecycle {
    /** The manual gives this logger's name, so the name does not follow the package. */
    static final Logger LOG = LoggerFactory.getLogger("dev.ballast.resilience.spring.internal.stalestore");

    /** After connection factories start; before the web server starts, and so until it has drained. */
    private static final int PHASE = 1000;

    private final Supplier<@Nullable RedisConnectionFactory> connections;
    private final Supplier<JsonCodec> json;
    private final String namespace;
    private final InstantSource clock;
    private final BoundedReader reads;
    private final WriteBehindQueue writes;
    private volatile boolean used;
    private volatile boolean running;

    /** @param clock the one that stamps the values, since evictions and expiry are compared with those stamps */
    RedisStaleStore(
            Supplier<@Nullable RedisConnectionFactory> connections,
            Supplier<JsonCodec> json,
            String namespace,
            Duration timeout,
            long maxWaitingBytes,
            InstantSource clock) {
        this.clock = clock;
        this.connections = connections;
        this.json = json;
        this.namespace = namespace;
        RedisRecordClient redis =
                new RedisRecordClient(SingletonSupplier.of(() -> Objects.requireNonNull(connections.get())));
        reads = new BoundedReader(redis, timeout);
        writes = new WriteBehindQueue(redis, maxWaitingBytes, clock);
    }

    @Override
    public MethodStore open(String id, Type valueType, Duration maxAge) {
        if (connections.get() == null) {
            throw new IllegalArgumentException("It needs one RedisConnectionFactory bean. Add"
                    + " spring-boot-starter-data-redis, or mark one of several as @Primary.");
        }
        StaleValueCodec.requireReadable(valueType);
        used = true;
        return new RedisMethodStore(
                id,
                new RedisKeyNames(namespace, id, valueType),
                new StaleValueCodec(id, json.get(), valueType),
                maxAge,
                reads,
                writes,
                clock);
    }

    @Override
    public void start() {
        if (used) {
            reads.connect();
        }
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        flush();
        reads.releaseThreads();
        writes.releaseThread();
    }

    boolean flush() {
        return writes.flush();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
