package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.observation.Latencies;
import dev.ballast.resilience.internal.scope.Abortable;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.settings.Catalog;
import dev.ballast.resilience.internal.settings.Policy;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts another attempt beside a slow one, and takes the first answer. */
final class HedgeStage extends Stage {

    private static final int SAMPLES_PER_ESTIMATE = 32;
    private static final double PERCENTILE = 0.95;

    private final Stage next;
    private final int maxHedges;
    private final boolean paysFirstAttempts;
    private final @Nullable Latencies observed;
    private volatile long delay;

    HedgeStage(Site site, Stage next) {
        super(site);
        this.next = next;
        maxHedges = site.settings.get(Catalog.MAX_HEDGES);
        paysFirstAttempts = !site.resolved.has(Policy.RETRY);
        delay = site.settings.nanos(Catalog.HEDGE_AFTER);
        observed = delay == Nanos.FOREVER ? new Latencies() : null;
    }

    @Override
    @Nullable
    Object run(Frame frame, long now) {
        // A transaction belongs to this thread, and the legs would run outside it.
        if (!begin(frame, now) || site.services.transactions().active()) {
            return observe(next.run(frame, now), now);
        }
        Async async = Async.capture(frame, site.platform);
        HedgeRace race = new HedgeRace(
                site,
                async,
                maxHedges,
                delay,
                (leg, at, done) -> async.in(leg)
                        .withBackstop(thrown -> done.accept(Failure.abandoned(thrown)))
                        .on(site.dependency.isolated(), () -> done.accept(runLeg(leg, at))));
        if (!race.start(now)) {
            return observe(next.run(frame, now), now);
        }
        try {
            site.platform.sleeper().await(race.outcome(), Nanos.FOREVER);
            return observe(race.outcome().join(), now);
        } catch (InterruptedException e) {
            race.abandon();
            return site.interrupted(frame);
        }
    }

    @Override
    void start(Async async, long now, Consumer<@Nullable Object> done) {
        if (!begin(async.frame(), now)) {
            next.launch(async, now, outcome -> done.accept(observe(outcome, now)));
            return;
        }
        HedgeRace race = new HedgeRace(site, async, maxHedges, delay, (leg, at, ended) -> {
            next.launch(async.in(leg), at, ended);
            return true;
        });
        race.start(now);
        race.outcome().thenAccept(outcome -> async.here(() -> done.accept(observe(outcome, now))));
    }

    /** Returns whether this call can be hedged at all. */
    private boolean begin(Frame frame, long now) {
        if (paysFirstAttempts) {
            site.dependency.budget().firstAttempt(now);
        }
        Object input = Site.input(frame);
        return delay < frame.left(now) && site.target.repeatable(input) && site.target.mayOverlap(input);
    }

    private @Nullable Object runLeg(Abortable leg, long now) {
        leg.attach();
        try {
            return next.run(leg, now);
        } finally {
            leg.detach();
        }
    }

    /** The time to the first answer: a hedged one took longer than the delay either way, so the percentile holds. */
    private @Nullable Object observe(@Nullable Object outcome, long began) {
        if (paysFirstAttempts && outcome instanceof Failure failure && failure.notStarted()) {
            site.dependency.budget().notAttempted();
        }
        if (observed != null
                && !(outcome instanceof Failure)
                && observed.record(site.clock.nanoTime() - began) % SAMPLES_PER_ESTIMATE == 0) {
            delay = observed.percentile(PERCENTILE) + 1;
        }
        return outcome;
    }
}
