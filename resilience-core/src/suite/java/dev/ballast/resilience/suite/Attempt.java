package dev.ballast.resilience.suite;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One run of a step, in virtual time. */
public final class Attempt {

    private final VirtualTime time;
    private final Step step;
    private final Duration began;
    private final Scope scope = Scope.current();
    private boolean stopped;

    Attempt(VirtualTime time, Step step) {
        this.time = time;
        this.step = step;
        this.began = time.elapsed();
    }

    public Object block() throws Throwable {
        if (step.stubborn()) {
            time.advance(step.takes());
        } else if (!step.takes().isZero()) {
            sleep();
        }
        Object outcome = outcome();
        if (outcome instanceof Throwable failure) {
            throw failure;
        }
        return outcome;
    }

    public CompletableFuture<Object> start() {
        CompletableFuture<Object> future = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean interrupt) {
                stopped |= !step.stubborn() && !isDone();
                return !step.stubborn() && super.cancel(interrupt);
            }
        };
        if (step.takes().isZero()) {
            complete(future);
        } else {
            Registration timer = time.schedule(step.takes().toNanos(), () -> complete(future));
            future.whenComplete((value, error) -> timer.close());
        }
        return future;
    }

    public Duration began() {
        return began;
    }

    public Scope scope() {
        return scope;
    }

    /** Whether it was interrupted or cancelled. */
    public boolean stopped() {
        return stopped;
    }

    private void sleep() throws InterruptedException {
        try {
            time.sleep(step.takes().toNanos());
        } catch (InterruptedException e) {
            stopped = true;
            throw e;
        }
    }

    private void complete(CompletableFuture<Object> future) {
        Object outcome = outcome();
        if (outcome instanceof Throwable failure) {
            future.completeExceptionally(failure);
        } else {
            future.complete(outcome);
        }
    }

    private Object outcome() {
        Scope before = Scope.swap(scope);
        try {
            return step.outcome().get();
        } finally {
            Scope.swap(before);
        }
    }
}
