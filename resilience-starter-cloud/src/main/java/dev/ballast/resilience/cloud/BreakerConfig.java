package dev.ballast.resilience.cloud;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Options;
import dev.ballast.resilience.cloud.internal.breaker.CodeConfig;
import java.util.function.Consumer;
import org.springframework.cloud.client.circuitbreaker.ConfigBuilder;

/**
 * The policies and options that code gives a Spring Cloud breaker. A dependency's properties win over them.
 *
 * <p>Only Ballast implements this interface and its builder, and later releases may add methods.
 */
public interface BreakerConfig {

    /** {@return a builder that starts with the breaker, and a time limit if a property sets one} */
    static Builder builder() {
        return new CodeConfig.Collector();
    }

    /** Each method adds a policy, as the one of {@link Guard.Builder} does. Breakers have no keys, so do not ask for {@code perKey()}. */
    interface Builder extends ConfigBuilder<BreakerConfig> {

        /** Tunes the breaker. */
        Builder circuitBreaker(Consumer<Options.Breaker> options);

        /** Limits the time of each attempt, of the whole call, or both. */
        Builder timeLimit(Consumer<Options.TimeLimit> options);

        /** Retries transient failures. */
        Builder retry(Consumer<Options.Retry> options);

        /** Starts another attempt beside a slow one. */
        Builder hedge(Consumer<Options.Hedge> options);

        /** Sends a struggling dependency little more than it accepts. */
        Builder throttle(Consumer<Options.Throttle> options);

        /** Limits the rate of calls. */
        Builder rateLimit(Consumer<Options.RateLimit> options);

        /** Limits the calls in flight. */
        Builder bulkhead(Consumer<Options.Bulkhead> options);

        /** Adds a type of exception that does not count against the dependency. It still reaches the fallback. */
        Builder ignore(Class<? extends Throwable> answer);
    }
}
