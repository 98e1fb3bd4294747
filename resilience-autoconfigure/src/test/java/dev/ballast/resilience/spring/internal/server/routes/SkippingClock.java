package dev.ballast.resilience.spring.internal.server.routes;

import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Platform;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Gives the engine a clock that can jump past a request's deadline, so that no test waits for one. */
final class SkippingClock implements BeanPostProcessor, Clock {

    static final String DEADLINE = "resilience.deadline.default=40s";

    /** While this is set, each reading jumps. */
    volatile boolean racing;

    private final AtomicLong lead = new AtomicLong();

    void skipPastTheDeadline() {
        lead.addAndGet(TimeUnit.SECONDS.toNanos(41));
    }

    @Override
    public long nanoTime() {
        if (racing) {
            skipPastTheDeadline();
        }
        return System.nanoTime() + lead.get();
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof Platform real
                ? new Platform(
                        this,
                        real.sleeper(),
                        real.scheduler(),
                        real.random(),
                        real.isolated(),
                        real.continuations(),
                        real.cancellations(),
                        real.carrier())
                : bean;
    }
}
