package dev.ballast.resilience.internal.policy.ratelimit;

import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.pipeline.gate.Rejection;
import dev.ballast.resilience.internal.time.Platform;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One call's wait for the store's answer, and then for its turn. */
final class PermitRequest extends PermitWait {

    final long arrivedAt;

    private final long longestWait;
    private final long storeTimeout;
    private final Platform platform;
    private final LocalShare localShare;
    private @Nullable Admission verdict;

    PermitRequest(long now, long timeLeft, long maxWait, long storeTimeout, Platform platform, LocalShare localShare) {
        super(Math.min(timeLeft, Math.max(maxWait, storeTimeout)));
        arrivedAt = now;
        longestWait = Math.min(maxWait, timeLeft - 1);
        this.storeTimeout = storeTimeout;
        this.platform = platform;
        this.localShare = localShare;
    }

    /** How much longer it would wait for its turn; negative once it has a verdict or has left. */
    synchronized long patience(long now) {
        return verdict == null ? Math.max(0, longestWait - (now - arrivedAt)) : -1;
    }

    /**
     * Does nothing if the call has left.
     *
     * @param turn from the call's patience to its wait, which is a refusal if it is longer. Both count from {@code from}.
     */
    void decide(long from, LongUnaryOperator turn) {
        long delay = settle(from, turn);
        if (delay > 0) {
            platform.scheduler().schedule(delay, () -> signal().complete(true));
        } else if (delay == 0) {
            signal().complete(true);
        }
    }

    void decideLocally() {
        long now = platform.clock().nanoTime();
        decide(now, patience -> localShare.take(patience, now));
    }

    @Override
    public synchronized Admission finish() {
        long now = platform.clock().nanoTime();
        if (now - arrivedAt >= storeTimeout) {
            // The timer is about to give the store up, or is late.
            settle(now, patience -> localShare.take(patience, now));
        }
        if (verdict == null) {
            verdict = new Rejection(RateLimiter.REASON, 0);
        }
        return verdict;
    }

    /** Returns the time until the call is to be woken, or -1 if it had a verdict. */
    private synchronized long settle(long from, LongUnaryOperator turn) {
        if (verdict != null) {
            return -1;
        }
        long patience = patience(from);
        long wait = turn.applyAsLong(patience);
        verdict = wait > patience ? new Rejection(RateLimiter.REASON, wait) : Permit.FREE;
        return wait > patience ? 0 : Math.max(0, wait - (platform.clock().nanoTime() - from));
    }

    /** Decides without the store, as {@link Allowance#take} does. */
    interface LocalShare {
        long take(long patience, long now);
    }
}
