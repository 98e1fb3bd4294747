package dev.ballast.integration.handlers;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What a test and its handler share. The id is the request's parameter {@code job}, and its idempotency key. */
final class Job implements AutoCloseable {

    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("handlers.patience", 30));

    private static final Map<String, Job> JOBS = new ConcurrentHashMap<>();

    final String id = UUID.randomUUID().toString();
    final AtomicInteger runs = new AtomicInteger();

    /** Completed by the test, to let the work end. */
    final CompletableFuture<String> work = new CompletableFuture<>();

    /** The handler has returned and left its work running, or is blocked in it. */
    final CompletableFuture<Void> atWork = new CompletableFuture<>();

    /** The container has ended the first request. */
    final CompletableFuture<Void> requestEnded = new CompletableFuture<>();

    /** The container has said so a second time. */
    final CompletableFuture<Void> requestEndedAgain = new CompletableFuture<>();

    /** Runs at the end of each dispatch, when its response has been written. */
    volatile Runnable afterDispatch = () -> {};

    /** The application's completion callback has run. */
    final CompletableFuture<Void> cleanedUp = new CompletableFuture<>();

    /** Anything else that the handler wants the test to see. */
    volatile Object note;

    Job() {
        JOBS.put(id, this);
    }

    static Job of(String id) {
        return JOBS.get(id);
    }

    static Job run(String id) {
        Job job = of(id);
        job.runs.incrementAndGet();
        return job;
    }

    static void await(CompletableFuture<?> event) {
        event.copy().orTimeout(PATIENCE.toSeconds(), SECONDS).join();
    }

    @Override
    public void close() {
        work.complete("closed");
        JOBS.remove(id);
    }
}
