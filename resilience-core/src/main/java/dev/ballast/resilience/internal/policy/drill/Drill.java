package dev.ballast.resilience.internal.policy.drill;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.settings.SettingGroup;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A fault that strikes a share of a dependency's attempts, just before the method.
 *
 * @param delayNanos for {@link Fault#LATENCY}
 * @param endsAt on the monotonic clock; from then on it strikes nothing
 * @param error what {@link Fault#ERROR} throws, to be classified as usual; if absent, a transient failure
 * @param onReach see {@link #reaches}
 */
public record Drill(
        Fault fault,
        double share,
        long delayNanos,
        long endsAt,
        @Nullable Supplier<Throwable> error,
        Consumer<DependencyState> onReach)
        implements DependencyState.InjectedFault {

    /** What wakes the attempts that a drill is delaying: at most as many as there are calls in flight. */
    private static final SharedState<Set<Runnable>> DELAYED =
            new SharedState<>(new SettingGroup("drill", ""), any -> ConcurrentHashMap.newKeySet(), (same, any) -> same);

    /** What a drill does. */
    public enum Fault {
        ERROR,
        LATENCY,
        /** Rejects the call with the reason {@code drill}. */
        OFF
    }

    public Drill(Fault fault, double share, long delayNanos, long endsAt, @Nullable Supplier<Throwable> error) {
        this(fault, share, delayNanos, endsAt, error, outer -> {});
    }

    /** The dependency's latest drill, which may have run out. */
    public static @Nullable Drill on(DependencyState dependency) {
        return (Drill) dependency.fault();
    }

    /** Replaces the dependency's drill, or ends it with null. */
    public static void set(DependencyState dependency, @Nullable Drill next) {
        dependency.setFault(next);
        wakeDelayed(dependency);
    }

    /** Lets the attempts go on whose drill is over. */
    static void wakeDelayed(DependencyState dependency) {
        DELAYED.of(dependency).forEach(Runnable::run);
    }

    @Override
    public boolean running(long now) {
        return endsAt - now > 0;
    }

    @Override
    public void reaches(DependencyState outer) {
        onReach.accept(outer);
    }

    Throwable newError() {
        return error == null ? new UncheckedIOException(new ConnectException("Injected by a drill")) : error.get();
    }

    /** Runs the task, which must be quick and safe to repeat, once this drill has been ended or replaced. */
    Registration whenEnded(DependencyState dependency, Runnable task) {
        Runnable check = () -> {
            if (!equals(on(dependency))) {
                task.run();
            }
        };
        // This races with set(). Each writes first and reads second, so at least one of them runs the task.
        Set<Runnable> delayed = DELAYED.of(dependency.original());
        delayed.add(check);
        check.run();
        return () -> delayed.remove(check);
    }
}
