package dev.ballast.resilience.internal.policy.ratelimit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ballast.resilience.internal.time.Clock;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The shared buckets of one dependency that this instance remembers: one without a key, and at most {@code max-keys} others. */
final class BucketTable implements StoreLink.Reconciler {

    private final StoreLink link;
    private final Clock clock;
    private final SharedBucket unkeyed;
    private final Cache<Object, SharedBucket> keyed;
    private volatile Object latestSweep = new Object();

    BucketTable(StoreLink link, Clock clock) {
        this.link = link;
        this.clock = clock;
        unkeyed = new SharedBucket(null, link, clock);
        keyed = Caffeine.newBuilder()
                .maximumSize(link.rate().maxKeys())
                .executor(Runnable::run)
                .build();
    }

    SharedBucket of(@Nullable Object key) {
        return key == null
                ? unkeyed
                : keyed.get(key, any -> new SharedBucket(key instanceof Name name ? name.text() : null, link, clock));
    }

    void changeTo(Rate rate) {
        long now = clock.nanoTime();
        keyed.policy().eviction().orElseThrow().setMaximum(rate.maxKeys());
        unkeyed.allowance.changeTo(rate, now);
        keyed.asMap().values().forEach(bucket -> bucket.allowance.changeTo(rate, now));
    }

    @Override
    public CompletableFuture<?> reconcileUnkeyed() {
        return unkeyed.reconcile();
    }

    @Override
    public void reconcileKeys() {
        Object sweep = new Object();
        latestSweep = sweep;
        reconcile(keyed.asMap().entrySet().iterator(), sweep);
    }

    @Override
    public void endLocalShares() {
        long now = clock.nanoTime();
        unkeyed.allowance.endLocalShare(now);
        keyed.asMap().forEach((key, bucket) -> {
            if (key instanceof Name) {
                bucket.allowance.endLocalShare(now);
            }
        });
    }

    /** One bucket after another, so as not to hold up calls. A failure or a later sweep ends it. */
    private void reconcile(Iterator<Map.Entry<Object, SharedBucket>> rest, Object sweep) {
        while (rest.hasNext() && sweep.equals(latestSweep) && link.isInUse()) {
            Map.Entry<Object, SharedBucket> next = rest.next();
            if (next.getKey() instanceof Name && !next.getValue().allowance.isFull(clock.nanoTime())) {
                CompletableFuture<?> exchange = next.getValue().reconcile();
                if (!exchange.isDone()) {
                    exchange.thenRun(() -> reconcile(rest, sweep));
                    return;
                }
            }
        }
    }

    /** Stands for a key that has a bucket in the store. Any other key has only a local share. */
    record Name(String text) {}
}
