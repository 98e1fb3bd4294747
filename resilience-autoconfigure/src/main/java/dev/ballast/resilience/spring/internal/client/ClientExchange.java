package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.effects.CallEffects;
import dev.ballast.resilience.internal.effects.Effect;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.LastAnswer;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.failure.proof.HttpAnswer;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.spring.internal.client.response.ResponseClassifier;
import dev.ballast.resilience.spring.internal.client.response.TransportFailures;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One request and its response within a protected call: sets its deadline and key, and records what effect it had. */
public final class ClientExchange {

    private static final String DEADLINE = "X-Deadline-Ms";
    private static final String KEY = "Idempotency-Key";
    private static final Set<String> SAFE_TO_REPEAT = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");
    private static final Pattern MILLIS = Pattern.compile("\\d{1,18}");
    private static final Registration NOTHING = () -> {};

    private final Scope scope;
    private final @Nullable OutgoingRequest own;
    private final String dependency;
    private final Engine engine;
    private final Platform platform;
    private final String method;
    private final URI uri;
    private final boolean tellsDeadline;
    private final boolean believed;
    private final long timeAtStart;
    private final AtomicBoolean aborted = new AtomicBoolean();
    private volatile @Nullable ExchangeEffect write;
    private volatile @Nullable HttpAnswer success;
    private volatile boolean mayBeDetour;
    private volatile Registration hook = NOTHING;
    private volatile Registration timer = NOTHING;

    ClientExchange(
            Scope scope,
            @Nullable OutgoingRequest own,
            String dependency,
            Engine engine,
            String method,
            URI uri,
            boolean tellsDeadline,
            boolean believed) {
        this.scope = scope;
        this.own = own;
        this.dependency = dependency;
        this.engine = engine;
        this.platform = engine.platform();
        this.method = method;
        this.uri = uri;
        this.tellsDeadline = tellsDeadline;
        this.believed = believed;
        this.timeAtStart = timeLeft();
    }

    /** Whether requests with this method are unsafe to repeat. */
    public static boolean isWrite(String method) {
        return !SAFE_TO_REPEAT.contains(method);
    }

    /** Whether {@link #begin} can use the bytes of the body: to choose a key, or to tell what kind of request it is. */
    public boolean needsContent(@Nullable String contentType, long length) {
        return isWrite(method)
                && (Effect.keyed(scope)
                        || (own != null && Effect.keyed(own.scope()))
                        || (TokenRequests.isForm(contentType) && length <= TokenRequests.LONGEST_FORM)
                        || !OutgoingRequest.writesAround(scope).isEmpty());
    }

    /** Where the client notes how much of this request's body was read, for the same request in a later attempt. */
    public AtomicLong uploadProgress() {
        return Effect.uploadFor(own == null ? scope : own.scope(), route(), uri.toString());
    }

    /**
     * Completes the headers. From here on the request counts as sent.
     *
     * @throws TimeLimitException if no time is left
     * @throws CancellationException if nobody waits for the response any more
     */
    public void begin(
            Function<String, @Nullable String> header, BiConsumer<String, String> setHeader, RequestContent content) {
        if (mustAbort()) {
            throw timeLeft() <= 0 ? new TimeLimitException(dependency, Duration.ZERO, null) : cancelled();
        }
        LastAnswer last = lastAnswer();
        if (last != null) {
            last.requestBegins();
        }
        if (tellsDeadline && scope.deadline() != null) {
            long millis = Math.max(1, TimeUnit.NANOSECONDS.toMillis(timeLeft()));
            String set = header.apply(DEADLINE);
            if (set == null || !MILLIS.matcher(set).matches() || Long.parseLong(set) > millis) {
                setHeader.accept(DEADLINE, Long.toString(millis));
            }
        }
        if (!isWrite(method)) {
            requests().forEach(OutgoingRequest::reading);
        } else if (!content.asksForToken() && !TokenRequests.hasGrant(uri.getRawQuery())) {
            String set = header.apply(KEY);
            ExchangeEffect begun =
                    new ExchangeEffect(scope, own, route(), uri, content, set == null || set.isBlank() ? null : set);
            String key = begun.key();
            if (key != null && !key.equals(set)) {
                setHeader.accept(KEY, key);
            }
            write = begun;
            mayBeDetour = own != null && own.mayBeDetour(this, uri);
        }
    }

    /** Until {@link #end()}, runs the action on another thread when time runs out or the call is cancelled. */
    public void onAbort(Runnable action) {
        Runnable once = () -> {
            if (aborted.compareAndSet(false, true)) {
                action.run();
            }
        };
        hook = scope.onCancel(once);
        if (scope.deadline() != null && !scope.cancelledAtItsDeadline()) {
            timer = platform.scheduler().schedule(timeLeft(), () -> {
                if (inForce()) {
                    platform.cancellations().execute(once);
                }
            });
        }
    }

    /** For a client that only an interrupt wakes: a scope whose cancellation interrupts the thread attached to it. */
    public CancellationScope interruptible() {
        return CancellationScope.of(scope, platform.cancellations());
    }

    /** Whether the action of {@link #onAbort} has begun. */
    public boolean wasAborted() {
        return aborted.get();
    }

    /** Whether it has been aborted or is about to be, because time is up or its scope is cancelled. */
    public boolean mustAbort() {
        return aborted.get() || (inForce() && (scope.cancelled() || timeLeft() <= 0));
    }

    /** The exception to report once {@link #mustAbort()} is true. */
    public RuntimeException abortReason(@Nullable Throwable seen) {
        // The interrupt was Ballast's own. Left in the chain, it would be taken for the caller's and raised again.
        Throwable cause = CauseChain.contains(seen, List.of(InterruptedException.class)) ? null : seen;
        return timeLeft() <= 0
                ? new TimeLimitException(dependency, Duration.ofNanos(Math.max(1, timeAtStart)), cause)
                : cancelled();
    }

    /** A client's own timeout, where zero means none, shortened so that it strikes just after the deadline. */
    public int capTimeout(int millis) {
        if (scope.deadline() == null) {
            return millis;
        }
        long most = Math.max(0, TimeUnit.NANOSECONDS.toMillis(timeLeft())) + 2;
        return (int) Math.min(most, millis > 0 ? millis : Integer.MAX_VALUE);
    }

    /** The request has turned out to be no write of the call. */
    public void noEffect() {
        ExchangeEffect begun = write;
        if (begun != null) {
            begun.clear();
        }
    }

    /** No response has come. It is unsent if it is certain that no byte of the request has left. */
    public void failed(Throwable failure, boolean unsent) {
        noteFailedTry(call -> call.clientGaveUpOn(failure));
        if (unsent) {
            noEffect();
        } else if (changesState() || TransportFailures.noConnection(failure)) {
            // A failure to connect that comes after sending is that of a redirect, or of the client's own repeat.
            CallEffects.noteRepeatableWrite(scope);
        }
    }

    /**
     * The head of the response has come. A success stays unconfirmed until {@link #received()}.
     *
     * @param header gives the first value of a header
     * @param all is read only for a header whose other values matter too
     */
    public void answered(
            int status,
            Function<String, @Nullable String> header,
            ResponseClassifier.Headers all,
            SendHistory history) {
        if (believed && header.apply(DegradedHeader.NAME) != null && callWaits()) {
            DegradedHeader.report(scope, status, DegradedHeader.linesIn(all::forEach));
        }
        LastAnswer last = status >= 400 ? lastAnswer() : null;
        if (last != null) {
            last.answeredWith(new ResponseClassifier(platform::clock).judgeByFirstValues(status, header));
        }
        if (status >= 500 || Verdict.TRANSIENT_STATUSES.contains(status)) {
            noteFailedTry(call -> call.clientGaveUpOn(status));
        }
        ExchangeEffect begun = write;
        if (begun == null) {
            if (changesState()) {
                CallEffects.noteRepeatableWrite(scope);
            }
        } else if (status >= 400) {
            begun.answered(HttpAnswer.of(status, header, history.direct()));
        } else if (!mayBeDetour) {
            success = new HttpAnswer(status, false);
        }
    }

    /** The caller has all that it wants of the response. */
    public void received() {
        ExchangeEffect begun = write;
        HttpAnswer answer = success;
        if (begun != null && answer != null) {
            begun.answered(answer);
        }
    }

    public void end() {
        hook.close();
        timer.close();
    }

    /** The application's requests of which this is a try. */
    private List<OutgoingRequest> requests() {
        return own == null ? OutgoingRequest.sentAgainAround(scope, method, uri) : List.of(own);
    }

    /** What a load balancer or an interceptor has retried is not retried again. */
    private void noteFailedTry(Consumer<CallScope> giveUp) {
        for (OutgoingRequest request : requests()) {
            CallScope retried = request.failedAgain() ? request.scope().retriedCall() : null;
            if (retried != null) {
                giveUp.accept(retried);
                engine.findings().report(retriedBelow(retried.site().dependency()));
            }
        }
    }

    private static Finding retriedBelow(String dependency) {
        return new Finding(
                "client-retries",
                dependency,
                "HTTP client of '" + dependency + "'",
                "A load balancer or an interceptor retries its requests, outside the retry budget. Ballast does not"
                        + " retry those again.",
                "Leave it to Ballast: set spring.cloud.loadbalancer.retry.enabled=false, or remove the interceptor.");
    }

    private @Nullable LastAnswer lastAnswer() {
        CallScope call = scope.call();
        return call == null ? null : LastAnswer.of(call.input());
    }

    /** False for a request that the method has left behind, and of whose reply its result has nothing. */
    private boolean callWaits() {
        CallScope call = scope.call();
        return call != null && !call.ended();
    }

    private boolean changesState() {
        return method.equals("PUT") || method.equals("DELETE");
    }

    /** Whether the call's limits still apply. They do not to a stream that is read after the call has returned it. */
    private boolean inForce() {
        return Scope.innermostLive(scope) == scope;
    }

    private long timeLeft() {
        Deadline deadline = scope.deadline();
        return deadline == null ? Nanos.FOREVER : deadline.timeLeft();
    }

    /** Without host and query: between attempts, a load balancer may change the host and a signature the query. */
    private String route() {
        return method + " " + uri.getRawPath();
    }

    private CancellationException cancelled() {
        return new CancellationException("The call to '" + dependency + "' was cancelled");
    }
}
