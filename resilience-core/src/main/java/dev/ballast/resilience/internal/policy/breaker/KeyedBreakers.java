package dev.ballast.resilience.internal.policy.breaker;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ballast.resilience.internal.memory.HeldKey;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.Gate;
import dev.ballast.resilience.internal.pipeline.gate.Nest;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.RandomSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dependency's breaker, and one more for each key. Up to {@code max-keys} closed ones are kept, and as many tripped
 * ones apart from them, so that a flood of new keys cannot push an open breaker out.
 */
public final class KeyedBreakers implements Gate, SharedState.Retiring {

    private final Clock clock;
    private final RandomSource random;
    private final Breaker unkeyed;
    private final Cache<Object, Breaker> known;
    private final Cache<Object, Breaker> tripped;
    private volatile Changes changes;
    private volatile BreakerSettings settings;

    public KeyedBreakers(Settings settings, Clock clock, RandomSource random, Changes changes) {
        this.settings = BreakerSettings.of(settings);
        this.clock = clock;
        this.random = random;
        this.changes = changes;
        unkeyed = new Breaker(this.settings, clock, random, this::announce);
        Caffeine<Object, Object> bounded = Caffeine.newBuilder()
                .maximumSize(settings.get(BreakerPolicy.BREAKER_MAX_KEYS))
                .executor(Runnable::run);
        known = bounded.build();
        tripped = bounded.build();
    }

    @Override
    public Admission admit(@Nullable Object key, long now, long timeLeft) {
        return breaker(key).admit(now);
    }

    @Override
    public Admission admitNested(List<Nest> around, @Nullable Object key, long now, long timeLeft) {
        return breaker(key).admitNested(around, now);
    }

    /** Every breaker keeps its state. */
    KeyedBreakers changedTo(Settings next) {
        BreakerSettings adopted = BreakerSettings.of(next);
        settings = adopted;
        for (Cache<Object, Breaker> cache : List.of(known, tripped)) {
            cache.policy().eviction().orElseThrow().setMaximum(next.get(BreakerPolicy.BREAKER_MAX_KEYS));
            cache.asMap().values().forEach(breaker -> breaker.adopt(adopted));
        }
        unkeyed.adopt(adopted);
        awaitHalfOpen(unkeyed);
        return this;
    }

    /**
     * For a switch between enforcing and observing; a listener of the kind that it has changes nothing. If it has tripped,
     * the old listener hears that it has closed, and the new one that it has opened.
     */
    KeyedBreakers heardBy(Changes next) {
        Changes old = changes;
        if ((old instanceof Announcer) == (next instanceof Announcer)) {
            return this;
        }
        BreakerState state = state();
        changes = next;
        if (state != BreakerState.CLOSED) {
            old.changed(state, BreakerState.CLOSED);
            next.changed(BreakerState.CLOSED, BreakerState.OPEN);
            if (state == BreakerState.HALF_OPEN) {
                next.changed(BreakerState.OPEN, state);
            }
            awaitHalfOpen(unkeyed);
        }
        return this;
    }

    @Override
    public void retire() {
        unkeyed.retire();
    }

    /** Opens the breaker of that key, or the one that calls without a key share. */
    public void open(@Nullable Object key) {
        breaker(HeldKey.of(key)).open();
    }

    private Breaker breaker(@Nullable Object key) {
        if (key == null) {
            return unkeyed;
        }
        Breaker open = tripped.getIfPresent(key);
        return open == null ? known.get(key, this::create) : open;
    }

    /** Of the breaker that calls without a key share. */
    public BreakerState state() {
        long now = clock.nanoTime();
        // Whoever reads that it is half-open must not be ahead of the listeners.
        unkeyed.catchUp(now);
        return unkeyed.state(now);
    }

    /** Adds the window of the breaker that calls without a key share, if that is a number of calls. */
    void addWindowStatus(StatusSink breaker) {
        if (settings.windowCalls() > 0) {
            unkeyed.addWindowStatus(breaker.section("window").with("size", settings.windowCalls()));
        }
    }

    /** How many closed keys are remembered. */
    public long keys() {
        known.cleanUp();
        return known.estimatedSize();
    }

    public long openKeys() {
        long now = clock.nanoTime();
        return tripped.asMap().values().stream()
                .filter(breaker -> breaker.state(now) == BreakerState.OPEN)
                .count();
    }

    private void announce(Breaker breaker, BreakerState from, BreakerState to) {
        changes.changed(from, to);
        if (to == BreakerState.OPEN) {
            awaitHalfOpen(breaker);
        }
    }

    private void awaitHalfOpen(Breaker breaker) {
        long left = breaker.catchUp(clock.nanoTime());
        if (left > 0) {
            changes.opensFor(left, () -> breaker.catchUp(clock.nanoTime()));
        }
    }

    private Breaker create(Object key) {
        return new Breaker(settings, clock, random, (breaker, from, to) -> {
            if (to == BreakerState.OPEN) {
                tripped.put(key, breaker);
                changes.keyOpened();
            } else if (to == BreakerState.CLOSED) {
                tripped.asMap().remove(key, breaker);
            }
        });
    }

    /** Hears of the breaker that calls without a key share, in the order of its changes. */
    @FunctionalInterface
    public interface Changes {
        void changed(BreakerState from, BreakerState to);

        /** Follows a change to open, or of the time for which it is. If the task is run after that time, the change to half-open needs no call. */
        default void opensFor(long nanos, Runnable atTheEnd) {}

        /** The breaker of some key has opened. */
        default void keyOpened() {}
    }
}
