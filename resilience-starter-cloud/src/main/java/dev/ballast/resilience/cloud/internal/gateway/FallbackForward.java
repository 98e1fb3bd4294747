package dev.ballast.resilience.cloud.internal.gateway;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * A forward to a {@code fallbackUri}, which writes the response itself. It counts as having answered when it is about to
 * commit. The commit then waits until the breaker has noted the degradation, so that the headers can tell of it, and so that
 * it is noted even if the client hangs up as soon as it has the body.
 */
final class FallbackForward {

    private final ServerHttpResponse response;
    private final Runnable headers;
    private final CompletableFuture<@Nullable Object> noted = new CompletableFuture<>();
    private final CompletableFuture<@Nullable Object> ended = new CompletableFuture<>();
    private final AtomicBoolean decided = new AtomicBoolean();

    /** @param headers runs between the degradation and the commit */
    FallbackForward(ServerHttpResponse response, Runnable headers) {
        this.response = response;
        this.headers = headers;
    }

    /** What the breaker takes for the fallback. The forward runs on after it has completed. */
    Mono<?> untilCommit(Mono<?> forward) {
        return Mono.create(sink -> {
            sink.onCancel(this::cancel);
            response.beforeCommit(() -> {
                if (!decided.compareAndSet(false, true)) {
                    return Mono.empty();
                }
                sink.success();
                return Mono.fromFuture(noted, true).then(Mono.fromRunnable(headers));
            });
            Disposable running = forward.contextWrite(sink.contextView())
                    .subscribe(null, ended::completeExceptionally, () -> ended.complete(null));
            ended.whenComplete((nothing, failure) -> {
                boolean first = decided.compareAndSet(false, true);
                if (ended.isCancelled()) {
                    running.dispose();
                } else if (first && failure == null) {
                    sink.success();
                } else if (first) {
                    sink.error(failure);
                }
            });
        });
    }

    /** For when the breaker has taken the answer: lets the commit go on, and ends with the forward. */
    Mono<?> rest() {
        noted.complete(null);
        return Mono.fromFuture(ended);
    }

    /** Stops the forward if it still runs. */
    void cancel() {
        ended.cancel(true);
    }
}
