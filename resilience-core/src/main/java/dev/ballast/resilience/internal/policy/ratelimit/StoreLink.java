package dev.ballast.resilience.internal.policy.ratelimit;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the store of one dependency's rate can be used, and how many instances share it. It outlives changes of settings. */
final class StoreLink {

    static final long CHECK_IN_EVERY = Nanos.SECOND / 2;

    /** Long enough for the other instances to have found the store again. */
    static final long REJOINING_FOR = 2 * Nanos.SECOND;

    /** For an instance that has never reached the store, and is not told. */
    static final int ASSUMED_INSTANCES = 10;

    static final int MAX_WAITING = 10_000;

    /** The highest of so many counts holds, since a store that has restarted counts from one again. */
    private static final int COUNTS_KEPT = 20;

    private static final String FINDING = "rate-store-unavailable";
    private static final Logger LOG = LoggerFactory.getLogger(RateLimitPolicy.class);

    final RateStore.Buckets buckets;

    private final DependencyState dependency;
    private final Platform platform;
    private final String place;
    private final AtomicInteger waiting = new AtomicInteger();
    private final int[] counts = new int[COUNTS_KEPT];
    private int nextCount;
    private long rejoinedAt;
    private volatile int counted;
    private volatile Mode mode = Mode.SHARED;
    private volatile @Nullable Instant outageBegan;
    private volatile Terms terms;
    private volatile boolean retired;

    StoreLink(DependencyState dependency, RateStore.Buckets buckets, String place) {
        this.dependency = dependency;
        this.buckets = buckets;
        this.place = place;
        platform = dependency.services().platform();
        terms = new Terms(dependency.settings());
    }

    void changeTo(Settings settings) {
        terms = new Terms(settings);
    }

    Rate rate() {
        return terms.rate();
    }

    Mode mode() {
        return mode;
    }

    boolean isInUse() {
        return mode != Mode.LOCAL && !retired;
    }

    long timeout() {
        return terms.timeout();
    }

    /** No call waits for upkeep, so a busy moment need not begin an outage. But only a store that is quick enough ends one. */
    long timeoutOfUpkeep() {
        return mode == Mode.LOCAL ? timeout() : Math.max(Nanos.SECOND, timeout());
    }

    int instances() {
        int known = Math.max(counted, terms.leastInstances());
        return known > 0 ? known : ASSUMED_INSTANCES;
    }

    /** What a call takes from an {@link Allowance}. */
    int price() {
        return mode == Mode.SHARED ? 1 : instances();
    }

    /** Whether one more call may wait for the store. If so, {@link #answered} must follow. */
    boolean mayAsk() {
        if (waiting.incrementAndGet() <= MAX_WAITING) {
            return true;
        }
        waiting.decrementAndGet();
        return false;
    }

    void answered(int calls) {
        waiting.addAndGet(-calls);
    }

    /** Ends the exchange at that time at the latest. If it fails, the outage has begun before anyone else hears of it. */
    <T> CompletableFuture<T> within(long nanos, CompletableFuture<T> exchange) {
        Registration timer = platform.scheduler()
                .schedule(Math.max(0, nanos), () -> exchange.completeExceptionally(new TimeoutException()));
        return exchange.whenComplete((result, failure) -> {
            timer.close();
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            if (cause != null && !(cause instanceof CancellationException)) {
                failed(cause);
            }
        });
    }

    /** Checks in from now on, until it is retired. */
    void keepInTouch(Reconciler reconciler) {
        if (retired) {
            return;
        }
        within(timeoutOfUpkeep(), buckets.checkIn())
                .thenCompose(census -> checkedIn(census, reconciler))
                .whenComplete((any, failure) ->
                        platform.scheduler().scheduleUpkeep(CHECK_IN_EVERY, () -> keepInTouch(reconciler)));
    }

    void retire() {
        retired = true;
        dependency.services().findings().withdraw(FINDING, dependency.name(), place);
    }

    void addStatus(StatusSink status) {
        Mode current = mode;
        status.with("mode", current.name().toLowerCase(Locale.ROOT))
                .with("instances", instances())
                .with("since", current == Mode.LOCAL ? outageBegan : null);
    }

    private CompletableFuture<?> checkedIn(RateStore.Census census, Reconciler reconciler) {
        if (retired) {
            return CompletableFuture.completedFuture(null);
        }
        count(census.instances());
        boolean wasAway = mode == Mode.LOCAL;
        return reconciler.reconcileUnkeyed().thenRun(() -> {
            if (recover(wasAway)) {
                reconciler.endLocalShares();
                dependency.services().findings().withdraw(FINDING, dependency.name(), place);
                LOG.info("Instances share the rate again: dependency={}", OneLine.of(dependency.name()));
            }
            if (wasAway || census.forgotten()) {
                reconciler.reconcileKeys();
            }
        });
    }

    private synchronized void count(int instances) {
        counts[nextCount] = instances;
        nextCount = (nextCount + 1) % COUNTS_KEPT;
        counted = Arrays.stream(counts).max().orElseThrow();
    }

    /** Takes the next step back to the shared rate, and returns whether that was the last. */
    private synchronized boolean recover(boolean wasAway) {
        long now = platform.clock().nanoTime();
        if (wasAway) {
            mode = Mode.REJOINING;
            rejoinedAt = now + REJOINING_FOR;
        } else if (mode == Mode.REJOINING && now - rejoinedAt >= 0) {
            mode = Mode.SHARED;
            return true;
        }
        return false;
    }

    private void failed(Throwable failure) {
        if (retired) {
            return;
        }
        if (goLocal()) {
            String cause = failure instanceof TimeoutException
                    ? "no answer within " + dependency.settings().text(RateLimitPolicy.STORE_TIMEOUT)
                    : failure + (failure.getCause() == null ? "" : "; " + failure.getCause());
            dependency
                    .services()
                    .findings()
                    .report(new Finding(
                            FINDING,
                            dependency.name(),
                            place,
                            "Redis cannot be used (" + cause + "), so this instance keeps to 1/" + instances()
                                    + " of the rate of '" + dependency.name() + "'.",
                            "Restore Redis, and this ends by itself. If it is only slow, raise "
                                    + RateLimitPolicy.STORE_TIMEOUT.propertyOf(dependency.name()) + "."));
        }
        buckets.disconnect();
    }

    /** Returns whether that is a change. */
    private synchronized boolean goLocal() {
        Mode before = mode;
        if (before == Mode.SHARED) {
            outageBegan = platform.clock().now();
        }
        mode = Mode.LOCAL;
        return before != Mode.LOCAL;
    }

    enum Mode {
        /** The store decides. */
        SHARED,
        /** The local share decides, and no call waits for the store. */
        LOCAL,
        /** A call needs both: other instances may still spend their shares, or may already draw on the whole bucket. */
        REJOINING
    }

    /** Tells the store what this instance knows of the buckets. */
    interface Reconciler {
        CompletableFuture<?> reconcileUnkeyed();

        void reconcileKeys();

        void endLocalShares();
    }

    private record Terms(Rate rate, long timeout, int leastInstances) {
        Terms(Settings settings) {
            this(
                    Rate.of(settings),
                    settings.nanos(RateLimitPolicy.STORE_TIMEOUT),
                    Objects.requireNonNullElse(settings.find(RateLimitPolicy.INSTANCES), 0));
        }
    }
}
