package dev.ballast.resilience.spring;

import org.jspecify.annotations.Nullable;

/**
 * Keeps callers apart by more than their principal, such as by tenant. With a bean of this type, stale values, shared
 * ones too, and idempotency keys of one partition are never seen from another.
 */
@FunctionalInterface
public interface CallerPartition {

    /**
     * Asked on the caller's thread, for each call that needs it. It is asked again on a thread that makes an attempt or a
     * refresh for that call, and if the answer differs there, the result is not stored. So register a thread-local that it
     * reads with Micrometer's {@code ContextRegistry}.
     *
     * @return the name of the caller's partition, the same on every instance; null if the caller has none
     */
    @Nullable
    String current();
}
