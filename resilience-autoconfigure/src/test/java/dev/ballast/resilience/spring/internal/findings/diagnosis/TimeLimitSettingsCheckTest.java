package dev.ballast.resilience.spring.internal.findings.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TimeLimitSettingsCheckTest {

    @Test
    void aDependencyWithoutAnyLimitIsReportedOnce() {
        assertThat(Diagnosed.findings(Diagnosed.application(Unlimited.class, PartlyLimited.class)))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.code()).isEqualTo("no-time-limit");
                    assertThat(finding.dependency()).isEqualTo("unlimited");
                    assertThat(finding.fix()).contains("@TimeLimit");
                });
    }

    @Test
    void attemptsThatCannotStartWithinTheTotalAreCounted() {
        Map<String, Finding> found = Diagnosed.byMethod("attempts-do-not-fit", Diagnosed.application(Totals.class));

        assertThat(found).containsOnlyKeys("longAttempts", "longPauses", "fixedPauses", "endless");
        assertThat(found.get("longAttempts").problem()).contains("Only 2 of its 3", "600ms", "1s");
        assertThat(found.get("longAttempts").fix()).contains("maxAttempts to 2");
        // Pauses of 0.5 s, 1 s and 2 s on average.
        assertThat(found.get("longPauses").problem()).contains("Only 3 of its 5");
        assertThat(found.get("fixedPauses").problem()).contains("Only 4 of its 5");
        assertThat(found.get("endless").problem()).contains("Only 10 of its " + Integer.MAX_VALUE);
    }

    static class Unlimited {
        @Retryable
        void one() {}

        @CircuitBreaker
        void another() {}
    }

    static class PartlyLimited {
        @TimeLimit(attempt = "1s")
        void remote() {}

        @Bulkhead
        void local() {}
    }

    static class Totals {
        @Retryable
        @TimeLimit(attempt = "300ms", total = "1s")
        void fits() {}

        @Retryable(maxAttempts = 100)
        @TimeLimit(attempt = "300ms")
        void noTotal() {}

        @Retryable(maxAttempts = 100, baseDelay = "0ms")
        @TimeLimit(total = "1s")
        void noPauses() {}

        @Retryable
        @TimeLimit(attempt = "600ms", total = "1s")
        void longAttempts() {}

        @Retryable(maxAttempts = 5, baseDelay = "1s")
        @TimeLimit(total = "2s")
        void longPauses() {}

        @Retryable(maxAttempts = 5, baseDelay = "1s", multiplier = 1, jitter = 0)
        @TimeLimit(total = "4s")
        void fixedPauses() {}

        @Retryable(maxAttempts = Integer.MAX_VALUE, baseDelay = "0ms")
        @TimeLimit(attempt = "100ms", total = "1s")
        void endless() {}
    }
}
