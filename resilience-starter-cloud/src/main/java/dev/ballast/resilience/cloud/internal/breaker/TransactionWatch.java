package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.timelimit.StaysInTransactions;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;

/** Reports a blocking breaker whose settings take its work out of a transaction. Only a call shows that there is one. */
final class TransactionWatch {

    private final Pipeline<BreakerCall> pipeline;
    private volatile boolean watching;

    TransactionWatch(Pipeline<BreakerCall> pipeline) {
        this.pipeline = pipeline;
        watching = pipeline.policies().contains(TimeLimitPolicy.TIME_LIMIT)
                && pipeline.settings().get(TimeLimitPolicy.ISOLATE)
                && pipeline.resolved().declaration().find(StaysInTransactions.class) == null;
    }

    /** The pipeline, for a call that starts on this thread now. */
    Pipeline<BreakerCall> beforeCall() {
        if (watching && pipeline.dependency().services().transactions().active()) {
            watching = false;
            String cause = pipeline.settings().describe(TimeLimitPolicy.ISOLATE);
            pipeline.report(
                    "leaves-transaction",
                    "It is called inside a transaction, but " + cause
                            + " runs its work on another thread. The work sees"
                            + " none of that transaction's writes, and is not rolled back with it.",
                    "Call it before or after the transaction, or remove that setting.");
        }
        return pipeline;
    }
}
