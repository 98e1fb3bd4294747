package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.internal.failure.Discard;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.observation.Finding;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.stale.Flight;
import dev.ballast.resilience.internal.stale.Lookup;
import dev.ballast.resilience.internal.stale.StaleValues;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out the plan of a {@link Lookup}: serves, joins or calls, and answers a failure with the last good value. */
final class StaleStage extends Stage {

    /** What a waiter gets when it has to plan again. */
    private static final Object AGAIN = new Object();

    private final StaleValues values;
    private final Refreshes refreshes;
    private final String reason;
    private final BooleanSupplier manyInstances;
    private final OwnerCheckStage owners;
    private final Stage next;
    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    StaleStage(Site site, StaleValues values, MethodSpec<?> spec, OwnerCheckStage owners, Stage next) {
        super(site);
        this.values = values;
        this.reason = spec.reason;
        this.manyInstances = spec.manyInstances;
        this.owners = owners;
        this.next = next;
        refreshes = new Refreshes(site, owners, next);
        site.services.ledger().expect(reason, Dimension.FRESHNESS);
    }

    @Override
    @Nullable
    Object run(Frame frame, long began) {
        Object found = lookUp(frame);
        if (!(found instanceof Lookup lookup)) {
            return found == null ? next.run(frame, began) : found;
        }
        Object outcome = follow(lookup, frame, began);
        while (outcome == AGAIN) {
            outcome = follow(lookup, frame, site.clock.nanoTime());
        }
        if (outcome instanceof Failure failure
                && mayServe(failure, frame)
                && (lookup.inMemory(site.clock.nanoTime()) || lookup.onShelf())) {
            return serve(lookup, failure, frame);
        }
        return outcome;
    }

    private @Nullable Object follow(Lookup lookup, Frame frame, long now) {
        Lookup.Plan plan = lookup.plan(now);
        if (plan == Lookup.Plan.CALL) {
            owners.watch(Site.call(frame), lookup);
            return called(lookup, next.run(frame, now), frame);
        }
        if (plan != Lookup.Plan.JOIN) {
            return hit(lookup, plan, frame, null);
        }
        try {
            site.platform.sleeper().await(lookup.flight().landing(), patience(lookup, frame, now));
            return joined(lookup, frame);
        } catch (InterruptedException e) {
            return site.interrupted(frame);
        }
    }

    @Override
    void start(Async async, long now, Consumer<@Nullable Object> done) {
        Object found = lookUp(async.frame());
        if (found instanceof Lookup lookup) {
            followLater(lookup, async, now, outcome -> recoverLater(lookup, outcome, async, done));
        } else if (found == null) {
            next.launch(async, now, done);
        } else {
            done.accept(found);
        }
    }

    private void followLater(Lookup lookup, Async async, long now, Consumer<@Nullable Object> done) {
        Frame frame = async.frame();
        switch (lookup.plan(now)) {
            case CALL -> {
                owners.watch(Site.call(frame), lookup);
                next.launch(async, now, outcome -> done.accept(called(lookup, outcome, frame)));
            }
            case SERVE -> done.accept(lookup.value());
            case SERVE_AND_REFRESH -> done.accept(hit(lookup, Lookup.Plan.SERVE_AND_REFRESH, frame, async));
            case JOIN ->
                async.await(lookup.flight().landing(), patience(lookup, frame, now), () -> {
                    Object outcome = joined(lookup, frame);
                    if (outcome == AGAIN) {
                        followLater(lookup, async, site.clock.nanoTime(), done);
                    } else {
                        done.accept(outcome);
                    }
                });
        }
    }

    private void recoverLater(Lookup lookup, @Nullable Object outcome, Async async, Consumer<@Nullable Object> done) {
        if (!(outcome instanceof Failure failure) || !mayServe(failure, async.frame())) {
            done.accept(outcome);
        } else if (lookup.inMemory(site.clock.nanoTime())) {
            done.accept(serve(lookup, failure, async.frame()));
        } else if (lookup.hasShelf()) {
            async.later(() -> done.accept(lookup.onShelf() ? serve(lookup, failure, async.frame()) : failure));
        } else {
            done.accept(failure);
        }
    }

    /** A lookup, null if this caller has no stale values, or the failure of a key expression. */
    private @Nullable Object lookUp(Frame frame) {
        Object input = Site.input(frame);
        Object instance = null;
        if (manyInstances.getAsBoolean()) {
            reportOnce(
                    "stale-per-instance",
                    "Its bean is not a singleton. Each instance has stale values of its own, in memory only, and a new"
                            + " instance has none.",
                    "To keep values for longer, move the method to a singleton, and pass it what the answer depends on.");
            instance = site.target.receiver(input);
            if (instance == null) {
                return null;
            }
        }
        try {
            Lookup lookup = values.lookUp(site.target.staleKey(input), instance);
            if (lookup == null && frame.request() == null) {
                reportOnce(
                        "stale-caller-unknown",
                        "It was called on a thread that does not say who is calling, so nothing was stored or served.",
                        "Hand the work over through Ballast.wrap, or set shared = true if the answer is the same for all.");
            }
            return lookup;
        } catch (RuntimeException badKey) {
            return Failure.thrown(badKey, Verdict.of(FailureKind.CALLER));
        }
    }

    private void reportOnce(String code, String problem, String fix) {
        if (!reported.contains(code) && reported.add(code)) {
            site.services.findings().report(new Finding(code, site.id.dependency(), site.place, problem, fix));
        }
    }

    private @Nullable Object hit(Lookup lookup, Lookup.Plan plan, Frame frame, @Nullable Async async) {
        Object value = lookup.value();
        if (plan == Lookup.Plan.SERVE_AND_REFRESH) {
            refreshes.start(lookup, frame, async);
        }
        return value;
    }

    private @Nullable Object called(Lookup lookup, @Nullable Object outcome, Frame frame) {
        owners.unwatch(Site.call(frame));
        try {
            lookup.called(outcome, Site.call(frame).degradations());
        } catch (RuntimeException e) {
            site.logOnce("kept an answer from being stored as a stale value.", e);
        }
        return outcome;
    }

    private long patience(Lookup lookup, Frame frame, long now) {
        return Math.min(frame.left(now), lookup.flight().joinableFor(now));
    }

    private @Nullable Object joined(Lookup lookup, Frame frame) {
        Flight.Landing landing = lookup.flight().landing().getNow(null);
        long now = site.clock.nanoTime();
        if (landing == null) {
            return frame.left(now) <= 0 || frame.aborted() ? site.tooLate(frame, now) : AGAIN;
        }
        landing.degradations().forEach(degradation -> site.services.degraded(frame, degradation, now));
        return lookup.share(landing);
    }

    private boolean mayServe(Failure failure, Frame frame) {
        FailureKind kind = failure.kind();
        return (kind == FailureKind.TRANSIENT || kind == FailureKind.FAILED || kind == FailureKind.REJECTED)
                && site.mayHide(failure, frame, site.clock.nanoTime());
    }

    private @Nullable Object serve(Lookup lookup, Failure failure, Frame frame) {
        Discard.outcome(failure);
        if (failure.verdict().has(Verdict.Trait.UNRECOGNISED)) {
            site.logOnce(
                    "was answered with a stale value. If it is an answer, add it to @Dependency(ignore = ...).",
                    failure.throwable());
        }
        site.degraded(frame, reason, Dimension.FRESHNESS, failure, site.clock.nanoTime());
        return lookup.value();
    }
}
