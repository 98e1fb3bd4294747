package dev.ballast.resilience.spring.internal.method.reactor;

import dev.ballast.resilience.internal.engine.Engine;
import java.util.Objects;
import java.util.concurrent.Executor;
import reactor.core.publisher.Mono;

/** Finds out who subscribes, for stale values. The pipeline asks the thread, which in a reactive server does not know. */
interface SubscriberIdentity {
    Mono<Executor> IN_PLACE = Mono.just(Runnable::run);
    SubscriberIdentity ON_THE_THREAD = () -> IN_PLACE;

    static SubscriberIdentity of(Engine engine) {
        return Objects.requireNonNullElse(engine.integration(SubscriberIdentity.class), ON_THE_THREAD);
    }

    /** An executor that runs a task in place, with the subscriber's identity on the thread. */
    Mono<Executor> subscriber();
}
