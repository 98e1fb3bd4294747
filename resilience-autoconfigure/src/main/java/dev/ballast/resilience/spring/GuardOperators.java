package dev.ballast.resilience.spring;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.spring.internal.method.reactor.GuardedPublishers;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Protects a {@link Mono} or a {@link Flux} with a {@link Guard}, as in {@code
 * source.transform(GuardOperators.mono(guard))}. It needs Reactor.
 *
 * <p>Each subscription is one call, and each attempt subscribes to the source again. So the source must start its work
 * when it is subscribed to, as that of a {@code WebClient} does; wrap any other in {@code defer}.
 */
public final class GuardOperators {

    private GuardOperators() {}

    /**
     * The operator for a {@code Mono}. A fallback that answers {@code null} gives an empty one.
     *
     * @param guard has the policies
     * @param <T> the value
     * @return a function for {@link Mono#transform}
     */
    public static <T> Function<Mono<T>, Mono<T>> mono(Guard<T> guard) {
        return GuardedPublishers.mono(guard, null);
    }

    /**
     * The operator for a {@code Mono}, with a key.
     *
     * @param guard has the policies
     * @param key picks the stale value, and the breaker or rate limit where those are per key
     * @param <T> the value
     * @return a function for {@link Mono#transform}
     */
    public static <T> Function<Mono<T>, Mono<T>> mono(Guard<T> guard, Object key) {
        return GuardedPublishers.mono(guard, Objects.requireNonNull(key, "key"));
    }

    /**
     * The operator for a {@code Flux}. Items pass straight through, and after the first there is no retry, stale value
     * or fallback.
     *
     * @param guard has the policies; its fallback and its stale value are a list of the items
     * @param <T> an item
     * @return a function for {@link Flux#transform}
     */
    public static <T> Function<Flux<T>, Flux<T>> flux(Guard<List<T>> guard) {
        return GuardedPublishers.flux(guard, null);
    }

    /**
     * The operator for a {@code Flux}, with a key.
     *
     * @param guard as for {@link #flux(Guard)}
     * @param key picks the stale value, and the breaker or rate limit where those are per key
     * @param <T> an item
     * @return a function for {@link Flux#transform}
     */
    public static <T> Function<Flux<T>, Flux<T>> flux(Guard<List<T>> guard, Object key) {
        return GuardedPublishers.flux(guard, Objects.requireNonNull(key, "key"));
    }
}
