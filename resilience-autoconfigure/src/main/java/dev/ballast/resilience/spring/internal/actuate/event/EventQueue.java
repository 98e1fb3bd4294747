package dev.ballast.resilience.spring.internal.actuate.event;

import dev.ballast.resilience.internal.time.DaemonThreads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationEventPublisher;

/**
 * Publishes events in order on one thread, which exists only while there are any. It holds at most 1,024; further ones
 * are dropped and counted, so that a slow listener never holds up a call.
 */
public final class EventQueue implements AutoCloseable {
    static final int CAPACITY = 1024;

    private static final Logger LOG = LoggerFactory.getLogger(EventQueue.class);

    private final ApplicationEventPublisher publisher;
    private final ThreadPoolExecutor thread;
    private final AtomicLong dropped = new AtomicLong();

    EventQueue(ApplicationEventPublisher publisher) {
        this("events", publisher);
    }

    /** The name is that of its thread. */
    EventQueue(String name, ApplicationEventPublisher publisher) {
        this.publisher = publisher;
        thread = DaemonThreads.pool(DaemonThreads.factory(name), 1, CAPACITY);
        thread.setRejectedExecutionHandler((task, executor) -> drop(executor));
    }

    /** Never blocks, and never throws. */
    public void offer(Object event) {
        thread.execute(() -> publish(event));
    }

    long dropped() {
        return dropped.get();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void publish(Object event) {
        try {
            publisher.publishEvent(event);
        } catch (RuntimeException e) {
            LOG.warn("A listener for {} threw", event.getClass().getSimpleName(), e);
        }
    }

    private void drop(ExecutorService executor) {
        if (!executor.isShutdown() && dropped.incrementAndGet() == 1) {
            LOG.warn(
                    "{} events wait for a slow listener, so new ones are dropped. The meter resilience.events.dropped counts them.",
                    CAPACITY);
        }
    }
}
