package dev.ballast.resilience.internal.policy.stale;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ballast.resilience.internal.scope.Caller;
import dev.ballast.resilience.internal.scope.CallerIdentity;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The last good answers of one method: as many as fit in memory, and optionally more in a remote store. */
public final class StaleValues {

    private static final int STRIPES = 1024;

    final long freshFor;
    final long whileRevalidating;
    final long ifError;
    final Clock clock;
    final SharedLoads sharedLoads;
    final StaleStore.@Nullable MethodStore remote;
    final LoadDuration duration;
    final StaleFindings findings;
    final ChangeWatch changes;
    final long maxBytes;
    private final Class<?> valueType;
    private final boolean shared;
    private final CallerIdentity identity;
    private final StaleTable entries;
    // Keys hold these and not the instances, which must be free to go with their session or request.
    private final Cache<Object, Object> instanceTokens;
    private final AtomicLong stamps;
    // The latest eviction by hash of the arguments. A collision only keeps one answer from being stored.
    private final AtomicLongArray evictedAt;

    public StaleValues(
            Settings settings,
            Class<?> valueType,
            boolean shared,
            CallerIdentity identity,
            StaleStore.@Nullable MethodStore remote,
            StaleMemory memory,
            LoadDuration duration,
            StaleFindings.Reporter reporter,
            Clock clock) {
        freshFor = settings.nanos(StalePolicy.FRESH_FOR);
        whileRevalidating = settings.nanos(StalePolicy.WHILE_REVALIDATING);
        ifError = settings.nanos(StalePolicy.IF_ERROR);
        this.valueType = valueType;
        this.shared = shared;
        this.identity = identity;
        this.remote = remote;
        this.clock = clock;
        this.duration = duration;
        sharedLoads = new SharedLoads();
        stamps = new AtomicLong();
        evictedAt = new AtomicLongArray(STRIPES);
        findings = new StaleFindings(reporter);
        changes = new ChangeWatch(findings);
        maxBytes = memory.maxBytes;
        entries = new StaleTable(settings.get(StalePolicy.MAX_ENTRIES), maxAge(settings), memory, findings, clock);
        instanceTokens = Caffeine.newBuilder()
                .weakKeys()
                .maximumSize(settings.get(StalePolicy.MAX_ENTRIES))
                .executor(Runnable::run)
                .build();
        if (!shared) {
            identity.willBeAsked();
        }
    }

    /** The same values under other settings. Nothing changes for the earlier object until {@link #resize}. */
    StaleValues(
            StaleValues earlier, Settings settings, StaleStore.@Nullable MethodStore remote, LoadDuration duration) {
        freshFor = settings.nanos(StalePolicy.FRESH_FOR);
        whileRevalidating = settings.nanos(StalePolicy.WHILE_REVALIDATING);
        ifError = settings.nanos(StalePolicy.IF_ERROR);
        this.remote = remote;
        this.duration = duration;
        valueType = earlier.valueType;
        shared = earlier.shared;
        identity = earlier.identity;
        clock = earlier.clock;
        sharedLoads = earlier.sharedLoads;
        stamps = earlier.stamps;
        evictedAt = earlier.evictedAt;
        findings = earlier.findings;
        changes = earlier.changes;
        maxBytes = earlier.maxBytes;
        entries = earlier.entries;
        instanceTokens = earlier.instanceTokens;
    }

    void resize(Settings settings) {
        int maxEntries = settings.get(StalePolicy.MAX_ENTRIES);
        entries.resize(maxEntries, maxAge(settings));
        instanceTokens.policy().eviction().orElseThrow().setMaximum(maxEntries);
    }

    /** The age from which a value is never served. */
    public static Duration maxAge(Settings settings) {
        return Duration.ofNanos(settings.nanos(StalePolicy.FRESH_FOR)
                + Math.max(settings.nanos(StalePolicy.IF_ERROR), settings.nanos(StalePolicy.WHILE_REVALIDATING)));
    }

    /**
     * Null if this caller may neither store nor be served anything.
     *
     * @param instance null for a singleton. Otherwise the values are that object's alone, and stay in memory.
     */
    public @Nullable StaleLookup lookUp(@Nullable Object[] arguments, @Nullable Object instance, boolean inRequest) {
        Caller caller = caller();
        if (caller == null) {
            if (inRequest) {
                findings.senderUnknown();
            } else {
                findings.callerUnknown();
            }
            return null;
        }
        Object token = instance == null ? null : instanceTokens.get(instance, unused -> new Object());
        StaleKey key = usableKey(DefensiveCopies.ofArguments(arguments), caller, partition(), token);
        return key == null ? null : new StaleLookup(this, key);
    }

    private @Nullable StaleKey usableKey(
            List<@Nullable Object> arguments, Caller caller, @Nullable Object partition, @Nullable Object token) {
        StaleKey key;
        try {
            key = new StaleKey(arguments, caller, partition, token);
        } catch (RuntimeException e) {
            findings.keyFailed(e);
            return null;
        }
        // A server reuses its request objects, and a scoped proxy is one object for all, so such keys would match.
        Class<?> ofOneRequest = key.partOfOneRequest();
        if (ofOneRequest != null) {
            findings.keyOfOneRequest(ofOneRequest);
            return null;
        }
        return key;
    }

    @Nullable
    Caller caller() {
        return shared ? Caller.NOBODY : identity.caller();
    }

    @Nullable
    Object partition() {
        return identity.partition();
    }

    /** For every principal and partition. */
    public void evict(@Nullable Object[] arguments) {
        List<List<@Nullable Object>> readings = EvictionArguments.readingsOf(DefensiveCopies.ofArguments(arguments));
        if (entries.hasOnlyOtherKeys(key -> EvictionArguments.mayFit(readings.get(0), key.arguments()))) {
            findings.evictionMismatch();
        }
        for (List<@Nullable Object> wanted : readings) {
            int hash = wanted.hashCode();
            mark(stripe(hash));
            forget(key -> key.mayBeFor(wanted, hash));
            if (remote != null) {
                remote.evictArguments(wanted);
            }
        }
    }

    public void evictAll() {
        IntStream.range(0, STRIPES).forEach(this::mark);
        forget(key -> true);
        if (remote != null) {
            remote.evictAll();
        }
    }

    public long size() {
        return entries.size();
    }

    /** An estimate of the heap that the values and their keys take. */
    public long bytes() {
        return entries.bytes();
    }

    void evict(StaleKey key) {
        mark(stripe(key.argumentsHash()));
        entries.remove(key);
        sharedLoads.forget(key);
        if (remote != null && key.instance() == null) {
            remote.evict(key);
        }
    }

    boolean holdsSoftly() {
        return entries.holdsSoftly();
    }

    long stamp() {
        return stamps.incrementAndGet();
    }

    @Nullable
    StaleEntry get(StaleKey key) {
        return entries.get(key);
    }

    /** Returns false if an eviction, or the answer to a later call, came in between. */
    boolean put(StaleKey key, StaleEntry entry) {
        if (evictedSince(key, entry.stamp)) {
            return false;
        }
        boolean latest = entries.put(key, entry);
        // An eviction may have swept past just before the entry went in.
        if (evictedSince(key, entry.stamp)) {
            entries.remove(key, entry);
            return false;
        }
        changes.stored(key, entry);
        return latest;
    }

    boolean evictedSince(StaleKey key, long stamp) {
        return evictedAt.get(stripe(key.argumentsHash())) > stamp;
    }

    @Nullable
    Object copy(@Nullable Object value) {
        return DefensiveCopies.ofValue(value, valueType);
    }

    private void mark(int stripe) {
        evictedAt.accumulateAndGet(stripe, stamp(), Math::max);
    }

    private void forget(Predicate<StaleKey> gone) {
        entries.removeAll(gone);
        sharedLoads.forgetAll(gone);
    }

    private static int stripe(int argumentsHash) {
        return Math.floorMod(argumentsHash, STRIPES);
    }
}
