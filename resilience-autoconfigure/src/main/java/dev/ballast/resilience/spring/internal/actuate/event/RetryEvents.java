package dev.ballast.resilience.spring.internal.actuate.event;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.spring.RetryEvent;
import java.time.Duration;
import org.springframework.context.ApplicationContext;

/** Publishes retries. An outage brings thousands, so they have a queue and a thread apart from the changes of state. */
final class RetryEvents implements CallListener, AutoCloseable {
    private final Audience audience;
    private final EventQueue queue;

    RetryEvents(ApplicationContext context) {
        audience = new Audience(context, RetryEvent.class);
        queue = new EventQueue("retry-events", event -> {
            audience.review();
            context.publishEvent(event);
        });
    }

    @Override
    public void retrying(CallSite site, int attempt, long pauseNanos, Failure failure) {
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
        queue.close();
    }
}
