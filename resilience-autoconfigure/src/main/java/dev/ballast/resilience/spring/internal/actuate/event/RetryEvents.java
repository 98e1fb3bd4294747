package dev.ballast.resilience.spring.internal.actuate.event;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.spring.RetryEvent;
import java.time.Duration;
import org.springframework.context.ApplicationContext;

/** Publishes retries. An outage brings thousands, so they have a queue and a thread apart from the changes of state. */
final class RetryEvents implements AutoCloseable {
    private final Audience audience;
    private final EventQueue queue;
    private final Registration listening;

    RetryEvents(Engine engine, ApplicationContext context) {
        audience = new Audience(context, RetryEvent.class);
        queue = new EventQueue("retry-events", event -> {
            audience.review();
            context.publishEvent(event);
        });
        // Not this bean itself: the engine would add one that is a listener a second time.
        listening = engine.listeners().add(new CallListener() {
            @Override
            public void retrying(CallSite site, int attempt, long pauseNanos, Failure failure) {
                offer(site, attempt, pauseNanos, failure);
            }
        });
    }

    private void offer(CallSite site, int attempt, long pauseNanos, Failure failure) {
        if (audience.mayExist()) {
            queue.offer(new RetryEvent(
                    site.dependency(), site.method(), attempt, Duration.ofNanos(pauseNanos), failure.throwable()));
        }
    }

    long dropped() {
        return queue.dropped();
    }

    @Override
    public void close() {
        listening.close();
        queue.close();
    }
}
