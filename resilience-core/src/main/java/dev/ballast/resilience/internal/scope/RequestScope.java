package dev.ballast.resilience.internal.scope;

import dev.ballast.resilience.internal.time.Nanos;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One inbound request: its deadline, and what it called and gave up on whichever thread. */
public final class RequestScope extends Scope {

    private final DegradationRecord record = new DegradationRecord();
    private final DependencyCalls calls = new DependencyCalls();
    private final @Nullable DrillMark mark;
    private final long allowedNanos;
    private volatile @Nullable Route route;
    private volatile @Nullable Throwable thrown;
    private volatile boolean shed;
    private volatile boolean turnedDown;
    private volatile boolean retriesSpent;
    private volatile boolean shortOfCallerDeadline;
    private volatile boolean skipsOptional;
    private volatile @Nullable Throwable clientFailure;
    private volatile @Nullable Supplier<@Nullable Caller> caller;

    public RequestScope(@Nullable Deadline deadline) {
        this(deadline, null);
    }

    public RequestScope(@Nullable Deadline deadline, @Nullable DrillMark mark) {
        super(null, deadline);
        this.mark = mark;
        allowedNanos = deadline == null ? Nanos.FOREVER : deadline.timeLeft();
    }

    /** A scope that has ended, and only says whose work this is: for work that outlives its request. */
    public static RequestScope endedFor(@Nullable Caller caller) {
        RequestScope scope = new RequestScope(null);
        scope.identifyBy(() -> caller);
        scope.close();
        return scope;
    }

    /** The source is asked on any thread, and gives null if it cannot tell. */
    public void identifyBy(Supplier<@Nullable Caller> source) {
        caller = source;
    }

    /** Null if nothing has looked at who sent the request. */
    public @Nullable Supplier<@Nullable Caller> callerSource() {
        return caller;
    }

    /** Null unless the request takes part in a marked drill. */
    public @Nullable DrillMark mark() {
        return mark;
    }

    /** The time that it had on arrival, or {@link Nanos#FOREVER}. */
    public long allowedNanos() {
        return allowedNanos;
    }

    public DependencyCalls calls() {
        return calls;
    }

    /** The first route stands, so that neither a forward nor an error page takes the place of what was asked for. */
    public void routeTo(Route matched) {
        if (route == null) {
            route = matched;
        }
    }

    public Route route() {
        return Objects.requireNonNullElse(route, Route.UNMATCHED);
    }

    /** Notes the exception that left the handler, whoever turns it into a response. The first one stands. */
    public void handlerThrew(Throwable failure) {
        if (thrown == null) {
            thrown = failure;
        }
    }

    public @Nullable Throwable thrown() {
        return thrown;
    }

    /** Notes that the server has refused the request for want of capacity. */
    public void markShed() {
        shed = true;
    }

    /** Notes that the response is a 4xx, which is no failure but shows nothing to have been survived. */
    public void markTurnedDown() {
        turnedDown = true;
    }

    public boolean turnedDown() {
        return turnedDown;
    }

    public boolean shed() {
        return shed;
    }

    /** Distinct values, but one reason may stand with several causes or dimensions. */
    public List<Degradation> degradations() {
        return record.degradations();
    }

    /** Ends the request; later degradations are unattributed. Returns true the first time. */
    public boolean close() {
        return record.close();
    }

    /** Whether a failure that nobody should retry again has left an outermost call. */
    public boolean retriesSpent() {
        return retriesSpent;
    }

    /** Whether an outermost call failed only for want of the time that the remote caller allowed. */
    public boolean shortOfCallerDeadline() {
        return shortOfCallerDeadline;
    }

    /** Notes an exception from reading the request or writing the response, and returns it. */
    public <T extends Throwable> T clientFailed(T failure) {
        // Closing a broken stream may throw again, but the first exception is the one that propagates.
        if (clientFailure == null) {
            clientFailure = failure;
        }
        return failure;
    }

    public @Nullable Throwable clientFailure() {
        return clientFailure;
    }

    /** Under pressure: from now on, calls to optional dependencies go straight to their fallbacks. */
    public void skipOptional() {
        skipsOptional = true;
    }

    public boolean skipsOptional() {
        return skipsOptional;
    }

    boolean add(Degradation degradation) {
        return record.add(degradation);
    }

    void withdraw(Degradation reported) {
        record.withdraw(reported);
    }

    void failed(boolean spent, boolean excused) {
        if (spent) {
            retriesSpent = true;
        }
        if (excused) {
            shortOfCallerDeadline = true;
        }
    }

    @Override
    public boolean ended() {
        return record.closed();
    }
}
