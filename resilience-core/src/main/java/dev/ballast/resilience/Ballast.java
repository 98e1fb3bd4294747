package dev.ballast.resilience;

import dev.ballast.resilience.internal.effects.UnseenWriteKeys;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.scope.RepeatableScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.SystemThreads;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Ballast without annotations. In a Spring application, inject this: its guards share their dependency's state and
 * properties with annotated methods. Elsewhere, {@link #create()} one and keep it.
 *
 * <p>Only Ballast implements this interface, and later releases may add methods.
 */
public interface Ballast {

    /** {@return a new instance with built-in defaults, which needs no closing: its threads are daemons and end when idle} */
    static Ballast create() {
        return Engine.builder(new SystemThreads().platform()).build().ballast();
    }

    /**
     * The same, with knowledge of the application's own exceptions.
     *
     * @param classifier asked before the built-in rules
     * @return a new instance
     */
    static Ballast create(FailureClassifier classifier) {
        return Engine.builder(new SystemThreads().platform())
                .classifier(new Classifier(classifier, List.of(), List.of()))
                .build()
                .ballast();
    }

    /** {@return the time until the earliest deadline of the current request and calls, never negative, if there is one} */
    static Optional<Duration> timeLeft() {
        return Optional.ofNullable(Scope.current())
                .map(Scope::deadline)
                .map(deadline -> Duration.ofNanos(Math.max(0, deadline.timeLeft())));
    }

    /**
     * Registers a way to stop work that ignores interrupts, such as closing a socket. Outside a protected call this
     * does nothing.
     *
     * @param hook runs at most once, on another thread, if the current attempt is cancelled
     * @return closes to withdraw the hook; the end of the attempt does so too
     */
    static Registration onCancel(Runnable hook) {
        Scope scope = Scope.current();
        return scope == null ? () -> {} : scope.onCancel(hook);
    }

    /**
     * Runs work that does no harm when it is repeated: a token fetch, an audit row, an upsert. Its writes are no effect
     * of the calls around it, so they neither stop a retry nor make an outcome unknown. The deadline still holds.
     *
     * @param work runs at once, on this thread
     * @param <T> what it returns
     * @param <X> what it may throw
     * @return its result
     * @throws X its failure, as itself
     */
    static <T extends @Nullable Object, X extends Exception> T repeatable(Guard.Work<? extends T, X> work) throws X {
        Scope scope = Scope.current();
        Scope before = Scope.swap(scope == null ? null : new RepeatableScope(scope));
        try {
            return work.call();
        } finally {
            Scope.swap(before);
        }
    }

    /**
     * Gives a key to pass to a client that Ballast does not see, such as a payment provider's SDK. Each attempt of a
     * retried call gets the same key for the same name. Within one attempt, asking again means another write and gives
     * another key. Ask in the method's own body, or on a thread that carries its context.
     *
     * @param name tells this write from the call's others, and is the same in every attempt; it is no part of the key
     * @return a random UUID
     * @throws java.util.concurrent.CancellationException if a retry or a hedge has taken over from this attempt
     * @throws IllegalStateException if this thread works for no retried or hedged call, as one of the common pool does
     *     not. Where a property has switched retries off, it gives a new key instead.
     */
    static String idempotencyKey(String name) {
        return UnseenWriteKeys.keyFor(Scope.current(), Objects.requireNonNull(name, "name"));
    }

    /**
     * Frees work that outlives the response from the request and the calls that start it. It has no deadline, is not
     * cancelled with them and may write after they have failed. Its degradations and writes do not count for them, so a
     * retry that starts it again runs it again.
     *
     * @param work any task
     * @return a task that runs it, on whichever thread, outside every request and call
     */
    static Runnable detached(Runnable work) {
        Objects.requireNonNull(work, "work");
        return () -> Scope.runIn(null, work);
    }

    /**
     * Starts to describe a guard.
     *
     * @param dependency the name under which methods and guards share state
     * @param <T> what its calls return
     * @return the builder
     */
    <T extends @Nullable Object> Guard.Builder<T> guard(String dependency);

    /**
     * Notes that the current response gave something up.
     *
     * @param reason a short fixed name; it becomes a meter tag and may appear in a header
     * @param dimension what was given up
     */
    void degraded(String reason, Dimension dimension);

    /**
     * {@return the reasons of the degradations that are active now} One that has not been used for a minute is left out, so
     * that code which avoids a degraded dependency comes to try it again.
     */
    Set<String> activeDegradations();

    /**
     * Forgets stale values after a write, for every principal. Calls that began earlier store nothing.
     *
     * @param dependency the dependency's name
     * @param method the name of the method or guard
     * @param arguments its arguments, or the value of its key
     */
    void evict(String dependency, String method, @Nullable Object... arguments);

    /**
     * Forgets all stale values of a dependency.
     *
     * @param dependency the dependency's name
     */
    void evictAll(String dependency);

    /**
     * Makes an executor's tasks part of the request that submits them: they see its deadline and context, and their
     * degradations count for it.
     *
     * @param executor any executor
     * @return one that submits to it
     */
    Executor wrap(Executor executor);
}
