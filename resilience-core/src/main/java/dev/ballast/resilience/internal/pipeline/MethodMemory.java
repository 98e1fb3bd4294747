package dev.ballast.resilience.internal.pipeline;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What the stages of one method have learnt or stored. Stages are built anew when settings change, and this stays. */
public final class MethodMemory {

    // One entry for each pair of types that the policies' code names.
    private final Map<List<Class<?>>, Object> kept = new ConcurrentHashMap<>(2);

    MethodMemory() {}

    /** The stage's one object of that type. The supplier makes it when it is first asked for. */
    public <T> T keep(Class<? extends Stage> stage, Class<T> type, Supplier<T> first) {
        return type.cast(kept.computeIfAbsent(List.of(stage, type), key -> first.get()));
    }
}
