package dev.ballast.resilience.spring.internal.data.ratestore;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bucket4j.redis.lettuce.RedisApi;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Bucket4j's way to one bucket. A write to the bucket of a key also lists it in an index, by when it expires, and beyond
 * {@code maxKeys} deletes those that are nearest to being full.
 */
final class BucketCommands implements RedisApi<Object> {

    private static final String THEN_INDEX = """
             end
            if swap() ~= 1 then return 0 end
            local time = redis.call('TIME')
            local now = time[1] * 1000 + math.floor(time[2] / 1000)
            local life = redis.call('PTTL', KEYS[1])
            if redis.call('ZREM', KEYS[2], KEYS[1]) == 0 then
              redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now)
              for i = 1, math.min(16, redis.call('ZCARD', KEYS[2]) + 1 - ARGV[#ARGV]) do
                redis.call('DEL', redis.call('ZPOPMIN', KEYS[2])[1])
              end
            end
            redis.call('ZADD', KEYS[2], now + life, KEYS[1])
            if redis.call('PTTL', KEYS[2]) < life then redis.call('PEXPIRE', KEYS[2], life) end
            return 1
            """;

    private final RedisClusterAsyncCommands<byte[], byte[]> redis;
    private final byte[] bucket;
    private final byte @Nullable [] index;
    private final int maxKeys;

    BucketCommands(
            RedisClusterAsyncCommands<byte[], byte[]> redis, byte[] bucket, byte @Nullable [] index, int maxKeys) {
        this.redis = redis;
        this.bucket = bucket;
        this.index = index;
        this.maxKeys = maxKeys;
    }

    @Override
    public <V> RedisFuture<V> eval(String swap, ScriptOutputType output, Object[] keys, byte[][] arguments) {
        if (index == null) {
            return redis.eval(swap, output, new byte[][] {bucket}, arguments);
        }
        byte[][] more = Arrays.copyOf(arguments, arguments.length + 1);
        more[arguments.length] = Integer.toString(maxKeys).getBytes(UTF_8);
        return redis.eval("local function swap() " + swap + THEN_INDEX, output, new byte[][] {bucket, index}, more);
    }

    @Override
    public RedisFuture<byte[]> get(Object key) {
        return redis.get(bucket);
    }

    @Override
    public RedisFuture<?> delete(Object key) {
        return redis.del(bucket);
    }
}
