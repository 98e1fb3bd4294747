package dev.ballast.resilience.cloud.internal.breaker;

import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells the calls of a gateway from those of other code, which come through the same breaker. */
@FunctionalInterface
public interface BlockingRoutes {

    BlockingRoutes NONE = (work, fallback) -> null;

    /** Null if the call is not a route's. */
    @Nullable
    BreakerCall callOf(Supplier<?> work, Function<Throwable, ?> fallback);
}
