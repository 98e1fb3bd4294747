package dev.ballast.migration.harness;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import org.springframework.context.ApplicationContext;
import org.springframework.http.ResponseEntity;
import reactor.core.publisher.Flux;

/**
 * One side of a comparison: a protected method with a dependency of its own.
 *
 * @param name of the dependency, or of Resilience4j's instance
 * @param names the cell's code that configures nothing, such as the names of meters
 */
public record Side(
        String name,
        boolean isBallast,
        List<String> names,
        ApplicationContext context,
        Remote remote,
        Callable<?> method) {

    /** Makes one call. The dependency gives these answers in turn, and then keeps to the last. */
    public Outcome call(Answer... script) {
        remote.follow(script);
        long began = Time.nanoTime();
        String result = await(start());
        return remote.outcome(result, Time.millisSince(began));
    }

    public List<Outcome> calls(int count, Answer... script) {
        return Stream.generate(() -> call(script)).limit(count).toList();
    }

    /** Makes a call for each letter, x failing and o succeeding. Returns the letters, with - for a rejected call. */
    public String play(String letters) {
        StringBuilder seen = new StringBuilder();
        for (char letter : letters.toCharArray()) {
            seen.append(call(letter == 'x' ? Answer.DOWN : Answer.OK).attempts() == 0 ? '-' : letter);
        }
        return seen.toString();
    }

    /** The same dependency behind other code. */
    public Side calledBy(Callable<?> code) {
        return new Side(name, isBallast, names, context, remote, code);
    }

    /** A call of this method, made by another. */
    public Answer asAnswer(Answer... script) {
        remote.follow(script);
        return method::call;
    }

    /** Starts a call whose future never completes. */
    public void leaveRunning() {
        remote.follow(CompletableFuture::new);
        start();
    }

    /** What the fallback was given in the last call. */
    public Set<String> fallbackArguments() {
        return Set.copyOf(remote.fallbackArguments());
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    /** Calls the method, and gives what the caller gets in the end, whatever the return type. */
    CompletableFuture<String> start() {
        try {
            Object returned = method.call();
            if (returned instanceof CompletableFuture<?> future) {
                return future.handle((value, failure) -> describe(failure == null ? value : unwrap(failure)));
            }
            if (returned instanceof Publisher<?> publisher) {
                List<String> seen = new CopyOnWriteArrayList<>();
                return Flux.from(publisher)
                        .doOnNext(item -> seen.add(describe(item)))
                        .doOnError(failure -> seen.add(describe(failure)))
                        .then()
                        .toFuture()
                        .handle((nothing, failure) -> String.join(" ", seen));
            }
            return CompletableFuture.completedFuture(describe(returned));
        } catch (Exception | LinkageError failure) {
            return CompletableFuture.completedFuture(describe(failure));
        }
    }

    static String describe(Object result) {
        if (result instanceof Throwable) {
            return result.getClass().getSimpleName();
        }
        return String.valueOf(
                result instanceof ResponseEntity<?> response
                        ? response.getStatusCode().value()
                        : result);
    }

    private static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException ? failure.getCause() : failure;
    }

    private static String await(CompletableFuture<String> result) {
        try {
            Time.passUntil(result);
            // Resilience4j times a future on a thread of its own.
            return result.get(30, TimeUnit.SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new AssertionError("The call did not end", e);
        }
    }
}
