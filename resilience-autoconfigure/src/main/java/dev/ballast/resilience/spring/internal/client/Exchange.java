package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.failure.Causes;
import dev.ballast.resilience.internal.proof.HttpAnswer;
import dev.ballast.resilience.internal.scope.Abortable;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Effect;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One request and its reply, as the protected calls around them see it: a deadline, a key and an effect. */
public final class Exchange {

    private static final String DEADLINE = "X-Deadline-Ms";
    private static final String KEY = "Idempotency-Key";
    private static final Set<String> SAFE_TO_REPEAT = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");
    private static final Pattern MILLIS = Pattern.compile("\\d{1,18}");
    private static final Registration NOTHING = () -> {};

    private final Frame frame;
    private final String dependency;
    private final Platform platform;
    private final String method;
    private final URI uri;
    private final boolean tellsDeadline;
    private final long given;
    private final AtomicBoolean cut = new AtomicBoolean();
    private volatile @Nullable Effect effect;
    private volatile int status;
    private volatile Registration hook = NOTHING;
    private volatile Registration timer = NOTHING;

    Exchange(Frame frame, String dependency, Platform platform, String method, URI uri, boolean tellsDeadline) {
        this.frame = frame;
        this.dependency = dependency;
        this.platform = platform;
        this.method = method;
        this.uri = uri;
        this.tellsDeadline = tellsDeadline;
        this.given = left();
    }

    /** Whether Ballast chooses the key of this request, and so can use a digest of its body. */
    public boolean keyed() {
        return !SAFE_TO_REPEAT.contains(method) && Effect.keyed(frame);
    }

    /** Where the client notes how much of this request's body was read, for the same request in a later attempt. */
    public AtomicLong upload() {
        return Effect.uploadFor(frame, route(), uri.toString());
    }

    /**
     * Completes the headers. From here on the request counts as sent.
     *
     * @param digest of the body, or empty if it cannot be known before sending
     * @throws TimeLimitException if no time is left
     * @throws CancellationException if nobody waits for the reply any more
     */
    public void begin(Function<String, @Nullable String> header, BiConsumer<String, String> setHeader, String digest) {
        if (over()) {
            throw left() <= 0 ? new TimeLimitException(dependency, Duration.ZERO, null) : cancelled();
        }
        if (tellsDeadline && frame.deadline() != null) {
            long millis = Math.max(1, TimeUnit.NANOSECONDS.toMillis(left()));
            String own = header.apply(DEADLINE);
            if (own == null || !MILLIS.matcher(own).matches() || Long.parseLong(own) > millis) {
                setHeader.accept(DEADLINE, Long.toString(millis));
            }
        }
        if (!SAFE_TO_REPEAT.contains(method)) {
            String own = header.apply(KEY);
            String key = Effect.keyFor(frame, route(), uri + " " + digest, own == null || own.isBlank() ? null : own);
            if (key != null && !key.equals(own)) {
                setHeader.accept(KEY, key);
            }
            effect = Effect.begin(frame, key);
        }
    }

    /** Until {@link #end()}, runs the action on another thread when time runs out or the call is cancelled. */
    public void onCut(Runnable action) {
        Runnable once = () -> {
            if (cut.compareAndSet(false, true)) {
                action.run();
            }
        };
        hook = frame.onAbort(once);
        if (frame.deadline() != null) {
            timer = platform.scheduler().schedule(left(), () -> {
                if (inForce()) {
                    platform.aborts().execute(once);
                }
            });
        }
    }

    /** For a client that only an interrupt wakes: work whose abort interrupts the thread that is attached to it. */
    public Abortable interruptible() {
        return Abortable.cancellable(frame, platform.aborts());
    }

    /** Whether the action of {@link #onCut} has begun. */
    public boolean wasCut() {
        return cut.get();
    }

    /** Whether the exchange was cut, or is about to be. */
    public boolean over() {
        return cut.get() || (inForce() && (frame.aborted() || left() <= 0));
    }

    /** Why it is {@link #over()}. */
    public RuntimeException reason(@Nullable Throwable seen) {
        // The interrupt was Ballast's own. Left in the chain, it would be taken for the caller's and raised again.
        Throwable cause = Causes.contains(seen, List.of(InterruptedException.class)) ? null : seen;
        return left() <= 0
                ? new TimeLimitException(dependency, Duration.ofNanos(Math.max(1, given)), cause)
                : cancelled();
    }

    /** A client's own timeout, where zero means none, shortened so that it strikes just after the deadline. */
    public int shorten(int millis) {
        if (frame.deadline() == null) {
            return millis;
        }
        long most = Math.max(0, TimeUnit.NANOSECONDS.toMillis(left())) + 2;
        return (int) Math.min(most, millis > 0 ? millis : Integer.MAX_VALUE);
    }

    /** No byte of the request has left. */
    public void unsent() {
        Effect begun = effect;
        if (begun != null) {
            begun.notSent();
        }
    }

    /** The head of the reply has come. A success stays unconfirmed until {@link #received()}. */
    public void answered(int replyStatus, Predicate<String> hasHeader) {
        status = replyStatus;
        Effect begun = effect;
        if (begun == null || replyStatus < 400) {
            return;
        }
        if (replyStatus == 422 && !hasHeader.test("Idempotent-Replayed")) {
            // The key may be taken by an earlier attempt, whose body had another timestamp and whose reply was lost.
            begun.notSent();
        } else {
            begun.answered(new HttpAnswer(replyStatus, hasHeader.test("Retry-After")));
        }
    }

    /** The caller has all that it wants of the reply. */
    public void received() {
        Effect begun = effect;
        if (begun != null) {
            begun.answered(new HttpAnswer(status, false));
        }
    }

    public void end() {
        hook.close();
        timer.close();
    }

    /** A stream that a call has returned is read in the caller's own time. */
    private boolean inForce() {
        return Frame.live(frame) == frame;
    }

    private long left() {
        Deadline deadline = frame.deadline();
        return deadline == null ? Nanos.FOREVER : deadline.left();
    }

    /** Without host and query: a load balancer changes the one between attempts, and a signature the other. */
    private String route() {
        return method + " " + uri.getRawPath();
    }

    private CancellationException cancelled() {
        return new CancellationException("The call to '" + dependency + "' was cancelled");
    }
}
