package dev.ballast.migration.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The dependency behind a protected method. It follows a script, and notes when each attempt came. */
public final class Remote {

    private volatile List<Answer> script = List.of(Answer.OK);
    private volatile Answer fallback = () -> "spare";
    private final List<Long> pauses = new ArrayList<>();
    private final List<String> fallbackArguments = new CopyOnWriteArrayList<>();
    private int attempts;
    private volatile long lastEnded;

    /** The last answer is repeated for ever. */
    synchronized void follow(Answer... answers) {
        script = List.of(answers);
        attempts = 0;
        pauses.clear();
        fallbackArguments.clear();
    }

    synchronized Outcome outcome(String result, long millis) {
        return new Outcome(attempts, List.copyOf(pauses), result, millis);
    }

    public void fallBackTo(Answer answer) {
        fallback = answer;
    }

    public synchronized int attempts() {
        return attempts;
    }

    List<String> fallbackArguments() {
        return fallbackArguments;
    }

    @SuppressWarnings("unchecked") // The script fits the method.
    public <T> T call() throws Exception {
        try {
            return (T) next().get();
        } finally {
            lastEnded = Time.nanoTime();
        }
    }

    @SuppressWarnings("unchecked") // As above.
    public CompletableFuture<String> future() {
        try {
            Object answer = call();
            return answer instanceof CompletableFuture<?> future
                    ? (CompletableFuture<String>) future
                    : CompletableFuture.completedFuture((String) answer);
        } catch (Exception failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    public Mono<String> mono() {
        return flux().singleOrEmpty();
    }

    /** Each subscription is an attempt. */
    public Flux<String> flux() {
        return Flux.defer(() -> {
            try {
                Object answer = call();
                return (answer instanceof Publisher<?> items ? Flux.from(items) : Flux.just(answer)).cast(String.class);
            } catch (Exception failure) {
                return Flux.error(failure);
            }
        });
    }

    @SuppressWarnings("unchecked") // As above.
    public <T> T fallBack(Object... arguments) throws Exception {
        for (Object argument : arguments) {
            fallbackArguments.add(Side.describe(argument));
        }
        return (T) fallback.get();
    }

    private synchronized Answer next() {
        if (attempts > 0) {
            pauses.add(Time.millisSince(lastEnded));
        }
        return script.get(Math.min(attempts++, script.size() - 1));
    }
}
