package dev.ballast.resilience.internal.policy.stale;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.ballast.resilience.internal.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The entries of one method, bounded in age, in number, and in bytes by the {@link StaleMemory} that all share. */
final class StaleTable {

    private final StaleMemory memory;
    private final StaleMemory.Account account;
    private final StaleFindings findings;
    private final Cache<StaleKey, StaleEntry> entries;
    private volatile boolean sawUnknownSize;
    private volatile boolean soft;

    StaleTable(int maxEntries, Duration maxAge, StaleMemory memory, StaleFindings findings, Clock clock) {
        this.memory = memory;
        this.findings = findings;
        long origin = clock.nanoTime();
        entries = Caffeine.newBuilder()
                .maximumSize(maxEntries)
                .expireAfterWrite(maxAge)
                .ticker(() -> clock.nanoTime() - origin)
                .executor(Runnable::run)
                .removalListener(this::removed)
                .build();
        account = memory.open(this);
    }

    /** The entries that are within the new bounds stay. */
    void resize(int maxEntries, Duration maxAge) {
        entries.policy().eviction().orElseThrow().setMaximum(maxEntries);
        entries.policy().expireAfterWrite().orElseThrow().setExpiresAfter(maxAge);
    }

    @Nullable
    StaleEntry get(StaleKey key) {
        return entries.getIfPresent(key);
    }

    /** Returns false if the answer to a later call is there. An entry that could never fit only removes the older one. */
    boolean put(StaleKey key, StaleEntry entry) {
        if (entry.bytes > memory.maxBytes) {
            findings.tooLarge(memory.maxBytes);
            return entries.asMap().computeIfPresent(key, (same, old) -> old.stamp > entry.stamp ? old : null) == null;
        }
        boolean kept =
                entries.asMap().merge(key, entry, (old, fresh) -> old.stamp > fresh.stamp ? old : fresh) == entry;
        if (kept) {
            account.add(entry.bytes);
            memory.makeRoom();
            memory.watchHeap();
            if (entry.hasUnknownSize() && !sawUnknownSize) {
                sawUnknownSize = true;
            }
            adaptTo(memory.pressure());
            if (soft) {
                entry.holdSoftly(true);
            }
        }
        return kept;
    }

    /** Changes how the values are held if need be, and then drops the entries that have lost theirs. */
    void adaptTo(HeapPressure pressure) {
        boolean softly = pressure == HeapPressure.HIGH || (pressure == HeapPressure.RAISED && sawUnknownSize);
        if (softly == soft) {
            return;
        }
        soft = softly;
        entries.asMap().forEach((key, entry) -> {
            if (!entry.holdSoftly(soft)) {
                remove(key, entry);
                findings.collected();
            }
        });
    }

    boolean holdsSoftly() {
        return soft;
    }

    /** Whether there are entries, and no key passes the test. */
    boolean hasOnlyOtherKeys(Predicate<StaleKey> test) {
        Set<StaleKey> keys = entries.asMap().keySet();
        return keys.stream().noneMatch(test) && keys.iterator().hasNext();
    }

    void remove(StaleKey key) {
        entries.invalidate(key);
    }

    void remove(StaleKey key, StaleEntry entry) {
        entries.asMap().remove(key, entry);
    }

    void removeAll(Predicate<StaleKey> gone) {
        entries.asMap().keySet().removeIf(gone);
    }

    /** Returns whether anything has gone. What has expired goes first. */
    boolean dropOldest() {
        long before = account.bytes();
        Map<StaleKey, StaleEntry> oldest =
                entries.policy().expireAfterWrite().orElseThrow().oldest(1);
        if (account.bytes() < before) {
            return true;
        }
        for (Map.Entry<StaleKey, StaleEntry> entry : oldest.entrySet()) {
            if (entries.asMap().remove(entry.getKey(), entry.getValue())) {
                findings.memoryFull(memory.maxBytes);
                return true;
            }
        }
        return account.bytes() < before;
    }

    long size() {
        entries.cleanUp();
        return entries.estimatedSize();
    }

    long bytes() {
        entries.cleanUp();
        return account.bytes();
    }

    private void removed(@Nullable StaleKey key, @Nullable StaleEntry entry, RemovalCause cause) {
        if (entry != null) {
            account.add(-entry.bytes);
        }
    }
}
