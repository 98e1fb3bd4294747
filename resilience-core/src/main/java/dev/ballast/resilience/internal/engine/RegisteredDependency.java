package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.policy.stale.StaleValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A dependency with its methods and guards. It lists at most 1,000 of them, and of those 32 guards without a name. */
final class RegisteredDependency {

    private static final int MAX_METHODS = 1000;
    private static final int MAX_UNNAMED = 32;

    final DependencyState state;

    private final Map<String, Pipeline<?>> byPlace = new LinkedHashMap<>();

    // An eviction or a change of settings must reach unlisted pipelines too, for as long as somebody uses them.
    private final Set<Pipeline<?>> alive = Collections.newSetFromMap(new WeakHashMap<>());

    private final List<Object> origins = new ArrayList<>();

    RegisteredDependency(DependencyState state) {
        this.state = state;
    }

    /** Returns whether it got a new row. It takes over that of an earlier one with its place. */
    synchronized boolean add(Pipeline<?> pipeline) {
        alive.add(pipeline);
        boolean listed = byPlace.size() < MAX_METHODS || byPlace.containsKey(pipeline.place());
        return listed && byPlace.put(pipeline.place(), pipeline) == null;
    }

    /** What ends the place of a guard without a name: nothing for the first, and then {@code " #2"}. */
    synchronized String numberOf(Object origin) {
        int index = origins.contains(origin) ? origins.indexOf(origin) : origins.size();
        return index == 0 ? "" : " #" + (index + 1);
    }

    /** All origins beyond the bound share the last number. */
    synchronized void keepNumberOf(Object origin) {
        if (origins.size() < MAX_UNNAMED - 1 && !origins.contains(origin)) {
            origins.add(origin);
        }
    }

    synchronized List<Pipeline<?>> listed() {
        return List.copyOf(byPlace.values());
    }

    /** Those that are listed, and all others that may still be called. */
    synchronized List<Pipeline<?>> alive() {
        return List.copyOf(alive);
    }

    synchronized List<StaleValues> staleValues(@Nullable String method) {
        return alive.stream()
                .filter(pipeline -> method == null || pipeline.site().method().equals(method))
                .filter(pipeline -> pipeline.policies().contains(StalePolicy.STALE))
                .map(StalePolicy::valuesOf)
                .toList();
    }
}
