package dev.ballast.resilience.cloud.internal.breaker;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * The breakers of one factory. Spring Cloud asks for one on each request, which takes one lookup. The registry bounds it.
 *
 * @param <B> the kind of breaker
 */
final class BreakerCache<B> {

    private final BreakerRegistry registry;
    private final Function<BreakerName, B> factory;
    private final Function<B, LazyPipeline<?>> pipelineOf;
    private final Map<String, B> byId = new ConcurrentHashMap<>();
    private final B others;

    BreakerCache(BreakerRegistry registry, Function<BreakerName, B> factory, Function<B, LazyPipeline<?>> pipelineOf) {
        this.registry = registry;
        this.factory = factory;
        this.pipelineOf = pipelineOf;
        others = factory.apply(BreakerName.OTHERS);
    }

    @Nullable
    B find(@Nullable String id) {
        return id == null ? null : byId.get(id);
    }

    B get(String id) {
        B known = find(id);
        if (known != null) {
            return known;
        }
        Assert.hasText(id, "A circuit breaker needs an id, which is the name of its dependency.");
        BreakerName name = registry.nameOf(id);
        if (name.equals(BreakerName.OTHERS)) {
            return others;
        }
        B created = factory.apply(name);
        known = byId.putIfAbsent(id, created);
        if (known != null) {
            return known;
        }
        registry.created(pipelineOf.apply(created));
        return created;
    }
}
