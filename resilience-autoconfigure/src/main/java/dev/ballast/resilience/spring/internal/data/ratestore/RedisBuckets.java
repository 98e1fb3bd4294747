package dev.ballast.resilience.spring.internal.data.ratestore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.resilience.internal.policy.ratelimit.Rate;
import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import dev.ballast.resilience.spring.internal.data.digest.ValueDigest;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.remote.CommandResult;
import io.github.bucket4j.distributed.remote.Request;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The keys of one dependency in Redis: its buckets, the index of those, and the instances that are alive. */
final class RedisBuckets implements RateStore.Buckets {

    /** A missing bucket is a full one, so one that has filled up need not stay. */
    private static final ExpirationAfterWriteStrategy EXPIRY =
            ExpirationAfterWriteStrategy.basedOnTimeForRefillingBucketUpToMax(Duration.ofSeconds(10));

    private static final String CHECK_IN = """
            local time = redis.call('TIME')
            local now = time[1] * 1000 + math.floor(time[2] / 1000)
            local new = redis.call('ZADD', KEYS[1], now + 10000, ARGV[1])
            redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
            redis.call('PEXPIRE', KEYS[1], 10000)
            return {redis.call('ZCARD', KEYS[1]), new, tonumber(time[1]), tonumber(time[2])}
            """;

    private final RateConnection connection;
    private final RedisClock clock = new RedisClock();
    private final byte[] instance = UUID.randomUUID().toString().getBytes(UTF_8);
    private volatile String prefix;

    RedisBuckets(RateConnection connection, String prefix) {
        this.connection = connection;
        this.prefix = prefix;
    }

    void moveTo(String otherPrefix) {
        prefix = otherPrefix;
    }

    @Override
    public @Nullable String nameOf(Object key) {
        try {
            return ValueDigest.describe(key);
        } catch (ValueDigest.UnsupportedKeyException unsupported) {
            return null;
        }
    }

    @Override
    public CompletableFuture<RateStore.Census> checkIn() {
        byte[][] keys = {key("instances")};
        return connection.commands().thenCompose(redis -> {
            long sent = System.nanoTime();
            return redis.<List<Long>>eval(CHECK_IN, ScriptOutputType.MULTI, keys, instance)
                    .thenApply(reply -> {
                        long time =
                                TimeUnit.SECONDS.toNanos(reply.get(2)) + TimeUnit.MICROSECONDS.toNanos(reply.get(3));
                        clock.observe(sent, time, System.nanoTime());
                        return new RateStore.Census(reply.get(0).intValue(), reply.get(1) == 1);
                    });
        });
    }

    CompletableFuture<?> checkOut() {
        return connection.commands().thenCompose(redis -> redis.zrem(key("instances"), instance));
    }

    @Override
    public CompletableFuture<RateStore.Answer> take(
            @Nullable String name, Rate rate, Supplier<RateStore.Order> orders) {
        byte[] bucket = key(name == null ? "all" : name);
        byte[] index = name == null ? null : key("keys");
        return (clock.isSet() ? connection.commands() : checkIn().thenCompose(any -> connection.commands()))
                .thenCompose(redis -> new Bucket4jLettuce.LettuceBasedProxyManagerBuilder<>(
                                new BucketCommands(redis, bucket, index, rate.maxKeys()))
                        .clientClock(clock)
                        .expirationAfterWrite(EXPIRY)
                        .build()
                        .executeAsync(
                                bucket, new Request<>(new TakePermits(rate, orders), TakePermits.FORMAT, null, EXPIRY)))
                .thenApply(CommandResult::getData);
    }

    @Override
    public void disconnect() {
        connection.disconnect();
    }

    CompletableFuture<?> close() {
        return connection.disconnect();
    }

    private byte[] key(String name) {
        return (prefix + name).getBytes(UTF_8);
    }
}
