package dev.ballast.resilience.spring.internal.data.stalestore;

import dev.ballast.resilience.internal.policy.stale.StaleKey;
import dev.ballast.resilience.internal.policy.stale.StaleStore;
import dev.ballast.resilience.spring.internal.data.digest.ValueDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of one method. An eviction is a record too, stamped with its time, and a value counts only if its call
 * began after every eviction that covers it. So no keys are scanned, and a slow call cannot bring a value back.
 */
final class RedisMethodStore implements StaleStore.MethodStore {

    /** An eviction outlives the values that it covers, also those from a clock that is this far ahead. */
    private static final Duration SKEW = Duration.ofMinutes(1);

    private final String id;
    private final RedisKeyNames keys;
    private final StaleValueCodec values;
    private final Duration maxAge;
    private final BoundedReader reads;
    private final WriteBehindQueue writes;
    private final InstantSource clock;
    private final AtomicBoolean warned = new AtomicBoolean();
    private final AtomicBoolean warnedOfBacklog = new AtomicBoolean();

    RedisMethodStore(
            String id,
            RedisKeyNames keys,
            StaleValueCodec values,
            Duration maxAge,
            BoundedReader reads,
            WriteBehindQueue writes,
            InstantSource clock) {
        this.id = id;
        this.keys = keys;
        this.values = values;
        this.maxAge = maxAge;
        this.reads = reads;
        this.writes = writes;
        this.clock = clock;
    }

    @Override
    public StaleStore.@Nullable Stored load(StaleKey key) {
        String arguments = nameOf(() -> keys.ofArguments(key.arguments()));
        String own = nameOf(() -> keys.of(key));
        if (arguments == null || own == null) {
            return null;
        }
        List<String> names = new ArrayList<>(List.of(own, arguments, keys.ofAll()));
        boolean hasRealm = key.caller().realm() != null;
        if (hasRealm) {
            String byName = keys.byName(key);
            names.addAll(List.of(byName, keys.ofOwnerMark(byName)));
        }
        // Read before Redis is: an eviction leaves the queue only once Redis has it, so it cannot be missed.
        long pending = Stream.of(own, arguments, keys.ofAll())
                .mapToLong(writes::pendingEviction)
                .max()
                .orElseThrow();
        List<@Nullable StaleRecord> found = reads.get(names);
        if (found.isEmpty()) {
            return null;
        }
        StaleRecord value = hasRealm ? ownOrOlder(found.get(0), found.get(3), found.get(4)) : found.get(0);
        long evicted = Math.max(pending, Math.max(stampOf(found.get(1)), stampOf(found.get(2))));
        return value == null || value.stamp() <= evicted ? null : values.read(value);
    }

    /**
     * Version 0.1.0 stores and evicts by the principal's name alone, and may be running beside this one. Its value serves
     * until the caller has one of its own. What this version stores by name alone has a mark, and is somebody else's.
     */
    private static @Nullable StaleRecord ownOrOlder(
            @Nullable StaleRecord own, @Nullable StaleRecord byName, @Nullable StaleRecord mark) {
        if (own == null) {
            return stampOf(byName) > stampOf(mark) ? byName : null;
        }
        boolean evicted = byName != null && byName.json().isEmpty() && byName.stamp() >= own.stamp();
        return evicted ? null : own;
    }

    private static long stampOf(@Nullable StaleRecord record) {
        return record == null ? Long.MIN_VALUE : record.stamp();
    }

    @Override
    public void save(StaleKey key, StaleStore.Stored stored, Instant callBegan, long bytes) {
        String name = nameOf(() -> keys.of(key));
        if (name != null) {
            long stamp = StaleRecord.micros(callBegan);
            boolean byNameAlone =
                    key.caller().principal() != null && key.caller().realm() == null;
            String mark = byNameAlone ? keys.ofOwnerMark(name) : null;
            boolean taken = writes.offer(
                    name,
                    new WriteBehindQueue.Write(
                            stamp, callBegan.plus(maxAge), false, mark, bytes, () -> values.write(stamp, stored)));
            if (!taken && !warnedOfBacklog.getAndSet(true)) {
                RedisStaleStore.LOG.warn(
                        "{}: Redis does not keep up, so some of its stale values are not written.", id);
            }
        }
    }

    @Override
    public void evict(StaleKey key) {
        evict(nameOf(() -> keys.of(key)));
        if (key.caller().realm() != null) {
            evict(nameOf(() -> keys.byName(key)));
        }
    }

    @Override
    public void evictArguments(List<@Nullable Object> arguments) {
        evict(nameOf(() -> keys.ofArguments(arguments)));
    }

    @Override
    public void evictAll() {
        writes.force(keys.ofAll(), eviction());
    }

    private void evict(@Nullable String name) {
        if (name != null && !writes.offer(name, eviction())) {
            evictAll();
        }
    }

    private WriteBehindQueue.Write eviction() {
        Instant now = clock.instant();
        long stamp = StaleRecord.micros(now);
        return new WriteBehindQueue.Write(
                stamp, now.plus(maxAge).plus(SKEW), true, null, 0, () -> StaleRecord.eviction(stamp));
    }

    private @Nullable String nameOf(Supplier<String> name) {
        try {
            return name.get();
        } catch (ValueDigest.UnsupportedKeyException unsupported) {
            if (warned.compareAndSet(false, true)) {
                RedisStaleStore.LOG.warn(
                        "{}: its stale values stay in memory, because {} cannot be part of a key in Redis. Use text,"
                                + " numbers or records of them, or set @ServeStale(key = ...).",
                        id,
                        unsupported.getMessage());
            }
            return null;
        }
    }
}
