package dev.ballast.resilience;

import java.lang.reflect.Type;
import java.time.Duration;

/**
 * The options of each policy of a {@link Guard}. They mean what the attributes of the annotations mean.
 *
 * <p>Only Ballast implements these interfaces, and later releases may add methods.
 */
public final class Options {

    private Options() {}

    /** Tunes retries. */
    public interface Retry {
        /** The attempts in all, the first included; 3 by default. */
        Retry maxAttempts(int value);

        /** The longest first pause, which grows with each retry; 100 ms by default. */
        Retry baseDelay(Duration value);

        /** The longest pause; 5 s by default. */
        Retry maxDelay(Duration value);

        /** The factor by which the longest pause grows with each retry; 2 by default. */
        default Retry multiplier(double value) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take this");
        }

        /** The share of a pause that chance may take off, from 0 to 1; 1 by default. */
        default Retry jitter(double value) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take this");
        }

        /** When a repeat is safe; {@code AUTO} by default. */
        Retry idempotency(Idempotency value);

        /** Adds a type of exception to retry. */
        Retry on(Class<? extends Throwable> type);

        /** Adds a type of exception to retry, and retries nothing but the types added this way. */
        default Retry only(Class<? extends Throwable> type) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take this");
        }

        /** Adds a type of exception never to retry. */
        Retry except(Class<? extends Throwable> type);

        /** Whether the dependency's retries and hedges need its budget; true by default. */
        default Retry budgetEnabled(boolean value) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take this");
        }

        /** The retries allowed for each first attempt; 0.1 by default. */
        Retry budgetRatio(double value);

        /** The retries allowed in each window on top of the ratio; 10 by default. */
        Retry budgetReserve(int value);

        /** The budget's window; 10 s by default. */
        Retry budgetWindow(Duration value);
    }

    /** Tunes a time limit. It needs {@code attempt}, {@code total} or both. */
    public interface TimeLimit {
        /** The limit of each attempt. */
        TimeLimit attempt(Duration value);

        /** The limit of the call, with its retries and pauses. */
        TimeLimit total(Duration value);

        /** Whether to run on a pool, and so always return on time; false by default. */
        TimeLimit isolate(boolean value);

        /** Whether to interrupt the work at the limit; true by default. */
        TimeLimit interrupt(boolean value);
    }

    /** Tunes the dependency's breaker. */
    public interface Breaker {
        /** The share of failures that opens it; 0.5 by default. */
        Breaker failureRate(double value);

        /** The fewest calls to judge by; 20 by default. */
        Breaker minimumCalls(int value);

        /** How far back it looks; 30 s by default. */
        Breaker window(Duration value);

        /** Makes the window the last so many calls, instead of a time. It caps {@code minimumCalls}. */
        default Breaker windowCalls(int value) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take this");
        }

        /** How long it stays open at most; 10 s by default. */
        Breaker openFor(Duration value);

        /** The calls that must pass to close it; 3 by default. */
        Breaker probes(int value);

        /** The duration from which a success counts as a failure; off by default. */
        Breaker slowCall(Duration value);

        /** Keeps one breaker for each key that calls bring. */
        Breaker perKey();
    }

    /** Tunes the dependency's bulkhead. */
    public interface Bulkhead {
        /** The most calls in flight; 50 by default. */
        Bulkhead maxConcurrent(int value);

        /** How long a call may wait for a permit; not at all by default. */
        Bulkhead maxWait(Duration value);

        /** The most calls that wait; as many as may run by default. */
        Bulkhead maxQueue(int value);

        /** Whether the limit falls below the maximum while calls queue at the dependency; false by default. */
        Bulkhead adaptive(boolean value);
    }

    /** Tunes the dependency's throttle. */
    public interface Throttle {
        /** The calls sent for each one accepted; 2 by default. */
        Throttle k(double value);

        /** How fast it forgets; 60 s by default. */
        Throttle halfLife(Duration value);
    }

    /** Tunes the dependency's rate limit. It needs {@code permits}. */
    public interface RateLimit {
        /** The calls in each period. */
        RateLimit permits(int value);

        /** The period; 1 s by default. */
        RateLimit per(Duration value);

        /** The calls that may go at once after a quiet time. */
        RateLimit burst(int value);

        /** How long a call may wait for its turn; not at all by default. */
        RateLimit maxWait(Duration value);

        /** Keeps one limit for each key that calls bring. */
        RateLimit perKey();

        /** With {@code "redis"}, all instances of the application share the rate; {@code "memory"} by default. */
        default RateLimit store(String value) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take this");
        }

        /** How long a call waits for Redis before this instance keeps to its local share; 250 ms by default. */
        default RateLimit storeTimeout(Duration value) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take this");
        }

        /** The fewest instances that a local share allows for; as many as were counted by default. */
        default RateLimit instances(int value) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take this");
        }
    }

    /** Tunes hedging. */
    public interface Hedge {
        /** The wait before a hedge; the observed 95th percentile by default. */
        Hedge after(Duration value);

        /** The most hedges of one attempt; 1 by default. */
        Hedge maxHedges(int value);
    }

    /** Tunes stale values. It needs {@code ifError}. */
    public interface Stale {
        /** How long after {@code freshFor} a value may stand in for a failure. */
        Stale ifError(Duration value);

        /** How long a value is served without a call; zero by default. */
        Stale freshFor(Duration value);

        /** How long after {@code freshFor} it is served during a refresh; zero by default. */
        Stale whileRevalidating(Duration value);

        /** The most values kept; 10,000 by default. */
        Stale maxEntries(int value);

        /** Whether all principals get the same value; false by default. */
        Stale shared(boolean value);

        /**
         * The type of the values, with its type arguments, as which they are read back from Redis. The guard must also
         * be {@linkplain Guard.Builder#named named}. Without it, its values stay in memory.
         */
        default Stale valueType(Type value) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take a value type");
        }
    }

    /** Describes a fallback. */
    public interface Fallback {
        /** What the degradation is listed as; the dependency's name by default. */
        Fallback reason(String value);

        /** What it gives up; {@code COMPLETENESS} by default. */
        Fallback dimension(Dimension value);

        /** Whether whatever the fallback throws reaches the caller, so that the guard is not optional; false by default. */
        default Fallback translates(boolean value) {
            throw new UnsupportedOperationException("Only the options of a guard's builder take this");
        }

        /** Adds a type of exception that propagates instead. */
        Fallback except(Class<? extends Throwable> type);
    }
}
