package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.scope.Scope;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One dependency's share of the isolated pool, so that its hung calls cannot take the threads of the others. */
public final class IsolatedPoolShare implements Executor {

    private final Executor pool;
    private final IntSupplier limit;
    private final AtomicInteger running = new AtomicInteger();
    // At most one entry for each running task.
    private final Map<Scope, Thread> workingFor = new ConcurrentHashMap<>();

    IsolatedPoolShare(Executor pool, IntSupplier limit) {
        this.pool = pool;
        this.limit = limit;
    }

    /** A second share of the same size. */
    IsolatedPoolShare another() {
        return new IsolatedPoolShare(pool, limit);
    }

    /** The thread of this share that works for that scope or the nearest one around it, if there is any. */
    public @Nullable Thread threadAround(@Nullable Scope inner) {
        for (Scope scope = inner; scope != null; scope = scope.parent()) {
            Thread thread = workingFor.get(scope);
            if (thread != null) {
                return thread;
            }
        }
        return null;
    }

    void executeFor(Scope scope, Runnable task) {
        execute(() -> {
            workingFor.put(scope, Thread.currentThread());
            try {
                task.run();
            } finally {
                workingFor.remove(scope);
            }
        });
    }

    @Override
    public void execute(Runnable task) {
        boolean accepted = false;
        try {
            if (running.incrementAndGet() > limit.getAsInt()) {
                throw new RejectedExecutionException("The dependency's share of the pool is in use");
            }
            pool.execute(() -> {
                try {
                    task.run();
                } finally {
                    running.decrementAndGet();
                }
            });
            accepted = true;
        } finally {
            if (!accepted) {
                running.decrementAndGet();
            }
        }
    }
}
