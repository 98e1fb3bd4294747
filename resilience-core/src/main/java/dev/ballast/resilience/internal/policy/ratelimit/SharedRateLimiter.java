package dev.ballast.resilience.internal.policy.ratelimit;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.memory.HeldKey;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.Gate;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.pipeline.gate.Rejection;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Platform;
import org.jspecify.annotations.Nullable;

/** A rate that all instances share through a {@link RateStore}. While that is away, each keeps to its local share. */
final class SharedRateLimiter implements Gate, SharedState.Retiring {

    final StoreLink link;

    private final DependencyState dependency;
    private final BucketTable buckets;
    private final Platform platform;
    private final long maxWait;
    private final long storeTimeout;
    private volatile boolean toldOfUnfitKey;

    private SharedRateLimiter(DependencyState dependency, StoreLink link, BucketTable buckets) {
        this.dependency = dependency;
        this.link = link;
        this.buckets = buckets;
        platform = dependency.services().platform();
        maxWait = link.rate().maxWait();
        storeTimeout = link.timeout();
    }

    static SharedRateLimiter start(DependencyState dependency, RateStore store, boolean observed) {
        String place = RateLimitPolicy.RATE_STORE.propertyOf(dependency.name()) + (observed ? " (observed)" : "");
        StoreLink link = new StoreLink(dependency, store.open(dependency.name(), observed), place);
        BucketTable buckets = new BucketTable(link, dependency.clock());
        link.keepInTouch(buckets);
        return new SharedRateLimiter(dependency, link, buckets);
    }

    /** Calls in flight keep their waits, and draw on the same buckets. */
    SharedRateLimiter changedTo(Settings settings) {
        link.changeTo(settings);
        buckets.changeTo(link.rate());
        return new SharedRateLimiter(dependency, link, buckets);
    }

    @Override
    public @Nullable Object hold(Object key) {
        String name = link.buckets.nameOf(key);
        if (name != null) {
            return new BucketTable.Name(name);
        }
        if (!toldOfUnfitKey) {
            toldOfUnfitKey = true;
            reportUnfit(key.getClass());
        }
        return HeldKey.of(key);
    }

    @Override
    public Admission admit(@Nullable Object key, long now, long timeLeft) {
        SharedBucket bucket = buckets.of(key);
        Allowance allowance = bucket.allowance;
        long patience = Math.max(0, Math.min(maxWait, timeLeft - 1));
        if (link.mode() == StoreLink.Mode.LOCAL || (key != null && !(key instanceof BucketTable.Name))) {
            return admitLocally(allowance, patience, now);
        }
        // The bucket has no more than the allowance, so most refusals need no round trip.
        long leastWait = allowance.waitFor(link.price(), now);
        if (leastWait > patience) {
            return new Rejection(RateLimiter.REASON, leastWait);
        }
        if (!link.mayAsk()) {
            return admitLocally(allowance, patience, now);
        }
        PermitRequest request = new PermitRequest(
                now,
                timeLeft,
                maxWait,
                storeTimeout,
                platform,
                (left, at) -> allowance.take(link.instances(), left, at));
        bucket.ask(request);
        return request;
    }

    @Override
    public void retire() {
        link.retire();
    }

    private Admission admitLocally(Allowance allowance, long patience, long now) {
        long wait = allowance.take(link.instances(), patience, now);
        if (wait > patience) {
            return new Rejection(RateLimiter.REASON, wait);
        }
        return wait == 0
                ? Permit.FREE
                : new PermitWait(wait) {
                    @Override
                    public Admission finish() {
                        return Permit.FREE;
                    }
                };
    }

    private void reportUnfit(Class<?> type) {
        dependency
                .services()
                .findings()
                .report(new Finding(
                        "rate-key-not-shared",
                        dependency.name(),
                        RateLimitPolicy.RATE_STORE.propertyOf(dependency.name()),
                        "A key of the type " + type.getName() + " cannot be named alike on every instance, so each"
                                + " instance keeps to its local share of that key's rate.",
                        "Use a text, a number, an enum or a UUID as the key, or a record or list of those."));
    }
}
