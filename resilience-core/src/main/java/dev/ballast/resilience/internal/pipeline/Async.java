package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.failure.Redacted;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.time.Platform;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Where an asynchronous call stands, and how it gets back there from another thread.
 *
 * @param context runs a task in place, with the caller's thread-locals
 * @param backstop gets what a task throws, since there is no caller on its thread to get it
 */
record Async(Frame frame, Executor context, Platform platform, Consumer<Throwable> backstop) {

    static Async capture(Frame frame, Platform platform) {
        return new Async(frame, platform.carrier().capture(), platform, Async::log);
    }

    Async in(Frame inner) {
        return new Async(inner, context, platform, backstop);
    }

    Async withBackstop(Consumer<Throwable> other) {
        return new Async(frame, context, platform, other);
    }

    /** Runs the task on this thread, as the caller. */
    void here(Runnable task) {
        try {
            context.execute(() -> {
                Frame before = Frame.swap(frame);
                try {
                    task.run();
                } finally {
                    Frame.swap(before);
                }
            });
        } catch (Throwable thrown) {
            backstop.accept(thrown);
        }
    }

    /** Runs the task on the executor, as the caller. Returns false if there was no room. */
    boolean on(Executor executor, Runnable task) {
        try {
            executor.execute(() -> here(task));
            return true;
        } catch (RejectedExecutionException full) {
            return false;
        }
    }

    /** Runs the task on a thread that may block. */
    void later(Runnable task) {
        platform.continuations().execute(() -> here(task));
    }

    /** Runs the task once, when the signal is done, the time has passed or the call is cut short. */
    void await(CompletableFuture<?> signal, long nanos, Runnable task) {
        CompletableFuture<Boolean> woken = new CompletableFuture<>();
        Registration timer = platform.scheduler().schedule(nanos, () -> woken.complete(true));
        Registration hook = frame.onAbortInPlace(() -> woken.complete(true));
        signal.whenComplete((result, error) -> woken.complete(true));
        woken.thenRun(() -> {
            timer.close();
            hook.close();
            later(task);
        });
    }

    void sleep(long nanos, Runnable task) {
        await(new CompletableFuture<>(), nanos, task);
    }

    static void log(Throwable thrown) {
        LoggerFactory.getLogger(Pipeline.class).error("Work that no caller waits for failed", Redacted.copyOf(thrown));
    }
}
