package dev.ballast.resilience.spring.internal.method.reactor;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.engine.GuardPlan;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Drives a guard's policies for one kind of publisher. An attempt subscribes to the same source again. */
public final class GuardedPublishers {

    private final ReactorDriver<Object> driver;

    private GuardedPublishers(GuardPlan plan, Function<@Nullable Object, Publisher<?>> convert) {
        driver = new ReactorDriver<>(
                plan.target(), plan::pipeline, SubscriberIdentity.of(plan.engine()), UnaryOperator.identity(), convert);
    }

    @SuppressWarnings("unchecked") // The value is the source's, an earlier one of the guard, or its fallback's.
    public static <T> Function<Mono<T>, Mono<T>> mono(Guard<?> guard, @Nullable Object key) {
        ReactorDriver<Object> driver = driverOf(guard, Mono.class, ReactorDriver::publisherOf);
        return source -> (Mono<T>) driver.mono(GuardPlan.input(guard, key, () -> source));
    }

    @SuppressWarnings("unchecked") // As above.
    public static <T> Function<Flux<T>, Flux<T>> flux(Guard<?> guard, @Nullable Object key) {
        ReactorDriver<Object> driver = driverOf(guard, Flux.class, GuardedPublishers::items);
        return source -> (Flux<T>) driver.flux(GuardPlan.input(guard, key, () -> source), false);
    }

    private static ReactorDriver<Object> driverOf(
            Guard<?> guard, Class<?> result, Function<@Nullable Object, Publisher<?>> convert) {
        return GuardPlan.of(guard)
                .driver(result, GuardedPublishers.class, plan -> new GuardedPublishers(plan, convert))
                .driver;
    }

    /** An attempt gives its source, and the fallback a list. */
    private static Publisher<?> items(@Nullable Object given) {
        return given instanceof List<?> list ? Flux.fromIterable(list) : ReactorDriver.publisherOf(given);
    }
}
