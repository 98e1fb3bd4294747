package dev.ballast.resilience.internal.ledger.route;

import dev.ballast.resilience.internal.scope.FailedCall;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** What one route has seen of one dependency. A response that something else failed is neither survived nor failed. */
public final class DependencyUse {
    private final LongAdder calls = new LongAdder();
    private final LongAdder survived = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private final LastMinute[] survivedWith = Stream.generate(LastMinute::new)
            .limit(FailedCall.Cover.values().length)
            .toArray(LastMinute[]::new);

    DependencyUse() {}

    /** Protected calls, each once whatever its retries. */
    public long calls() {
        return calls.sum();
    }

    /** Responses in which it failed, and which did not. */
    public long survived() {
        return survived.sum();
    }

    /** Responses that its failure failed. */
    public long failed() {
        return failed.sum();
    }

    /** Whether a response has survived its failure with no stale value to help, which the next one may lack. */
    public boolean survivedWithoutStaleValue() {
        return survivedWith[FailedCall.Cover.NONE.ordinal()].ever()
                || survivedWith[FailedCall.Cover.FALLBACK.ordinal()].ever();
    }

    void called(long count) {
        calls.add(count);
    }

    void survived(FailedCall.Cover cover, boolean firstInResponse, long now) {
        survivedWith[cover.ordinal()].note(now);
        if (firstInResponse) {
            survived.increment();
        }
    }

    void failedAResponse() {
        failed.increment();
    }

    boolean survivedLately(FailedCall.Cover cover, long now) {
        return survivedWith[cover.ordinal()].happened(now);
    }
}
