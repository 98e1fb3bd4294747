package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.internal.ledger.latency.Advice;
import dev.ballast.resilience.internal.ledger.latency.RecentLatency;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;

/** The recent latency of a dependency, and the settings that are suggested for it. */
final class LatencyView {

    private LatencyView() {}

    static JsonFields describe(RecentLatency recent) {
        JsonFields fields =
                new JsonFields().with("samples", recent.samples()).with("perSecond", rounded(recent.perSecond()));
        if (recent.samples() > 0) {
            fields.with("p50Millis", millis(recent.p50()))
                    .with("p90Millis", millis(recent.p90()))
                    .with("p99Millis", millis(recent.p99()))
                    .with("maxMillis", millis(recent.max()));
        }
        return fields.with("timeouts", recent.timeouts());
    }

    static JsonFields describe(Advice advice) {
        if (!(advice instanceof Advice.Suggestion suggestion)) {
            return new JsonFields().with("withheld", ((Advice.Withheld) advice).tag());
        }
        return new JsonFields()
                .with("timeLimit", suggestion.timeLimit())
                .with("maxConcurrent", suggestion.maxConcurrent())
                .with("p99Millis", millis(suggestion.p99()))
                .with("meanMillis", millis(suggestion.mean()))
                .with("perSecond", rounded(suggestion.perSecond()))
                .with("samples", suggestion.samples());
    }

    private static double millis(double nanos) {
        return rounded(nanos / 1e6);
    }

    /** To one decimal, or to three below 1. */
    private static double rounded(double value) {
        double scale = value < 1 ? 1000 : 10;
        return Math.round(value * scale) / scale;
    }
}
