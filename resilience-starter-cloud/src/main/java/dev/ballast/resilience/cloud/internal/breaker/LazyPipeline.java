package dev.ballast.resilience.cloud.internal.breaker;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A breaker's pipeline, built when it is first needed.
 *
 * @param <P> the pipeline, or its driver
 */
final class LazyPipeline<P> {

    private final BreakerName name;
    private final Supplier<P> builder;
    private final ReentrantLock building = new ReentrantLock();
    private volatile @Nullable P built;

    LazyPipeline(BreakerName name, Supplier<P> builder) {
        this.name = name;
        this.builder = builder;
    }

    BreakerName name() {
        return name;
    }

    P get() {
        P known = built;
        if (known != null) {
            return known;
        }
        building.lock();
        try {
            known = built;
            if (known == null) {
                known = builder.get();
                built = known;
            }
            return known;
        } finally {
            building.unlock();
        }
    }
}
