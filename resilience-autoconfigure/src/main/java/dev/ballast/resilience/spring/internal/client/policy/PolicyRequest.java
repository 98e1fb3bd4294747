package dev.ballast.resilience.spring.internal.client.policy;

import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.LastAnswer;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.ClientExchange;
import dev.ballast.resilience.spring.internal.client.response.SpentBodyException;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A request as the application made it, as the input of one call of its host's pipeline. Each attempt sends it anew,
 * through the client's interceptors and load balancer. Below those it is a {@link ClientExchange} of that call, as any
 * request of an annotated method is.
 *
 * @param <R> the client's type of response
 */
public abstract class PolicyRequest<R> implements LastAnswer.Keeper {

    static final CallTarget<PolicyRequest<?>> TARGET = new Target();

    protected final HostPipeline host;

    private final boolean headOnly;
    private final boolean write;
    private final LastAnswer lastAnswer = new LastAnswer(true);
    private final AtomicInteger attempts = new AtomicInteger();
    private volatile @Nullable Received<R> lastError;
    private volatile int attemptOfLastError;

    protected PolicyRequest(HostPipeline host, String method) {
        this.host = host;
        headOnly = method.equals("HEAD");
        write = method.equals("POST") || method.equals("PATCH");
    }

    /** Whether the innermost call around a scope is one that the policies of a host have made. */
    public static boolean isAround(Scope scope) {
        CallScope call = scope.call();
        return call != null && call.input() instanceof PolicyRequest<?>;
    }

    /**
     * Sends the request in this scope, and gives a {@link Received} or a future of one. It finishes the scope, unless it
     * leaves that to an {@link OpenResponse}.
     *
     * @param number counted from 1
     */
    protected abstract Object attempt(CancellationScope scope, int number) throws IOException;

    /** Whether the body can be sent once more. */
    protected abstract boolean repeatable();

    /** Whether two attempts can send the body at once. */
    protected abstract boolean mayOverlap();

    @Override
    public final LastAnswer lastAnswer() {
        return lastAnswer;
    }

    /** The error that answers a write must be in memory to outlast the unknown outcome that it leads to. */
    protected final int mostReadAhead(ResponseHead head) {
        return write && head.error() ? BodyKind.MOST_OF_A_FAILED_WRITE : BodyKind.MOST_READ_AHEAD;
    }

    protected final BodyKind kindOf(ResponseHead head, Scope scope) {
        BodyKind kind = BodyKind.of(head, bodiless(head), scope.deadline() != null);
        // Reading ahead would hold the response back.
        return kind == BodyKind.READ_AHEAD && !bodiless(head) && MethodContext.onlyObserves(MethodContext.call(scope))
                ? BodyKind.STREAMED
                : kind;
    }

    final boolean bodiless(ResponseHead head) {
        return headOnly || head.status() == 204 || head.status() == 304;
    }

    protected final Received<R> whole(ResponseHead head, R response, CancellationScope scope, int number) {
        scope.finish();
        Received<R> received = new Received.Whole<>(head, response);
        if (head.error()) {
            lastAnswer.answeredWith(null);
            lastError = received;
            attemptOfLastError = number;
        }
        return received;
    }

    protected final OpenResponse<R> open(ResponseHead head, CancellationScope scope, BodyKind kind) {
        // No interceptor has made an exception of it.
        lastAnswer.answeredWith(null);
        return new OpenResponse<>(head, scope, host.services(), kind == BodyKind.LASTING);
    }

    @SuppressWarnings("unchecked") // The pipeline returns what an attempt of this request has.
    protected final R responseIn(Object result) {
        return ((Received<R>) result).handOver();
    }

    /** The response that the caller would have had without Ballast, if the call's failure only stands for that one. */
    protected final @Nullable R responseBehind(Throwable failure) {
        Received<R> error = lastError;
        if (error == null) {
            return null;
        }
        if (failure instanceof UnknownOutcomeException) {
            return tellsTheWholeTruth(error.head().status()) && attemptOfLastError == attempts.get()
                    ? error.handOver()
                    : null;
        }
        return CauseChain.find(failure, SpentBodyException.class) == null ? null : error.handOver();
    }

    /** The same for the exception that an interceptor made of a response. Any other failure is returned as it is. */
    protected final Throwable exceptionBehind(Throwable failure) {
        int status = lastAnswer.errorStatus();
        return failure instanceof UnknownOutcomeException
                        && status != 0
                        && tellsTheWholeTruth(status)
                        && failure.getCause() instanceof RuntimeException own
                        && !(own instanceof ResilienceException)
                ? own
                : failure;
    }

    /** After an attempt that went unanswered, a 4xx would say that nothing has happened. */
    private boolean tellsTheWholeTruth(int errorStatus) {
        return attempts.get() == 1 || errorStatus >= 500;
    }

    private static final class Target implements CallTarget<PolicyRequest<?>> {

        @Override
        public Object invoke(PolicyRequest<?> request) throws IOException {
            // Not current(): the scope of a hedge that has just lost must stay cancelled.
            Scope attempt = (Scope) Objects.requireNonNull(Scope.slot()[0]);
            CancellationScope scope = CancellationScope.of(
                    attempt, request.host.services().platform().cancellations());
            request.lastAnswer.attemptBegins();
            return request.attempt(scope, request.attempts.incrementAndGet());
        }

        @Override
        public boolean repeatable(PolicyRequest<?> request) {
            return request.repeatable();
        }

        @Override
        public boolean mayOverlap(PolicyRequest<?> request) {
            return request.mayOverlap();
        }
    }
}
