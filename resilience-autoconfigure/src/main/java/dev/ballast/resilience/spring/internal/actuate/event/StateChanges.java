package dev.ballast.resilience.spring.internal.actuate.event;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.ledger.LedgerListener;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.spring.BreakerEvent;
import dev.ballast.resilience.spring.DegradationEvent;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;

/** Turns what the engine tells into the public events. */
final class StateChanges implements LedgerListener, CallListener {
    private final Engine engine;
    private final EventQueue queue;

    StateChanges(Engine engine, EventQueue queue) {
        this.engine = engine;
        this.queue = queue;
    }

    @Override
    public void started(Episode episode) {
        queue.offer(event(episode, true, episode.since()));
    }

    @Override
    public void ended(Episode episode) {
        queue.offer(event(episode, false, Objects.requireNonNull(episode.until())));
    }

    @Override
    public void breakerChanged(String dependency, String from, String to) {
        Clock clock = engine.platform().clock();
        DependencyState state = engine.dependency(dependency);
        boolean drilled = state != null && state.underDrill(clock.nanoTime());
        queue.offer(new BreakerEvent(dependency, state(from), state(to), drilled, clock.now()));
    }

    private static DegradationEvent event(Episode episode, boolean active, Instant at) {
        return new DegradationEvent(
                episode.reason(),
                episode.dependency(),
                episode.dimension(),
                episode.cause(),
                active,
                episode.drill(),
                at);
    }

    private static BreakerEvent.State state(String tag) {
        return BreakerEvent.State.valueOf(tag.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
}
