package dev.ballast.resilience.internal.ledger.latency;

import dev.ballast.resilience.internal.time.Nanos;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** What the latency of a dependency suggests for its settings, or why it suggests nothing. */
public sealed interface Advice {

    /** Why there is no suggestion. */
    enum Withheld implements Advice {
        TOO_FEW_SAMPLES,
        /** Over 1% of the attempts time out, so the true p99 is unknown. */
        TIMEOUTS,
        /** Over 10% fail. */
        FAILURES;

        public String tag() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /**
     * The figures of healthy traffic, and the settings that follow from them. Durations are nanoseconds.
     *
     * @param perSecond answers for each second in which the dependency was in use, when it was busiest
     */
    record Suggestion(long samples, long p99, double mean, double perSecond) implements Advice {

        private static final long NANOS_A_MILLI = 1_000_000;

        /** Below this, a pause of the garbage collector would be a timeout. */
        private static final long SHORTEST_LIMIT_MILLIS = 100;

        /** With few attempts in flight, chance alone often more than doubles them. */
        private static final int SPARE_PERMITS = 10;

        /** Twice the p99, rounded up to two digits, as the value of a property. */
        public String timeLimit() {
            long millis = Math.max(SHORTEST_LIMIT_MILLIS, (2 * p99 + NANOS_A_MILLI - 1) / NANOS_A_MILLI);
            long rounded = BigDecimal.valueOf(millis)
                    .round(new MathContext(2, RoundingMode.UP))
                    .longValue();
            return rounded % 1000 == 0 ? rounded / 1000 + "s" : rounded + "ms";
        }

        /** By Little's law, rate × mean duration is the number in flight. */
        public int maxConcurrent() {
            return (int) Math.round(2 * perSecond * mean / Nanos.SECOND) + SPARE_PERMITS;
        }
    }
}
