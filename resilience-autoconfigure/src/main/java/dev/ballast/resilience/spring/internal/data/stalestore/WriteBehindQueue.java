package dev.ballast.resilience.spring.internal.data.stalestore;

import dev.ballast.resilience.internal.time.DaemonThreads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes to Redis in the background, on one thread. It keeps only the latest write for each name, and about {@value
 * #MAX_PENDING} names at most, whose values take a sixteenth of the heap at most. A write that fails is tried again each
 * second until it would have expired.
 */
final class WriteBehindQueue {
    static final int MAX_PENDING = 10_000;
    private static final int SHARE_OF_HEAP = 16;
    private static final long FLUSH_SECONDS = 2;
    private static final long MARK_OUTLIVES_MILLIS = 120_000;

    private final RedisRecordClient redis;
    private final long maxBytes;
    private final InstantSource clock;
    private final AtomicLong bytes = new AtomicLong();
    private final Map<String, Write> pending = new ConcurrentHashMap<>();
    private final Set<String> urgent = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean due = new AtomicBoolean();
    private final ScheduledThreadPoolExecutor writer = DaemonThreads.timer("stale-write", 1);
    private volatile boolean flushed;
    private boolean failedLast;

    WriteBehindQueue(RedisRecordClient redis, long maxBytes, InstantSource clock) {
        this.clock = clock;
        this.redis = redis;
        this.maxBytes = maxBytes;
    }

    static long defaultBytes() {
        return Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP;
    }

    /** Returns false if there is no room. Values get half of the names, so that they leave some for evictions. */
    boolean offer(String name, Write write) {
        Write waiting = pending.get(name);
        boolean room = (waiting != null || pending.size() < (write.evicts() ? MAX_PENDING : MAX_PENDING / 2))
                && reserve(write.bytes(), waiting == null ? 0 : waiting.bytes());
        if (room) {
            add(name, write);
        }
        return room;
    }

    /** A value that is larger than the whole bound may wait alone. */
    private boolean reserve(long wanted, long freed) {
        long others = bytes.getAndAdd(wanted) - freed;
        boolean fits = wanted <= freed || others <= 0 || others + wanted <= maxBytes;
        if (!fits) {
            bytes.addAndGet(-wanted);
        }
        return fits;
    }

    /** For the eviction of all of a method's values. It is never refused, and is written first. */
    void force(String name, Write write) {
        urgent.add(name);
        add(name, write);
    }

    private void add(String name, Write write) {
        pending.merge(name, write, (waiting, next) -> {
            boolean outdated = waiting.stamp() > next.stamp();
            bytes.addAndGet(-(outdated ? next : waiting).bytes());
            return outdated ? waiting : next;
        });
        flushed = false;
        schedule(0);
    }

    /** Redis's record under this name is out of date if its stamp is no later than the one returned. */
    long pendingEviction(String name) {
        Write write = pending.get(name);
        // A waiting value may have taken the place of an eviction.
        return write == null ? Long.MIN_VALUE : write.stamp() - (write.evicts() ? 0 : 1);
    }

    /** Makes a last try at what is waiting, and returns whether all is written. */
    boolean flush() {
        flushed = true;
        try {
            if (!pending.isEmpty()) {
                writer.submit(this::drain).get(FLUSH_SECONDS, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            redis.failed(e);
        }
        return pending.isEmpty();
    }

    void releaseThread() {
        DaemonThreads.releaseWhenIdle(writer);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task deals with its own failures.
    private void schedule(long seconds) {
        if (!due.get() && due.compareAndSet(false, true)) {
            writer.schedule(this::work, seconds, TimeUnit.SECONDS);
        }
    }

    private void work() {
        boolean taken = false;
        try {
            taken = drain();
        } finally {
            due.set(false);
            if (!pending.isEmpty() && !flushed) {
                schedule(taken ? 0 : 1);
            }
        }
    }

    private boolean drain() {
        try {
            // A client keeps a command that has timed out until Redis is back, so only a small one may find that out.
            if (failedLast) {
                redis.probe();
            }
            failedLast = false;
            urgent.forEach(this::write);
            pending.keySet().forEach(this::write);
            return true;
        } catch (RuntimeException e) {
            failedLast = true;
            redis.failed(e);
            return false;
        }
    }

    private void write(String name) {
        Write write = pending.get(name);
        if (write != null) {
            long left = Duration.between(clock.instant(), write.expires()).toMillis();
            if (left > 0) {
                if (write.mark() != null) {
                    redis.put(write.mark(), StaleRecord.eviction(write.stamp()), left + MARK_OUTLIVES_MILLIS);
                }
                redis.put(name, write.record().get(), left);
            }
            if (pending.remove(name, write)) {
                bytes.addAndGet(-write.bytes());
            }
        }
    }

    /**
     * A record that is yet to be encoded.
     *
     * @param mark names a record without a value, which must be in Redis for as long as this one is
     * @param bytes of the heap that its value takes
     */
    record Write(
            long stamp,
            Instant expires,
            boolean evicts,
            @Nullable String mark,
            long bytes,
            Supplier<StaleRecord> record) {}
}
