package dev.ballast.resilience;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Policies around calls to one dependency. Build it once and share it between threads.
 *
 * <p>Only Ballast implements this interface and its builder, and later releases may add methods.
 *
 * @param <T> what its calls return
 */
public interface Guard<T extends @Nullable Object> {

    /**
     * Makes a blocking call. All calls without a key share one stale value.
     *
     * @param work one attempt
     * @param <X> what it may throw
     * @return its result, a stale value or the fallback's
     * @throws X the last failure, as itself
     */
    <X extends Exception> T call(Work<? extends T, X> work) throws X;

    /**
     * Makes a blocking call with a key.
     *
     * @param key picks the stale value, and the breaker or rate limit where those are per key
     * @param work one attempt
     * @param <X> what it may throw
     * @return its result, a stale value or the fallback's
     * @throws X the last failure, as itself
     */
    <X extends Exception> T call(Object key, Work<? extends T, X> work) throws X;

    /**
     * Makes a call without blocking.
     *
     * @param work starts one attempt
     * @return the outcome; cancelling it cancels the attempt
     */
    CompletableFuture<T> callAsync(Supplier<? extends CompletionStage<? extends T>> work);

    /**
     * Makes a call with a key, without blocking.
     *
     * @param key as for {@link #call(Object, Work)}
     * @param work starts one attempt
     * @return the outcome; cancelling it cancels the attempt
     */
    CompletableFuture<T> callAsync(Object key, Supplier<? extends CompletionStage<? extends T>> work);

    /**
     * One attempt of a blocking call.
     *
     * @param <T> what it returns
     * @param <X> what it may throw
     */
    @FunctionalInterface
    interface Work<T extends @Nullable Object, X extends Exception> {
        /** Makes the attempt. */
        T call() throws X;
    }

    /**
     * Chooses the policies. Their order is fixed, whatever the order here, and properties win over these options.
     *
     * @param <T> what the guard's calls return
     */
    interface Builder<T extends @Nullable Object> {

        /**
         * The name under {@code methods} in properties, and for evictions; {@code call} by default. Guards that are given
         * one name count as one method.
         */
        Builder<T> named(String method);

        /** Adds a type of exception that is an answer, not a failure, for the whole dependency. */
        Builder<T> ignore(Class<? extends Throwable> answer);

        /**
         * Names the {@link FailureClassifier} bean that is asked first for the whole dependency. From then on it serves
         * only the dependencies that name it. It is offered {@code null} results too.
         */
        default Builder<T> classifier(String beanName) {
            throw new UnsupportedOperationException("Only Ballast's own builder takes a classifier");
        }

        /** Gives this guard alone a classifier, which is asked before any bean. It is offered {@code null} results too. */
        default Builder<T> classifier(FailureClassifier classifier) {
            throw new UnsupportedOperationException("Only Ballast's own builder takes a classifier");
        }

        /**
         * Lets these policies count what they would have done, but reject, cut, repeat and delay nothing. It adds no
         * policy.
         *
         * @param policies {@code all}, or names as in properties, such as {@code breaker} and {@code time-limit}
         */
        default Builder<T> observe(String... policies) {
            throw new UnsupportedOperationException("Only Ballast's own builder can observe policies");
        }

        /** Retries transient failures, with full jitter and within the dependency's budget. */
        Builder<T> retry(Consumer<Options.Retry> options);

        /** Retries with the defaults. */
        default Builder<T> retry() {
            return retry(defaults -> {});
        }

        /** Limits the time of each attempt, of the whole call, or both. */
        Builder<T> timeLimit(Consumer<Options.TimeLimit> options);

        /** Stops calling the dependency while most calls fail. */
        Builder<T> circuitBreaker(Consumer<Options.Breaker> options);

        /** Uses the breaker with the defaults. */
        default Builder<T> circuitBreaker() {
            return circuitBreaker(defaults -> {});
        }

        /** Limits the calls in flight. */
        Builder<T> bulkhead(Consumer<Options.Bulkhead> options);

        /** Uses the bulkhead with the defaults. */
        default Builder<T> bulkhead() {
            return bulkhead(defaults -> {});
        }

        /** Sends a struggling dependency little more than it accepts. */
        Builder<T> throttle(Consumer<Options.Throttle> options);

        /** Uses the throttle with the defaults. */
        default Builder<T> throttle() {
            return throttle(defaults -> {});
        }

        /** Limits the rate of calls. */
        Builder<T> rateLimit(Consumer<Options.RateLimit> options);

        /** Starts another attempt beside a slow one. */
        Builder<T> hedge(Consumer<Options.Hedge> options);

        /** Hedges with the defaults. */
        default Builder<T> hedge() {
            return hedge(defaults -> {});
        }

        /** Answers a failure with the last good value for the call's key. */
        Builder<T> serveStale(Consumer<Options.Stale> options);

        /** Answers a failure with a reduced value, and counts the response as degraded. */
        Builder<T> fallback(Function<Throwable, ? extends T> answer, Consumer<Options.Fallback> options);

        /** Uses a fallback with the defaults. */
        default Builder<T> fallback(Function<Throwable, ? extends T> answer) {
            return fallback(answer, defaults -> {});
        }

        /**
         * Builds the guard.
         *
         * @throws IllegalArgumentException naming each impossible setting and its fix
         */
        Guard<T> build();
    }
}
