package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Starts and ends episodes, each of which is one unbroken period of one degradation or failure. It holds at most 2,000 that are
 * active and the latest 100 that have ended.
 */
final class EpisodeTracker {
    static final int MAX_ACTIVE = 2000;
    static final int MAX_RECENT = 100;

    private final Clock clock;
    private final Scheduler scheduler;
    private final long quietNanos;
    private final Function<String, DependencyHealth> healthOf;
    private final Consumer<Episode> started;
    private final Consumer<Episode> ended;
    private final Set<OpenEpisode> active = new LinkedHashSet<>();
    private final Deque<OpenEpisode> recent = new ArrayDeque<>();
    private final AtomicBoolean watching = new AtomicBoolean();

    /** The scheduler's tasks write to the log, so it must run them off the timer thread. */
    EpisodeTracker(
            Clock clock,
            Scheduler scheduler,
            long quietNanos,
            Function<String, DependencyHealth> healthOf,
            Consumer<Episode> started,
            Consumer<Episode> ended) {
        this.clock = clock;
        this.scheduler = scheduler;
        this.quietNanos = quietNanos;
        this.healthOf = healthOf;
        this.started = started;
        this.ended = ended;
    }

    /** Counts a use in its episode, and starts that if none is open. */
    void use(DegradationReason reason, Degradation degradation, long now) {
        OpenEpisode episode = reason.episodeOf(degradation);
        if (episode == null || !episode.use(degradation, now)) {
            String dependency = degradation.dependency();
            start(reason, degradation, dependency == null ? null : healthOf.apply(dependency), now);
        }
    }

    /** Listeners hear of it outside the lock. */
    private void start(DegradationReason reason, Degradation degradation, @Nullable DependencyHealth health, long now) {
        List<Runnable> afterUnlock = new ArrayList<>();
        synchronized (this) {
            OpenEpisode open = reason.episodeOf(degradation);
            while (open != null && !open.use(degradation, now)) {
                end(open, now, afterUnlock);
                open = reason.episodeOf(degradation);
            }
            if (open == null && active.size() < MAX_ACTIVE) {
                open(reason, degradation, health, now, afterUnlock);
            }
        }
        afterUnlock.forEach(Runnable::run);
    }

    /** Oldest first. */
    List<Episode> active() {
        return read(active);
    }

    /** Latest first. */
    List<Episode> recent() {
        return read(recent);
    }

    synchronized void reset() {
        active.forEach(OpenEpisode::detach);
        active.clear();
        recent.clear();
    }

    private void open(
            DegradationReason reason,
            Degradation degradation,
            @Nullable DependencyHealth health,
            long now,
            List<Runnable> afterUnlock) {
        OpenEpisode episode = new OpenEpisode(reason, degradation, health, quietNanos, clock, now, this::watch);
        episode.count(degradation);
        active.add(episode);
        Episode first = episode.read();
        episode.attach();
        afterUnlock.add(() -> started.accept(first));
        if (episode.endIsInSight()) {
            afterUnlock.add(this::watch);
        }
    }

    private void end(OpenEpisode episode, long now, List<Runnable> afterUnlock) {
        if (episode.end(now)) {
            episode.detach();
            active.remove(episode);
            recent.addFirst(episode);
            if (recent.size() > MAX_RECENT) {
                recent.removeLast();
            }
            afterUnlock.add(() -> ended.accept(episode.read()));
        }
    }

    private List<Episode> read(Collection<OpenEpisode> episodes) {
        sweep();
        synchronized (this) {
            return episodes.stream().map(OpenEpisode::read).toList();
        }
    }

    private void sweep() {
        List<Runnable> afterUnlock = new ArrayList<>();
        long now = clock.nanoTime();
        synchronized (this) {
            List.copyOf(active).forEach(episode -> end(episode, now, afterUnlock));
        }
        afterUnlock.forEach(Runnable::run);
    }

    /** Runs only while an end is in sight, so that it is logged even if no call or reader comes. */
    private void watch() {
        if (watching.get() || !watching.compareAndSet(false, true)) {
            return;
        }
        scheduler.schedule(Math.max(Nanos.SECOND / 10, Math.min(Nanos.SECOND, quietNanos)), () -> {
            sweep();
            // First, so that an answer which comes during the look starts the timer by itself.
            watching.set(false);
            if (anyEndIsInSight()) {
                watch();
            }
        });
    }

    private synchronized boolean anyEndIsInSight() {
        return active.stream().anyMatch(OpenEpisode::endIsInSight);
    }
}
