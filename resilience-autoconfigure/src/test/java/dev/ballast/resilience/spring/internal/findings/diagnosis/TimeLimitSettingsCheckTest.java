package dev.ballast.resilience.spring.internal.findings.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TimeLimitSettingsCheckTest {
    private final Rig rig = new Rig();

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

    @Test
    void theFindingQuotesTheSuggestionsOnceTheyExist() {
        Pipeline<Callable<Object>> method = rig.method("reviews", RetryPolicy.RETRY);
        TimeLimitSettingsCheck.follow(rig.engine);

        Rig.repeat(99, method, rig.taking(100));
        assertThat(rig.engine.findings().all().get(0).fix()).doesNotContain("suggest");
        Rig.call(method, rig.taking(100));

        assertThat(rig.engine.findings().all().get(0).fix())
                .startsWith("Add @TimeLimit")
                .endsWith("Its 100 healthy attempts suggest a time limit of 210ms, and a bulkhead of 12.");
    }

    @Test
    void aChangeOfSettingsBringsAndMendsBothFindings() {
        Settings total = Settings.NONE.with(TimeLimitPolicy.TOTAL_LIMIT, Duration.ofSeconds(2));
        rig.method("reviews", total, RetryPolicy.RETRY, TimeLimitPolicy.TIME_LIMIT);
        TimeLimitSettingsCheck.follow(rig.engine);

        assertThat(after(TimeLimitPolicy.ATTEMPT_LIMIT, Duration.ofSeconds(1))).containsOnlyKeys("attempts-do-not-fit");
        assertThat(after(TimeLimitPolicy.ATTEMPT_LIMIT, Duration.ofMillis(300))).isEmpty();
        assertThat(after(TimeLimitPolicy.TIME_LIMIT.enabled(), false).get("no-time-limit"))
                .contains("time-limit.enabled");
        assertThat(after(TimeLimitPolicy.TIME_LIMIT.enabled(), true)).isEmpty();
        assertThat(after(DependencySettings.OBSERVE, List.of("all")).get("no-time-limit"))
                .contains("only observed", "observe = all");
        assertThat(after(DependencySettings.OBSERVE, List.of("retry"))).isEmpty();
    }

    @Test
    void aLateGuardWithoutALimitIsNotReportedEvenAfterAnUnrelatedChange() {
        TimeLimitSettingsCheck.follow(rig.engine);
        rig.method("reviews", RetryPolicy.RETRY);

        assertThat(after(RetryPolicy.MAX_ATTEMPTS, 2)).isEmpty();
    }

    /** The fix of each finding, by its code. */
    private Map<String, String> after(Setting<?> setting, Object value) {
        rig.engine.runtimeSettings().override("reviews", setting, value, Duration.ofHours(1), "test");
        return rig.engine.findings().all().stream().collect(Collectors.toMap(Finding::code, Finding::fix));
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
