package example.context;

// snippet: class
import dev.ballast.resilience.Ballast;
import jakarta.annotation.PreDestroy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;

@Service
public class Workers {
    private final ExecutorService pool = Executors.newFixedThreadPool(8);
    private final Executor wrapped;

    public Workers(Ballast ballast) {
        this.wrapped = ballast.wrap(pool);
    }

    /** The task sees the deadline and the context of the request that submits it. */
    public <T> CompletableFuture<T> submit(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, wrapped);
    }

    /** The task belongs to no request, and may write after the call that started it has failed. */
    public CompletableFuture<Void> submitDetached(Runnable task) {
        return CompletableFuture.runAsync(Ballast.detached(task), wrapped);
    }

    @PreDestroy
    void stop() {
        pool.shutdown();
    }
}
// end snippet
