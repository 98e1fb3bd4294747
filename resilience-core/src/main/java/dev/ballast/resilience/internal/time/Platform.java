package dev.ballast.resilience.internal.time;

import dev.ballast.resilience.Registration;
import java.util.concurrent.Executor;

/**
 * All that policies need from the world.
 *
 * @param isolated runs isolated and hedged work, and background refreshes; rejects when it is full
 * @param continuations resumes asynchronous calls, which may run users' code; never rejects
 * @param cancellations interrupts threads and runs cancellation hooks; apart, so that stuck work cannot hold up its own cancellation
 */
public record Platform(
        Clock clock,
        Sleeper sleeper,
        Scheduler scheduler,
        RandomSource random,
        Executor isolated,
        Executor continuations,
        Executor cancellations,
        ContextCarrier carrier) {

    /** As {@link Scheduler#scheduleUpkeep}, for a task that may block and so must not run on the timer's thread. */
    public Registration upkeepAfter(long delayNanos, Runnable task) {
        return scheduler.scheduleUpkeep(delayNanos, () -> continuations.execute(task));
    }

    public Platform withCarrier(ContextCarrier other) {
        return new Platform(clock, sleeper, scheduler, random, isolated, continuations, cancellations, other);
    }
}
