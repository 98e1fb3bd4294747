package dev.ballast.migration.harness;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Callers, each on its own thread, who all arrive while the dependency hangs. */
public final class Crowd {

    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger mostRunning = new AtomicInteger();
    private final List<CompletableFuture<String>> results = new ArrayList<>();
    private final List<Thread> callers = new ArrayList<>();

    /** Returns when each caller is in the dependency, waits for its turn or has been turned away. */
    public Crowd(Side side, int size) {
        side.remote().follow(this::hang);
        for (int i = 0; i < size; i++) {
            CompletableFuture<String> result = new CompletableFuture<>();
            Thread caller = new Thread(() -> side.start().thenAccept(result::complete));
            caller.setDaemon(true);
            caller.start();
            until(() -> caller.getState() != Thread.State.RUNNABLE && caller.getState() != Thread.State.BLOCKED);
            callers.add(caller);
            results.add(result);
        }
    }

    /** Lets time pass, and returns when each caller whose wait is over has left. */
    public Crowd waitFor(Duration time) {
        Time.sleep(time.toMillis());
        until(() -> callers.stream().noneMatch(Time::isDue));
        return this;
    }

    /**
     * Checks that so many calls run at once and no more, and lets the dependency answer.
     *
     * @return how many callers got each result
     */
    public Map<String, Long> releaseWhenRunning(int calls) {
        until(() -> running.get() >= calls);
        released.countDown();
        Map<String, Long> counts = results.stream()
                .collect(Collectors.groupingBy(
                        result -> result.orTimeout(30, TimeUnit.SECONDS).join(), Collectors.counting()));
        if (mostRunning.get() != calls) {
            throw new AssertionError(mostRunning + " calls ran at once, not " + calls);
        }
        return counts;
    }

    private Object hang() throws InterruptedException {
        mostRunning.accumulateAndGet(running.incrementAndGet(), Math::max);
        try {
            released.await();
            return "ok";
        } finally {
            running.decrementAndGet();
        }
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(30))
                .until(condition);
    }
}
