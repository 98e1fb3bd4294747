package dev.ballast.resilience.internal.ledger.route;

import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Entries that are made on first use. Once it is full, all further keys share one. */
public final class BoundedTable<K, V> {
    private final Map<K, V> entries = new ConcurrentHashMap<>(4);
    private final int bound;
    private final K overflow;
    private final Function<K, V> factory;

    public BoundedTable(int bound, K overflow, Function<K, V> factory) {
        this.bound = bound;
        this.overflow = overflow;
        this.factory = factory;
    }

    public V of(K key) {
        V known = entries.get(key);
        if (known == null && entries.size() >= bound) {
            known = entries.get(overflow);
        }
        return known == null ? add(key) : known;
    }

    @Nullable
    V find(K key) {
        return entries.get(key);
    }

    Map<K, V> all() {
        return Collections.unmodifiableMap(entries);
    }

    void clear() {
        entries.clear();
    }

    private synchronized V add(K key) {
        return entries.computeIfAbsent(entries.size() < bound || entries.containsKey(key) ? key : overflow, factory);
    }
}
