package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live state behind an {@link Episode}. Uses take no lock; {@link EpisodeTracker} guards its start and its end. */
final class OpenEpisode {
    /** Calls that are turned away so tell nothing new of what has failed inside them. */
    private static final Set<String> AFTEREFFECTS = Set.of("breaker-open", "throttled", "bulkhead-full");

    /** A note has no dependency whose answers could end it. */
    private static final long SILENCE_AFTER_NOTE = 60 * Nanos.SECOND;

    private static final long PRECISION = Nanos.SECOND / 10_000;

    final DegradationReason reason;
    private final @Nullable DependencyHealth health;
    private final Clock clock;
    private final Runnable onGoodAnswer;
    private final Set<Route> routes = ConcurrentHashMap.newKeySet(2);
    private final long quietNanos;
    private final Instant since;
    private final long startedAt;
    private final LongAdder[] uses =
            Stream.generate(LongAdder::new).limit(Dimension.values().length).toArray(LongAdder[]::new);
    private volatile Degradation latest;
    private volatile @Nullable String origin;
    private volatile long lastSeen;
    private volatile @Nullable GoodAnswer good;
    private volatile boolean drilled;
    private volatile long lastDrilled;
    private volatile boolean ending;
    private volatile @Nullable Instant until;

    OpenEpisode(
            DegradationReason reason,
            Degradation first,
            @Nullable DependencyHealth health,
            long quietNanos,
            Clock clock,
            long now,
            Runnable onGoodAnswer) {
        this.onGoodAnswer = onGoodAnswer;
        this.reason = reason;
        this.health = health;
        this.clock = clock;
        this.quietNanos = quietNanos;
        this.since = clock.now().minusNanos(clock.nanoTime() - now);
        this.startedAt = now;
        this.latest = first;
        this.origin = first.origin();
        this.lastSeen = now;
    }

    /** A dependency that is stale for some keys and missing for others is one episode. Notes differ by dimension. */
    boolean covers(Degradation degradation) {
        Degradation known = latest;
        String dependency = known.dependency();
        return dependency == null
                ? degradation.dependency() == null && degradation.dimension() == known.dimension()
                : dependency.equals(degradation.dependency());
    }

    /** From now on uses find it, and answers reach it. */
    void attach() {
        reason.opened(this);
        if (health != null) {
            health.opened(this);
        }
    }

    void detach() {
        reason.closed(this);
        if (health != null) {
            health.closed(this);
        }
    }

    /** A copy, since calls read these arrays without a lock. */
    OpenEpisode[] addedTo(OpenEpisode[] open) {
        return Stream.concat(Arrays.stream(open), Stream.of(this)).toArray(OpenEpisode[]::new);
    }

    OpenEpisode[] removedFrom(OpenEpisode[] open) {
        return Arrays.stream(open).filter(other -> other != this).toArray(OpenEpisode[]::new);
    }

    void touched(Route route) {
        if (!routes.contains(route)) {
            synchronized (routes) {
                if (routes.size() < Episode.MAX_ROUTES) {
                    routes.add(route);
                }
            }
        }
    }

    /**
     * The dependency has answered an attempt that began at that time.
     *
     * @param conclusive false if the call need not have come near what was wrong. One such answer and then silence ends
     *     nothing: they must go on for the whole quiet period.
     */
    void answered(long began, boolean conclusive) {
        GoodAnswer first = goodAnswer();
        if ((first != null && first.conclusive) || !followsLastUse(began)) {
            return;
        }
        long now = clock.nanoTime();
        if (conclusive || first == null) {
            good = new GoodAnswer(began, now, conclusive);
        } else if (now - first.at >= quietNanos) {
            good = new GoodAnswer(first.began, first.at, true);
        }
        if (endIsInSight()) {
            onGoodAnswer.run();
        }
    }

    /** Whether time alone can end it. */
    boolean endIsInSight() {
        GoodAnswer answer = goodAnswer();
        return health == null || (answer != null && answer.conclusive);
    }

    /** Returns false if it is over, or about to be: then the use belongs to the next episode. */
    boolean use(Degradation degradation, long now) {
        if (isOver(now)) {
            return false;
        }
        // Not at every use: all threads read this object, and each write takes it out of their caches.
        if (now - lastSeen >= PRECISION) {
            lastSeen = now;
        }
        // This races with end(). Each writes first and reads second, so at least one of them sees the other.
        if (ending) {
            return false;
        }
        count(degradation);
        return true;
    }

    void count(Degradation degradation) {
        if (good != null) {
            good = null;
        }
        if (!degradation.equals(latest)) {
            latest = degradation;
            if (degradation.origin() != null || !AFTEREFFECTS.contains(degradation.cause())) {
                origin = degradation.origin();
            }
        }
        if (degradation.drill()) {
            lastDrilled = lastSeen;
            drilled = true;
        }
        uses[degradation.dimension().ordinal()].increment();
    }

    boolean end(long now) {
        if (!isOver(now)) {
            return false;
        }
        ending = true;
        GoodAnswer answer = goodAnswer();
        if (!isOver(now)) {
            ending = false;
            return false;
        }
        until = wallTime(answer == null ? lastSeen : answer.at);
        if (health != null && answer != null) {
            health.recovered(answer.at);
        }
        return true;
    }

    Episode read() {
        Degradation last = latest;
        GoodAnswer answer = until == null ? goodAnswer() : null;
        Map<Dimension, Long> counts = new EnumMap<>(Dimension.class);
        for (Dimension dimension : Dimension.values()) {
            long count = uses[dimension.ordinal()].sum();
            if (count > 0) {
                counts.put(dimension, count);
            }
        }
        return new Episode(
                reason.name(),
                last.dependency(),
                last.dimension(),
                last.cause(),
                last.stopReason(),
                last.drill() || trailsDrill(),
                since,
                wallTime(lastSeen),
                until,
                until == null && health != null ? health.noCallsSince() : null,
                answer == null ? null : wallTime(answer.at),
                origin,
                routes.stream().map(Route::name).sorted().toList(),
                Collections.unmodifiableMap(counts));
    }

    /** Calls that a drill struck go on failing for a moment after its end. */
    private boolean trailsDrill() {
        return drilled && lastSeen - lastDrilled < quietNanos;
    }

    /** Silence proves nothing of a dependency, so only its answers end its episode. */
    private boolean isOver(long now) {
        if (health == null) {
            return now - lastSeen >= SILENCE_AFTER_NOTE;
        }
        GoodAnswer answer = goodAnswer();
        return answer != null && answer.conclusive && now - answer.at >= quietNanos;
    }

    /** The first since the last use. One that raced with a use is not. */
    private @Nullable GoodAnswer goodAnswer() {
        GoodAnswer answer = good;
        return answer != null && followsLastUse(answer.began) ? answer : null;
    }

    /** The attempt that reports a degradation of its own also succeeds, and that must not count. */
    private boolean followsLastUse(long began) {
        return latest.downstream() ? began - lastSeen > 0 : began - lastSeen >= 0;
    }

    private Instant wallTime(long nanos) {
        return since.plusNanos(nanos - startedAt);
    }

    private record GoodAnswer(long began, long at, boolean conclusive) {}
}
