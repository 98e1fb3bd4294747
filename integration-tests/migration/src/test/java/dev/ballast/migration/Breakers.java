package dev.ballast.migration;

import dev.ballast.migration.harness.Row;
import dev.ballast.migration.harness.Side;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;

/** Reads and drives the breakers of Resilience4j and Ballast. */
final class Breakers {

    private static final List<String> STATES_OF_THE_GAUGE = List.of("CLOSED", "HALF_OPEN", "OPEN");

    private Breakers() {}

    static String state(Side side) {
        if (side.isBallast()) {
            return STATES_OF_THE_GAUGE.get((int) side.bean(MeterRegistry.class)
                    .get("resilience.breaker.state")
                    .tag("dependency", side.name())
                    .gauge()
                    .value());
        }
        return side.bean(CircuitBreakerRegistry.class)
                .circuitBreaker(side.name())
                .getState()
                .name();
    }

    /** Both breakers stay closed through these calls, and open with the last. */
    static void bothOpenAfter(Row row, String letters) {
        String allButLast = letters.substring(0, letters.length() - 1);
        row.same(allButLast, side -> side.play(allButLast));
        row.same("CLOSED", Breakers::state);
        row.both().forEach(side -> side.play(letters.substring(allButLast.length())));
        row.same("OPEN", Breakers::state);
        row.same("-", side -> side.play("o"));
    }

    static void bothOpen(Row row) {
        bothOpenAfter(row, "x".repeat(100));
    }
}
