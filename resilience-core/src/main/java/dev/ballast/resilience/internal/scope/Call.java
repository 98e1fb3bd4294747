package dev.ballast.resilience.internal.scope;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One protected call, over all its attempts. It is the only thing that a healthy call allocates, and its five
 * references make 32 bytes: whatever else a call may need goes into {@link Details}.
 */
public final class Call extends Frame {

    private static final AtomicReferenceFieldUpdater<Call, Details> DETAILS =
            AtomicReferenceFieldUpdater.newUpdater(Call.class, Details.class, "details");

    private static final Details ENDED = new Details();
    private static final int MAX_GIVEN_UP = 16;

    static {
        ENDED.close();
    }

    private final CallSite site;
    private final Object input;
    private volatile @Nullable Details details;

    public Call(@Nullable Frame parent, @Nullable Deadline deadline, CallSite site, Object input) {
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

    /** The effects in and below this call, or null if there have been none. */
    public @Nullable Effects effects() {
        Details known = details;
        return known == null ? null : known.effects;
    }

    /** Notes that this call's own answer is a stale value or a fallback. */
    public void replace() {
        details().replaced = true;
    }

    public boolean replaced() {
        Details known = details;
        return known != null && known != ENDED && known.replaced;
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
        Call outer = parent == null ? null : parent.call();
        RequestScope request = request();
        if (outer == null && request != null) {
            request.failed(retriesSpent, excused);
        } else if (outer != null && retriesSpent && outcome != null && !outer.ended()) {
            outer.details().giveUp(outcome);
        }
    }

    /** Whether a call within this one has spent its retries on this very exception or result. */
    public boolean givenUpBelow(@Nullable Object outcome) {
        Details known = details;
        List<Object> givenUp = known == null ? null : known.givenUp;
        return givenUp != null && givenUp.stream().anyMatch(each -> each == outcome);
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
        if (details == null) {
            Details first = new Details();
            first.beginWith(degradation);
            if (DETAILS.compareAndSet(this, null, first)) {
                return true;
            }
        }
        return details().add(degradation);
    }

    Effects openEffects() {
        Details known = details();
        return known == ENDED ? new Effects() : known.openEffects();
    }

    @Override
    boolean ended() {
        Details known = details;
        return known != null && known.closed();
    }

    private Details details() {
        if (details == null) {
            // Parallel calls within this one may race to be the first to leave a note.
            DETAILS.compareAndSet(this, null, new Details());
        }
        return Objects.requireNonNull(details);
    }

    private static final class Details extends Notes {
        volatile @Nullable List<Object> givenUp;
        volatile @Nullable Long waitedUntil;
        volatile @Nullable Effects effects;
        volatile boolean inFallback;
        // Written and read by whichever thread ends the call.
        boolean replaced;

        synchronized Effects openEffects() {
            Effects open = effects;
            if (open == null) {
                open = new Effects();
                effects = open;
            }
            return open;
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
