package dev.ballast.integration.app;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Calls a bean as a request would: on a new thread, which is virtual if the application's are. */
public final class OnThread {

    private OnThread() {}

    public static <T> Future<T> start(Callable<T> work) {
        SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("caller-");
        threads.setVirtualThreads(Matrix.virtualThreads());
        return threads.submit(work);
    }

    /** Waits for the result, and throws what the work threw. */
    public static <T> T call(Callable<T> work) throws Exception {
        try {
            return start(work).get(1, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception thrown ? thrown : e;
        }
    }
}
