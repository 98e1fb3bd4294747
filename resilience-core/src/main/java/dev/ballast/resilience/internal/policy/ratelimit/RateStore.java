package dev.ballast.resilience.internal.policy.ratelimit;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A remote store of buckets of permits, which all instances of an application draw on. */
public interface RateStore {

    /**
     * Called as each method that uses the store is built. The first call may block briefly. A store that is down passes.
     *
     * @throws IllegalArgumentException if the application's set-up does not suit, saying what to change
     */
    void prepare();

    /** The buckets that instances share under this name. It does not block. */
    Buckets open(String dependency, boolean observed);

    /** For tests: this instance leaves the buckets that it has used, and goes on with full ones of its own. */
    void startAfresh();

    /** The buckets of one dependency. No method blocks or throws, and a future may never complete. */
    interface Buckets {

        /** The name of a key's bucket, alike on every instance; null if the key's type allows none. */
        @Nullable
        String nameOf(Object key);

        /** Counts this instance among those that are alive. While the application is stopped, each future is cancelled. */
        CompletableFuture<Census> checkIn();

        /**
         * Takes permits from one bucket, in one atomic step.
         *
         * @param name null for calls without a key
         * @param orders asked anew each time that the step is tried. If it throws, the step fails.
         */
        CompletableFuture<Answer> take(@Nullable String name, Rate rate, Supplier<Order> orders);

        /** Drops the connection and all that waits on it. The next use connects again. */
        void disconnect();
    }

    /** @param forgotten whether the store did not know this instance, as after its restart */
    record Census(int instances, boolean forgotten) {}

    /**
     * @param madeAt by the engine's clock
     * @param ceiling the most permits that the bucket can have by what this instance knows. A fuller one has lost its state.
     * @param unpaid the permits of calls that were made without the store, to be taken down to the {@link Rate#deepestDebt}
     * @param patience for each call, the most nanoseconds that it waits for its turn; negative for one that has left
     */
    record Order(long madeAt, double ceiling, double unpaid, long[] patience) {}

    /**
     * @param waits for each call, the nanoseconds until its turn. It has a permit if that is within its patience.
     * @param left the permits that remain, negative while calls wait; infinite if that says nothing about this rate
     */
    record Answer(Order order, long[] waits, double left) {}
}
