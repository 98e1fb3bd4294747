package dev.ballast.resilience.internal.policy.stale;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.Verdict.Trait;
import dev.ballast.resilience.internal.memory.Footprint;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one call does with the stale values, by the age windows of RFC 5861. It decides, and never waits. */
public final class StaleLookup {

    private static final long MAX_REFRESH_PAUSE = 30 * Nanos.SECOND;
    private static final long BYTES_IN_DOUBT = 1 << 20;

    /** What to do next. */
    public enum Plan {
        /** Answer with {@link #value()}. */
        SERVE,
        /** The same, and make the call in the background. */
        SERVE_AND_REFRESH,
        /** Wait for {@link #sharedLoad()}. */
        JOIN,
        /** Make the call. */
        CALL
    }

    private final StaleValues values;
    private final StaleKey key;
    private final StaleStore.@Nullable MethodStore remote;
    private long stamp;
    private long plannedAt;
    private @Nullable Instant began;
    private @Nullable StaleEntry entry;
    // Of the entry, which may hold it only softly.
    private @Nullable Object value;
    private @Nullable SharedLoad sharedLoad;
    private Plan plan = Plan.CALL;
    private boolean readOnly;
    private volatile boolean ownerInDoubt;

    StaleLookup(StaleValues values, StaleKey key) {
        this.values = values;
        this.key = key;
        remote = key.instance() == null ? values.remote : null;
    }

    /** After a plan that makes a call, {@link #called} must follow. */
    public Plan plan(long now, @Nullable Scope scope) {
        plannedAt = now;
        sharedLoad = null;
        plan = fromMemory(now);
        boolean shares = plan == Plan.CALL && values.freshFor > 0 && !readOnly;
        if (shares && values.sharedLoads.encloses(key, scope)) {
            // The call around this one gives the answer for the key.
            doubtOwner();
        } else if (shares) {
            long timeLeft = scope == null ? Nanos.FOREVER : scope.timeLeft(now);
            SharedLoad own = new SharedLoad(now, values.duration.atMost(timeLeft), scope);
            sharedLoad = values.sharedLoads.joinOrStart(key, own, now);
            // Another load may have finished since memory was read, so it is read again.
            plan = sharedLoad == own ? fromMemory(now) : Plan.JOIN;
            if (sharedLoad == own && plan != Plan.CALL) {
                finishSharedLoad(null);
            }
        }
        if (plan != Plan.SERVE) {
            stamp = values.stamp();
            began = remote == null ? null : values.clock.now();
        }
        return plan;
    }

    /** A copy of the value that was found. */
    public @Nullable Object value() {
        StaleEntry found = Objects.requireNonNull(entry);
        values.changes.served(found);
        return values.copy(value);
    }

    public boolean isFor(@Nullable Object[] arguments) {
        return key.arguments().equals(DefensiveCopies.ofArguments(arguments)) && !keyChanged();
    }

    /** Whether this thread, asked now, names the caller that the lookup was made for. */
    public boolean hasSameCaller() {
        try {
            return key.caller().equals(values.caller());
        } catch (RuntimeException cannotTell) {
            return false;
        }
    }

    /** The same, for the caller and the partition. */
    public boolean hasSameOwner() {
        try {
            return hasSameCaller() && Objects.equals(key.partition(), values.partition());
        } catch (RuntimeException cannotTell) {
            return false;
        }
    }

    /** The outcome may have been computed for somebody else, so it is not stored, shared or taken for an eviction. */
    public void doubtOwner() {
        ownerInDoubt = true;
    }

    /** For a marked drill. Values are served, but the call stores, evicts, shares and refreshes nothing. */
    void onlyRead() {
        readOnly = true;
        doubtOwner();
    }

    /** For a call whose caller ran on meanwhile: if it reused an argument, the call may have answered another question. */
    void doubtIfKeyChanged() {
        if (keyChanged()) {
            ownerInDoubt = true;
        }
    }

    SharedLoad sharedLoad() {
        return Objects.requireNonNull(sharedLoad);
    }

    /** A waiter's own copy of the outcome. */
    @Nullable
    Object share(SharedLoad.Result result) {
        return values.copy(result.outcome());
    }

    /** Stores or evicts, and tells those who wait. */
    public void called(@Nullable Object outcome, List<Degradation> degradations) {
        SharedLoad.Result result = null;
        try {
            if (ownerInDoubt) {
                return;
            }
            if (outcome instanceof Failure failure) {
                if (failure.verdict().has(Trait.EVICTS)) {
                    values.evict(key);
                }
                boolean holdsForAll = failure.error() != null && failure.evidence() != HealthEvidence.NONE;
                result = holdsForAll ? new SharedLoad.Result(failure, List.of()) : null;
            } else {
                values.duration.succeededAfter(values.clock.nanoTime() - plannedAt);
                result = keep(outcome, degradations);
            }
        } finally {
            finishSharedLoad(result);
            if (plan == Plan.SERVE_AND_REFRESH && entry != null) {
                long pause = Math.min(Math.max(Nanos.SECOND, values.whileRevalidating / 10), MAX_REFRESH_PAUSE);
                entry.refreshEnded(values.clock.nanoTime() + pause);
            }
        }
    }

    /** Whether memory has a value that may stand in for a failure; if so it is {@link #value()}. */
    public boolean inMemory(long now) {
        StaleEntry found = take(values.get(key));
        if (found == null) {
            values.changes.missed();
        }
        return found != null && now - found.storedAt < values.freshFor + values.ifError;
    }

    public boolean hasRemoteStore() {
        return remote != null;
    }

    /** The same for the remote store. It may block. */
    public boolean inRemoteStore() {
        StaleStore.Stored stored = remote == null || keyChanged() ? null : remote.load(key);
        if (stored == null || values.evictedSince(key, stamp)) {
            return false;
        }
        long age = Nanos.of(Duration.between(stored.at(), values.clock.now()));
        take(new StaleEntry(stored.value(), values.clock.nanoTime() - age, stamp, null, 0));
        return age < values.freshFor + values.ifError;
    }

    /** Makes it the entry to serve. Returns null if there is none, or if the collector has taken its value. */
    private @Nullable StaleEntry take(@Nullable StaleEntry found) {
        value = found == null ? null : found.value();
        entry = value == StaleEntry.COLLECTED ? null : found;
        return entry;
    }

    private Plan fromMemory(long now) {
        long window = values.freshFor + values.whileRevalidating;
        StaleEntry found = take(window == 0 ? null : values.get(key));
        if (found == null || now - found.storedAt >= window) {
            return Plan.CALL;
        }
        boolean due = now - found.storedAt >= values.freshFor && !readOnly;
        return due && found.claimRefresh(now) ? Plan.SERVE_AND_REFRESH : Plan.SERVE;
    }

    /** Returns what waiters get, or null if only one caller can use the value. */
    private SharedLoad.@Nullable Result keep(@Nullable Object value, List<Degradation> degradations) {
        if (value instanceof UnkeptStream) {
            values.findings.streamNotKept();
            return null;
        }
        if (value instanceof AutoCloseable || value instanceof Iterator<?>) {
            values.findings.valueOfOneRequest(value.getClass());
            return null;
        }
        Object kept = values.copy(value);
        Footprint footprint = Footprint.ofValue(kept, Math.max(values.maxBytes, StaleStore.MAX_BYTES));
        Class<?> ofOneRequest = footprint.ofOneRequest();
        if (ofOneRequest != null) {
            values.findings.valueOfOneRequest(ofOneRequest);
            return null;
        }
        if (degradations.isEmpty()) {
            store(kept, footprint);
        }
        return new SharedLoad.Result(kept, degradations);
    }

    private void store(@Nullable Object value, Footprint footprint) {
        Class<?> ofUnknownSize = footprint.ofUnknownSize();
        if (ofUnknownSize != null) {
            values.findings.sizeUnknown(ofUnknownSize);
        }
        boolean latest = values.put(key, new StaleEntry(value, values.clock.nanoTime(), stamp, footprint, key.bytes()));
        // A remote store names a record by what the key holds now.
        if (!latest || remote == null || began == null || keyChanged()) {
            return;
        }
        if (footprint.bytes() > StaleStore.MAX_BYTES) {
            remote.evict(key);
        } else {
            // The store holds on to a value until it is written, so it must not take many that may hide their size.
            boolean inDoubt = values.holdsSoftly();
            long bytes = Math.max(footprint.bytes(), inDoubt ? BYTES_IN_DOUBT : 0);
            remote.save(key, new StaleStore.Stored(value, values.clock.now()), began, bytes);
        }
    }

    private boolean keyChanged() {
        boolean changed = key.hasChanged();
        if (changed) {
            values.findings.keyChanged();
        }
        return changed;
    }

    private void finishSharedLoad(SharedLoad.@Nullable Result result) {
        SharedLoad own = sharedLoad;
        sharedLoad = null;
        if (own != null) {
            values.sharedLoads.finish(key, own);
            own.result().complete(result);
        }
    }
}
