package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.cloud.BallastCircuitBreakerFactory;
import dev.ballast.resilience.cloud.BreakerConfig;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.cloud.client.circuitbreaker.CircuitBreaker;

/** The bean behind {@link BallastCircuitBreakerFactory}. */
public final class BlockingBreakerFactory extends BallastCircuitBreakerFactory {

    private final BreakerRegistry registry;
    private final BreakerCache<BlockingBreaker> breakers;

    public BlockingBreakerFactory(BreakerRegistry registry, BlockingRoutes routes) {
        this.registry = registry;
        breakers = new BreakerCache<>(
                registry, name -> new BlockingBreaker(registry, name, routes), BlockingBreaker::pipeline);
    }

    @Override
    public CircuitBreaker create(String id) {
        return breakers.get(id);
    }

    /** Builds the pipeline of a breaker that has not been called yet. */
    public void prepare(String id) {
        breakers.get(id).pipeline().get();
    }

    @Override
    public void configure(Consumer<BreakerConfig.Builder> consumer, String... ids) {
        registry.requireUnused(ids);
        super.configure(consumer, ids);
    }

    @Override
    public void configureDefault(Function<String, BreakerConfig> configuration) {
        registry.declarations().configureDefault(configuration);
    }

    @Override
    protected ConcurrentHashMap<String, BreakerConfig> getConfigurations() {
        return registry.declarations().configured();
    }

    @Override
    protected BreakerConfig.Builder configBuilder(String id) {
        return BreakerConfig.builder();
    }
}
