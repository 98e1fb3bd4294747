package dev.ballast.resilience.spring.internal.data.ratestore;

import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import dev.ballast.resilience.internal.time.DaemonThreads;
import dev.ballast.resilience.spring.internal.data.digest.ValueDigest;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Opens the buckets of each dependency, on the application's Redis client, and closes them when the application stops. */
final class RedisRateStore implements RateStore, SmartLifecycle {

    /** After connection factories start; before the web server starts, and so until it has drained. */
    private static final int PHASE = 1000;

    private static final long FIRST_CONNECTION_MILLIS = 3000;
    private static final long FAREWELL_MILLIS = 250;

    private final Supplier<@Nullable RedisConnectionFactory> connections;
    private final String namespace;
    // Two for each dependency at most. Each has one task at most in the pool.
    private final Map<Group, RedisBuckets> opened = new ConcurrentHashMap<>();
    private final ThreadPoolExecutor connecting = DaemonThreads.pool(DaemonThreads.factory("rate-connect"), 4, 2048);
    private volatile @Nullable LettuceConnectionFactory prepared;
    private volatile String namespaceInUse;
    private volatile boolean running;
    private volatile boolean stopped;

    RedisRateStore(Supplier<@Nullable RedisConnectionFactory> connections, String namespace) {
        this.connections = connections;
        this.namespace = namespace;
        namespaceInUse = namespace;
    }

    @Override
    public void prepare() {
        if (prepared != null) {
            return;
        }
        RedisConnectionFactory factory = connections.get();
        if (factory == null) {
            throw new IllegalArgumentException("It needs one RedisConnectionFactory bean. Add"
                    + " spring-boot-starter-data-redis, or mark one of several as @Primary.");
        }
        if (!(factory instanceof LettuceConnectionFactory lettuce)) {
            throw new IllegalArgumentException("It needs Lettuce, but the application connects with "
                    + factory.getClass().getSimpleName() + ". Set spring.data.redis.client-type=lettuce.");
        }
        warmUp(lettuce);
        prepared = lettuce;
    }

    /** Loading the client's classes takes longer than a call may wait, and would pass for an outage. */
    private void warmUp(LettuceConnectionFactory lettuce) {
        RateConnection trial = new RateConnection(lettuce, connecting, () -> false);
        CompletableFuture<?> connected = trial.commands().whenComplete((any, failure) -> trial.disconnect());
        TakePermits.rehearse();
        Throwable failure = await(connected, FIRST_CONNECTION_MILLIS);
        // Nothing else tells that the factory's client was made without an address.
        if (failure != null && String.valueOf(failure.getMessage()).startsWith("RedisURI is not available")) {
            throw new IllegalArgumentException("It does not work with a static list of a master and its replicas."
                    + " Connect to one server, to Sentinel or to a cluster.");
        }
    }

    @Override
    public Buckets open(String dependency, boolean observed) {
        return opened.computeIfAbsent(
                new Group(dependency, observed),
                group -> new RedisBuckets(
                        new RateConnection(Objects.requireNonNull(prepared), connecting, () -> stopped),
                        group.prefixIn(namespaceInUse)));
    }

    @Override
    public void startAfresh() {
        String unique = namespace + UUID.randomUUID();
        namespaceInUse = unique;
        opened.forEach((group, buckets) -> buckets.moveTo(group.prefixIn(unique)));
    }

    @Override
    public void start() {
        stopped = false;
        running = true;
    }

    @Override
    public void stop() {
        CompletableFuture<?> checkedOut = onAll(RedisBuckets::checkOut);
        stopped = true;
        running = false;
        await(checkedOut, FAREWELL_MILLIS);
        await(onAll(RedisBuckets::close), FAREWELL_MILLIS);
        DaemonThreads.releaseWhenIdle(connecting);
    }

    private CompletableFuture<?> onAll(Function<RedisBuckets, CompletableFuture<?>> action) {
        return CompletableFuture.allOf(opened.values().stream().map(action).toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    /** Returns its failure, if it fails in that time. An event loop, which may be building a guard, does not wait. */
    private static @Nullable Throwable await(CompletableFuture<?> work, long millis) {
        try {
            work.get(Thread.currentThread() instanceof FastThreadLocalThread ? 0 : millis, TimeUnit.MILLISECONDS);
            return null;
        } catch (ExecutionException failed) {
            return failed.getCause();
        } catch (TimeoutException slow) {
            return null;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    private record Group(String dependency, boolean observed) {

        /** The braces keep a dependency's keys on one node of a cluster. Changing this changes the stored format. */
        String prefixIn(String namespace) {
            String digest = ValueDigest.digest(observed ? "observed rate" : "rate", List.of(namespace, dependency));
            return "ballast:rate:{" + digest.substring(0, 32) + "}:";
        }
    }
}
