package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.Options;
import dev.ballast.resilience.cloud.BreakerConfig;
import dev.ballast.resilience.internal.engine.GuardOptions;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** What {@code configure} or {@code configureDefault} has said about a breaker. */
public record CodeConfig(Set<Policy> policies, Settings settings) implements BreakerConfig {

    static final CodeConfig NONE = new CodeConfig(Set.of(), Settings.NONE);

    static CodeConfig of(BreakerConfig config) {
        if (config instanceof CodeConfig built) {
            return built;
        }
        throw new IllegalArgumentException("A breaker's configuration must come from BreakerConfig.builder().");
    }

    /** Collects options as a guard's builder does. */
    public static final class Collector implements BreakerConfig.Builder {
        private final GuardOptions options = new GuardOptions("a BreakerConfig");
        private final Set<Policy> policies = new HashSet<>();

        @Override
        public Builder circuitBreaker(Consumer<Options.Breaker> tuning) {
            return use(BreakerPolicy.BREAKER, tuning, Options.Breaker.class);
        }

        @Override
        public Builder timeLimit(Consumer<Options.TimeLimit> tuning) {
            return use(TimeLimitPolicy.TIME_LIMIT, tuning, Options.TimeLimit.class);
        }

        @Override
        public Builder retry(Consumer<Options.Retry> tuning) {
            return use(RetryPolicy.RETRY, tuning, Options.Retry.class);
        }

        @Override
        public Builder hedge(Consumer<Options.Hedge> tuning) {
            return use(HedgePolicy.HEDGE, tuning, Options.Hedge.class);
        }

        @Override
        public Builder throttle(Consumer<Options.Throttle> tuning) {
            return use(ThrottlePolicy.THROTTLE, tuning, Options.Throttle.class);
        }

        @Override
        public Builder rateLimit(Consumer<Options.RateLimit> tuning) {
            return use(RateLimitPolicy.RATE_LIMIT, tuning, Options.RateLimit.class);
        }

        @Override
        public Builder bulkhead(Consumer<Options.Bulkhead> tuning) {
            return use(BulkheadPolicy.BULKHEAD, tuning, Options.Bulkhead.class);
        }

        @Override
        public Builder ignore(Class<? extends Throwable> answer) {
            options.set(DependencySettings.IGNORE, answer);
            return this;
        }

        @Override
        public BreakerConfig build() {
            return new CodeConfig(Set.copyOf(policies), options.settings());
        }

        private <O> Builder use(Policy policy, Consumer<O> tuning, Class<O> type) {
            policies.add(policy);
            tuning.accept(options.of(policy, type));
            if (options.valueOf(policy, "perKey", Boolean.class, false)) {
                throw new InvalidSettingsException(List.of("A BreakerConfig asks for perKey() in its " + policy.name()
                        + ", but Spring Cloud's calls have no key. Remove it, and use one id for each."));
            }
            return this;
        }
    }
}
