package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.Registration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The time until one of a dependency's policies is no longer observed. An attempt that goes on only as it would have, with
 * no real work behind it, must end then: the permit that it holds would keep real calls out.
 */
public final class ObservationPeriod {

    // One for each such attempt, which the observed gates and their queues bound.
    private final Set<Runnable> tasks = ConcurrentHashMap.newKeySet();
    private volatile boolean ended;

    ObservationPeriod() {}

    /** Runs the task, which must be safe to repeat, when the period ends. That may be at once. */
    public Registration whenEnded(Runnable task) {
        // This races with end(). Each writes first and reads second, so at least one of them runs the task.
        tasks.add(task);
        if (ended) {
            task.run();
        }
        return () -> tasks.remove(task);
    }

    void end() {
        ended = true;
        tasks.forEach(Runnable::run);
    }
}
