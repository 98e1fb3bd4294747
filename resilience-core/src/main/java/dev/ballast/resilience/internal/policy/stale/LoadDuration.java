package dev.ballast.resilience.internal.policy.stale;

import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.concurrent.atomic.AtomicLong;

/** How long a call of one method may take without being hung: what its time limits allow, or else what it has needed. */
public final class LoadDuration {

    private final long allowed;
    private final AtomicLong longest;

    /** The longest that the method's time limits allow, or {@link Nanos#FOREVER}. */
    public LoadDuration(long allowed) {
        this(allowed, new AtomicLong());
    }

    private LoadDuration(long allowed, AtomicLong longest) {
        this.allowed = allowed;
        this.longest = longest;
    }

    static LoadDuration of(MethodContext method) {
        return new LoadDuration(
                allowedFor(method), method.memory.keep(StaleStage.class, AtomicLong.class, AtomicLong::new));
    }

    private static long allowedFor(MethodContext method) {
        long total = method.terms.totalLimit();
        long attempt = method.terms.attemptLimit();
        if (total != Nanos.FOREVER || attempt == Nanos.FOREVER || !method.uses(RetryPolicy.RETRY)) {
            return total != Nanos.FOREVER ? total : attempt;
        }
        int attempts = method.settings.get(RetryPolicy.MAX_ATTEMPTS);
        double pauses = (attempts - 1.0) * method.settings.nanos(RetryPolicy.MAX_DELAY);
        return (long) Math.min(Nanos.FOREVER, (double) attempts * attempt + pauses);
    }

    void succeededAfter(long nanos) {
        if (nanos > longest.get()) {
            longest.accumulateAndGet(nanos, Math::max);
        }
    }

    /** For a call with this much time until its deadline. Without any limit, twice the longest call that succeeded. */
    long atMost(long timeLeft) {
        long limit = Math.min(allowed, timeLeft);
        return limit < Nanos.FOREVER ? limit : 2 * longest.get();
    }
}
