package dev.ballast.resilience.internal.policy.breaker;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the changes of a dependency's breakers, and tells the listeners. It has a timer only while the breaker is open. */
final class Announcer implements KeyedBreakers.Changes {

    private static final Logger LOG = LoggerFactory.getLogger(BreakerPolicy.class);
    private static final long BETWEEN_LINES_FOR_KEYS = 60 * Nanos.SECOND;

    private final DependencyState dependency;
    private final String name;
    private final Platform platform;
    private final AtomicLong nextLineForKeys;
    private volatile Registration timer = () -> {};

    Announcer(DependencyState dependency) {
        this.dependency = dependency;
        name = OneLine.of(dependency.name());
        platform = dependency.services().platform();
        nextLineForKeys = new AtomicLong(platform.clock().nanoTime());
    }

    /** For a breaker that rejects nothing, and so must alarm nobody. */
    static KeyedBreakers.Changes ofObserved(DependencyState dependency) {
        return (from, to) -> {
            if (from == BreakerState.CLOSED) {
                LOG.info(
                        "Observed breaker would open, and rejects nothing: dependency={}",
                        OneLine.of(dependency.name()));
            }
        };
    }

    @Override
    public void changed(BreakerState from, BreakerState to) {
        timer.close();
        if (from == BreakerState.CLOSED) {
            LOG.warn("Breaker opened: dependency={}", name);
        } else {
            LOG.info("Breaker {}: dependency={}", to == BreakerState.OPEN ? "reopened" : to.tag(), name);
        }
        dependency
                .services()
                .listeners()
                .tell(listener -> listener.breakerChanged(dependency.name(), from.tag(), to.tag()));
    }

    @Override
    public void opensFor(long nanos, Runnable atTheEnd) {
        timer.close();
        // It writes to the log, which may block.
        timer = platform.upkeepAfter(nanos, atTheEnd);
    }

    @Override
    public void keyOpened() {
        long now = platform.clock().nanoTime();
        long due = nextLineForKeys.get();
        if (now - due >= 0 && nextLineForKeys.compareAndSet(due, now + BETWEEN_LINES_FOR_KEYS)) {
            LOG.warn("Breaker of a key opened: dependency={} (logged at most once a minute)", name);
        }
    }
}
