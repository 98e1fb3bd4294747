package dev.ballast.resilience.internal.ledger.slo;

/** Responses by outcome, over some stretch of time. */
public record ResponseTotals(long complete, long degraded, long failed) {
    public static final ResponseTotals NONE = new ResponseTotals(0, 0, 0);

    public long total() {
        return complete + degraded + failed;
    }

    public ResponseTotals minus(ResponseTotals earlier) {
        return new ResponseTotals(complete - earlier.complete, degraded - earlier.degraded, failed - earlier.failed);
    }
}
