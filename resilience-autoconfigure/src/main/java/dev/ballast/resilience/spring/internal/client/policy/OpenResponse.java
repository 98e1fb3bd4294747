package dev.ballast.resilience.spring.internal.client.policy;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.EngineServices;
import dev.ballast.resilience.internal.pipeline.gate.UnfinishedResult;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A response whose body is still coming when its attempt returns. It keeps the scope of its exchange open, so that the
 * deadline goes on applying, and tells the breaker and the bulkhead when the body has ended.
 */
public final class OpenResponse<R> extends UnfinishedResult implements Received<R>, AutoCloseable {

    /** Without a deadline, this is how long a response that nobody closes keeps its permits. */
    private static final long LONGEST_HOLD = 60 * Nanos.SECOND;

    private final ResponseHead head;
    private final CancellationScope scope;
    private final EngineServices services;
    private final boolean lasting;
    private final CompletableFuture<@Nullable Failure> end = new CompletableFuture<>();
    private volatile Registration timer = () -> {};
    private volatile Runnable release = () -> {};
    private volatile @Nullable R response;
    private volatile boolean awaited;

    OpenResponse(ResponseHead head, CancellationScope scope, EngineServices services, boolean lasting) {
        this.head = head;
        this.scope = scope;
        this.services = services;
        this.lasting = lasting;
    }

    /**
     * Completes it.
     *
     * @param forCaller has a body that reports to this object
     * @param discard frees the connection if the caller never gets the response
     */
    public OpenResponse<R> with(R forCaller, Runnable discard) {
        response = forCaller;
        release = discard;
        if (lasting) {
            end.complete(null);
            return this;
        }
        Deadline deadline = scope.deadline();
        Platform platform = services.platform();
        timer = platform.scheduler()
                .schedule(
                        deadline == null ? LONGEST_HOLD : deadline.timeLeft(),
                        () -> platform.cancellations().execute(this::expire));
        if (end.isDone()) {
            timer.close();
        }
        return this;
    }

    @Override
    public ResponseHead head() {
        return head;
    }

    @Override
    public R handOver() {
        if (lasting) {
            scope.finish();
        }
        return Objects.requireNonNull(response);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The future never fails.
    public void whenEnded(Consumer<@Nullable Failure> action) {
        end.thenAccept(action);
    }

    /** Says whether the caller is waiting for more. A limit that passes while it is not is no fault of the dependency. */
    public void awaited(boolean waiting) {
        awaited = waiting;
    }

    /** The body is complete, or the caller wants no more of it. */
    public void finished() {
        ended(null);
    }

    public void failed(Throwable failure) {
        if (end.isDone() || !awaited) {
            ended(null);
            return;
        }
        Verdict verdict = services.classifier().classify(failure, List.of());
        ended(Failure.thrown(failure, timeIsUp() ? verdict.timedOut() : verdict));
    }

    /** Discards it: another attempt has taken over, or the caller has left. */
    @Override
    public void close() {
        end.complete(Failure.abandoned(new CancellationException("The response was discarded")));
        scope.cancel();
        try {
            release.run();
        } finally {
            ended(null);
        }
    }

    private void expire() {
        if (scope.deadline() == null) {
            end.complete(null);
        } else {
            scope.cancel();
            failed(new TimeoutException("The body did not end in time"));
        }
    }

    private boolean timeIsUp() {
        Deadline deadline = scope.deadline();
        return deadline != null && deadline.timeLeft() <= 0;
    }

    private void ended(@Nullable Failure failure) {
        scope.finish();
        end.complete(failure);
        timer.close();
    }
}
