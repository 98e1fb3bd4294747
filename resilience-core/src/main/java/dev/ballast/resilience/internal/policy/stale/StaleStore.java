package dev.ballast.resilience.internal.policy.stale;

import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A remote store of stale values, which outlives the process. No method throws: a store that is down misses. */
public interface StaleStore {

    /** A value that takes more of the heap is not offered to the store. It evicts the older one there. */
    long MAX_BYTES = 32 << 20;

    /**
     * Called at start-up for each method that asks for this store, and again when its settings change.
     *
     * @param id names the method, alike on every instance and after a restart
     * @throws IllegalArgumentException if such values cannot be stored, saying what to change
     */
    MethodStore open(String id, Type valueType, Duration maxAge);

    /** The values of one method. */
    interface MethodStore {

        /** May block, briefly. Asked only after a call has failed and memory has no value. */
        @Nullable
        Stored load(StaleKey key);

        /**
         * Must not block. An eviction since {@code callBegan} wins over this value.
         *
         * @param bytes of the heap that holding on to the value takes
         */
        void save(StaleKey key, Stored stored, Instant callBegan, long bytes);

        /** No eviction may block. */
        void evict(StaleKey key);

        /** For every principal and partition. */
        void evictArguments(List<@Nullable Object> arguments);

        void evictAll();
    }

    /** A good answer, and when it was given. */
    record Stored(@Nullable Object value, Instant at) {}
}
