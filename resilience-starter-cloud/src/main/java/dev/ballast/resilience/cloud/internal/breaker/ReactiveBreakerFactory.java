package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.cloud.BreakerConfig;
import dev.ballast.resilience.cloud.ReactiveBallastCircuitBreakerFactory;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreaker;

/** The bean behind {@link ReactiveBallastCircuitBreakerFactory}. */
public final class ReactiveBreakerFactory extends ReactiveBallastCircuitBreakerFactory {

    private static final String GROUP_SUFFIX = "-reactive";
    private static final String GROUP_CONFIGURER =
            "org.springframework.cloud.client.circuitbreaker.httpservice.CircuitBreakerWebClientHttpServiceGroupConfigurer";

    private final BreakerRegistry registry;
    private final BreakerCache<ReactiveBreaker> ofCode;
    private final BreakerCache<ReactiveBreaker> ofRoutes;

    public ReactiveBreakerFactory(BreakerRegistry registry) {
        this.registry = registry;
        ofCode = cache(registry, BreakerUse.REACTIVE);
        ofRoutes = cache(registry, BreakerUse.ROUTE);
    }

    private static BreakerCache<ReactiveBreaker> cache(BreakerRegistry registry, BreakerUse use) {
        return new BreakerCache<>(
                registry, name -> new ReactiveBreaker(registry, name, use), ReactiveBreaker::pipeline);
    }

    @Override
    public ReactiveCircuitBreaker create(String id) {
        ReactiveBreaker known = ofCode.find(id);
        if (known != null) {
            return known;
        }
        return ofCode.get(isOfServiceGroup(id) ? id.substring(0, id.length() - GROUP_SUFFIX.length()) : id);
    }

    public ReactiveBreaker createForRoute(String id) {
        return ofRoutes.get(id);
    }

    public BreakerRegistry registry() {
        return registry;
    }

    /** Spring Cloud gives a group of WebClient services two ids. They are one dependency, unless settings name the second. */
    private boolean isOfServiceGroup(@Nullable String id) {
        return id != null
                && id.endsWith(GROUP_SUFFIX)
                && !registry.declarations().hasSettings(id)
                && StackWalker.getInstance()
                        .walk(frames ->
                                frames.anyMatch(frame -> frame.getClassName().equals(GROUP_CONFIGURER)));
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
