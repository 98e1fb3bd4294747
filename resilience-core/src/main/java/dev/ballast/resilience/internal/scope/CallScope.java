package dev.ballast.resilience.internal.scope;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One protected call, over all its attempts. Every call allocates one, so it is kept to five references (32
 * bytes). What only some calls need goes into {@link Details}.
 */
public final class CallScope extends Scope {

    private static final AtomicReferenceFieldUpdater<CallScope, Details> DETAILS =
            AtomicReferenceFieldUpdater.newUpdater(CallScope.class, Details.class, "details");

    private static final Details ENDED = new Details();
    private static final int MAX_GIVEN_UP = 16;

    static {
        ENDED.close();
    }

    private final CallSite site;
    private final Object input;
    private volatile @Nullable Details details;

    public CallScope(@Nullable Scope parent, @Nullable Deadline deadline, CallSite site, Object input) {
        super(parent, deadline);
        this.site = site;
        this.input = input;
    }

    public CallSite site() {
        return site;
    }

    /** What the pipeline's target needs to run the method. */
    public Object input() {
        return input;
    }

    /** Whether no request and no other call encloses this one. */
    public boolean outermost() {
        return parent == null;
    }

    /** The degradations in and below this call. */
    public List<Degradation> degradations() {
        Details known = details;
        return known == null ? List.of() : known.degradations();
    }

    /** What {@link #attachIfAbsent} has stored, if anything. */
    public @Nullable Object attachment() {
        Details known = details;
        return known == null ? null : known.attachment;
    }

    /**
     * The call's slot for another package's data, which is where its effects are kept. A call that has ended with no
     * details keeps nothing, and hands back a new object each time.
     */
    public Object attachIfAbsent(Supplier<?> factory) {
        Details known = details();
        return known == ENDED ? factory.get() : known.attachIfAbsent(factory);
    }

    /** What {@link #nestsIfAbsent} has stored, if anything. */
    public @Nullable Object nests() {
        Details known = details;
        return known == null ? null : known.nests;
    }

    /** As {@link #attachIfAbsent}, for what the gates share with the calls nested in this one. */
    public Object nestsIfAbsent(Supplier<?> factory) {
        Details known = details();
        return known == ENDED ? factory.get() : known.nestsIfAbsent(factory);
    }

    /** Notes that this call's own answer is a stale value or a fallback. */
    public void markReplaced() {
        details().replaced = true;
    }

    public boolean replaced() {
        Details known = details;
        return known != null && known != ENDED && known.replaced;
    }

    /** Notes that a drill has struck this call, whose duration then says nothing of it or of the calls around it. */
    public void markDrilled() {
        for (Scope scope = this; scope != null; scope = scope.parent) {
            if (scope instanceof CallScope call) {
                Details known = call.details();
                if (known != ENDED) {
                    known.drilled = true;
                }
            }
        }
    }

    public boolean drilled() {
        Details known = details;
        return known != null && known.drilled;
    }

    /** Notes that the attempts are over, and that what runs in this call from now on is its fallback. */
    public void beginFallback() {
        Details known = details();
        if (known != ENDED) {
            known.inFallback = true;
        }
    }

    public boolean inFallback() {
        Details known = details;
        return known != null && known.inFallback;
    }

    /** Notes that nothing can answer in this call's place, so that an overloaded server must not skip it. */
    public void forbidSkipping() {
        Details known = details();
        if (known != ENDED) {
            known.unskippable = true;
        }
    }

    public boolean maySkip() {
        Details known = details;
        return known == null || !(known.unskippable || known.closed());
    }

    /** Notes whether an ORM session that outlives this call had unsaved changes when the call first came to it. */
    public void metCallersChanges(boolean met) {
        Details known = details();
        if (known != ENDED) {
            known.metCallersChanges = met;
        }
    }

    /** Null if the call has come to no such session. */
    public @Nullable Boolean metCallersChanges() {
        Details known = details;
        return known == null ? null : known.metCallersChanges;
    }

    /** Notes that an attempt has waited for a permit. */
    public void waitedUntil(long now) {
        Details known = details();
        if (known != ENDED) {
            known.waitedUntil = now;
        }
    }

    /** The later of that time and the end of the last wait for a permit. */
    public long afterWaits(long time) {
        Details known = details;
        Long until = known == null ? null : known.waitedUntil;
        return until != null && until - time > 0 ? until : time;
    }

    /** Tells the enclosing call or request that this call ends in that exception or bad result. */
    public void reportFailure(@Nullable Object outcome, boolean retriesSpent, boolean excused) {
        CallScope outer = parent == null ? null : parent.call();
        RequestScope request = request();
        if (outer == null && request != null) {
            request.failed(retriesSpent, excused);
        } else if (outer != null && retriesSpent && outcome != null && !outer.ended()) {
            outer.details().giveUp(outcome);
        }
    }

    /** Hands this call's failure to the request, or else to the outermost call around it. */
    public void recordFailure(FailedCall failure) {
        Scope root = root();
        if (root instanceof RequestScope request) {
            request.calls().failed(failure);
        } else if (root instanceof CallScope outermost && outermost != this && !outermost.ended()) {
            outermost.details().failedWithin(failure);
        }
    }

    /** The calls that have failed so far in the request, or else inside the outermost call. */
    public List<FailedCall> failuresSoFar() {
        Scope root = root();
        if (root instanceof RequestScope request) {
            return request.calls().failures();
        }
        return root instanceof CallScope outermost ? outermost.failuresWithin() : List.of();
    }

    /** The calls that failed inside this one, if it is the outermost. */
    public List<FailedCall> failuresWithin() {
        Details known = details;
        DependencyCalls within = known == null ? null : known.within;
        return within == null ? List.of() : within.failures();
    }

    /** Notes that a client has retried a request by itself, and that its last try ended in this exception. */
    public void clientGaveUpOn(Throwable failure) {
        if (!ended()) {
            details().giveUp(failure);
        }
    }

    /** The same for a last try that was answered with this status. */
    public void clientGaveUpOn(int status) {
        if (!ended()) {
            details().giveUp(new Status(status));
        }
    }

    /** See {@link #clientGaveUpOn(int)}. */
    public boolean statusGivenUpBelow(int status) {
        Details known = details;
        List<Object> givenUp = known == null ? null : known.givenUp;
        return givenUp != null && givenUp.contains(new Status(status));
    }

    /** Whether a call or client within this one has spent its retries on this very exception or result. */
    public boolean givenUpBelow(@Nullable Object outcome) {
        Details known = details;
        List<Object> givenUp = known == null ? null : known.givenUp;
        return givenUp != null && givenUp.stream().anyMatch(each -> each == outcome);
    }

    /** Notes what a reply to this work has reported, once that is recorded, so that {@link #discardReplies} can undo it. */
    public void heard(Scope work, Degradation reported) {
        Details known = details();
        if (!known.closed() && !known.inFallback) {
            known.degradedReplies().add(work, reported);
        }
    }

    /** Whether a reply to this attempt, or to a call of another dependency inside this call, was degraded. */
    public boolean hasHeard(Scope attempt) {
        Details known = details;
        DegradedReplies replies = known == null ? null : known.degradedReplies;
        return (replies != null && replies.anyWithin(attempt))
                || degradations().stream()
                        .anyMatch(
                                each -> each.downstream() && !site.dependency().equals(each.dependency()));
    }

    /** The caller gets nothing from the attempts within that scope, so their replies degrade nothing after all. */
    public void discardReplies(Scope attempts) {
        Details known = details;
        DegradedReplies replies = known == null ? null : known.degradedReplies;
        if (known != null && replies != null && !known.passedOn) {
            replies.withdrawWithin(attempts);
        }
    }

    /** Notes that the caller has had a part of an attempt's answer, such as an item of a stream, whatever follows. */
    public void markPassedOn() {
        Details known = details();
        if (known != ENDED) {
            known.passedOn = true;
        }
    }

    public void end() {
        Details known = details;
        if (known == null) {
            DETAILS.lazySet(this, ENDED);
        } else {
            known.close();
        }
    }

    boolean add(Degradation degradation) {
        return details().add(degradation);
    }

    void withdraw(Degradation reported) {
        details().withdraw(reported);
    }

    @Override
    public boolean ended() {
        Details known = details;
        return known != null && known.closed();
    }

    private Details details() {
        if (details == null) {
            // Parallel calls within this one may race to be the first to need the details.
            DETAILS.compareAndSet(this, null, new Details());
        }
        return Objects.requireNonNull(details);
    }

    private record Status(int code) {}

    private static final class Details extends DegradationRecord {
        volatile @Nullable List<Object> givenUp;
        volatile @Nullable Long waitedUntil;
        volatile @Nullable Object attachment;
        volatile @Nullable Object nests;
        volatile @Nullable Boolean metCallersChanges;
        volatile @Nullable DependencyCalls within;
        volatile @Nullable DegradedReplies degradedReplies;
        volatile boolean passedOn;
        volatile boolean inFallback;
        volatile boolean unskippable;
        volatile boolean drilled;
        // Written and read by whichever thread ends the call.
        boolean replaced;

        synchronized Object attachIfAbsent(Supplier<?> factory) {
            Object present = attachment;
            if (present == null) {
                present = factory.get();
                attachment = present;
            }
            return present;
        }

        synchronized Object nestsIfAbsent(Supplier<?> factory) {
            Object present = nests;
            if (present == null) {
                present = factory.get();
                nests = present;
            }
            return present;
        }

        synchronized DegradedReplies degradedReplies() {
            DegradedReplies present = Objects.requireNonNullElseGet(degradedReplies, DegradedReplies::new);
            degradedReplies = present;
            return present;
        }

        synchronized void failedWithin(FailedCall failure) {
            if (!closed()) {
                DependencyCalls calls = Objects.requireNonNullElseGet(within, DependencyCalls::new);
                calls.failed(failure);
                within = calls;
            }
        }

        synchronized void giveUp(Object outcome) {
            List<Object> latest = new ArrayList<>(Objects.requireNonNullElse(givenUp, List.of()));
            if (latest.size() == MAX_GIVEN_UP) {
                latest.remove(0);
            }
            latest.add(outcome);
            givenUp = latest;
        }
    }
}
