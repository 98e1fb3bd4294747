package dev.ballast.resilience.spring.internal.actuate.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.breaker.BreakerState;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy;
import dev.ballast.resilience.spring.internal.actuate.event.EventsConfiguration;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import java.security.Principal;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class DrillsTest {
    private final Rig rig = new Rig();
    private final Pipeline<Callable<Object>> reviews =
            rig.method("reviews", FallbackPolicy.DEGRADABLE, BreakerPolicy.BREAKER);
    private final ApplicationContextRunner runner = rig.context(EventsConfiguration.class, DrillsConfiguration.class);

    @Test
    void aDrillExpiresAndClosesTheBreakerThatItOpened(CapturedOutput log) {
        with(drills -> {
            drills.start("reviews", request("error", null, null, "5s"), "operator");
            Rig.repeat(20, reviews, Rig.WELL);
            assertThat(breaker()).isEqualTo(BreakerState.OPEN);

            rig.pass(5);

            assertThat(breaker()).isEqualTo(BreakerState.CLOSED);
            assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo("answer");
            assertThat(Rig.json(drills.list()).get("active")).isEmpty();
            assertThat(log)
                    .contains(
                            "Drill started: dependency=reviews fault=error share=1.0 duration=5s by=operator",
                            "cause=error (drill)",
                            "Drill ended: dependency=reviews fault=error expired");
        });
    }

    @Test
    void itsEndGivesBackTheBudgetAndTheThrottle() {
        Pipeline<Callable<Object>> search = rig.method("search", RetryPolicy.RETRY, ThrottlePolicy.THROTTLE);
        with(drills -> {
            drills.start("search", request("error", null, null, null), "operator");
            Rig.repeat(100, search, Rig.WELL);
            assertThat(ThrottlePolicy.STATE.of(search.dependency()).rejectionProbability())
                    .isPositive();

            drills.stop("search", null, "operator");

            assertThat(ThrottlePolicy.STATE.of(search.dependency()).rejectionProbability())
                    .isZero();
            assertThat(RetryPolicy.BUDGET.of(search.dependency()).left(rig.time.nanoTime()))
                    .isEqualTo(10);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"error", "off"})
    void aBreakerThatARealOutageOpenedStaysOpen(String fault) {
        Rig.repeat(20, reviews, Rig.DOWN);
        with(drills -> {
            drills.start("reviews", request(fault, null, null, null), "operator");
            drills.stop("reviews", null, "operator");

            assertThat(breaker()).isEqualTo(BreakerState.OPEN);
        });
    }

    @Test
    void aShareStrikesThatShare() {
        with(drills -> {
            drills.start("reviews", request("off", "25%", null, null), "operator");
            Rig.repeat(2000, reviews, Rig.WELL);

            assertThat(reviews.dependency()
                            .counters()
                            .calls(CallOutcome.DEGRADED)
                            .sum())
                    .isBetween(440L, 560L);
        });
    }

    @Test
    void latencyDelaysTheRealAnswer() {
        with(drills -> {
            drills.start("reviews", request("LATENCY", null, "2s", null), "operator");

            assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo("answer");
            assertThat(rig.time.elapsed()).hasSeconds(2);
            assertThat(drills.lastExercised("reviews")).isNull();
        });
    }

    @Test
    void aDelayDoesNotOutlastItsDrill() {
        with(drills -> {
            drills.start("reviews", request("latency", null, "30m", "10s"), "operator");

            assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo("answer");
            assertThat(rig.time.elapsed()).hasSeconds(10);
        });
    }

    @Test
    void stoppingADrillLetsItsDelayedCallsGo() {
        with(drills -> {
            drills.start("reviews", request("latency", null, "30m", null), "operator");
            CompletableFuture<Object> call = reviews.callAsync(() -> CompletableFuture.completedFuture("answer"));
            rig.pass(1);
            assertThat(call).isNotDone();

            drills.stop("reviews", null, "operator");
            rig.pass(1);

            assertThat(call).isCompletedWithValue("answer");
        });
    }

    @Test
    void aReplacedDrillDoesNotEndItsSuccessor() {
        with(drills -> {
            drills.start("reviews", request("error", null, null, "10s"), "first");
            drills.start("reviews", request("off", null, null, "1m"), "second");
            rig.pass(30);

            assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo(Rig.FALLBACK);
            assertThat(Rig.json(drills.list()).get("active").findValuesAsText("startedBy"))
                    .containsExactly("second");
            assertThat(drills.lastExercised("reviews")).isEqualTo(rig.time.now());
        });
    }

    @Test
    void onlyALatencyDrillNeedsADelayAboveZero() {
        with(drills -> {
            assertThat(drills.start("reviews", request("error", "1.0", "0s", "5m"), "operator"))
                    .containsEntry("fault", "error");
            assertThatThrownBy(() -> drills.start("reviews", request("latency", "1.0", "0s", "5m"), "operator"))
                    .hasMessageContaining("above zero");
        });
    }

    @Test
    void aSpellingThatFitsTwoDependenciesStartsNothing() {
        rig.method("Reviews", FallbackPolicy.DEGRADABLE);
        with(drills -> {
            assertThat(drills.start("REVIEWS", request("off", null, null, null), "operator"))
                    .isNull();
            assertThat(drills.start("Reviews", request("off", null, null, null), "operator"))
                    .containsEntry("dependency", "Reviews");
        });
    }

    @Test
    void aBadPlanLeavesTheRunningDrillAlone() {
        with(drills -> {
            drills.start("reviews", request("off", null, null, null), "first");

            assertThatThrownBy(() -> drills.start("reviews", request("fire\nWARN", null, null, null), "second"))
                    .hasMessageContaining("\"fire_WARN\"");
            assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo(Rig.FALLBACK);
        });
    }

    @Test
    void thePrincipalIsLoggedOnOneLine(CapturedOutput log) {
        SecurityContext security = new SecurityContext() {
            @Override
            public Principal getPrincipal() {
                return () -> "operator\nERROR";
            }

            @Override
            public boolean isUserInRole(String role) {
                return false;
            }
        };
        with(drills -> new DrillsWebExtension(drills).start("reviews", "off", null, null, null, null, null, security));

        assertThat(log).contains("duration=5m by=operator_ERROR");
    }

    @Test
    void theLongestDurationIsAProperty() {
        runner.withPropertyValues("resilience.drills.max-duration=1m").run(context -> {
            Drills drills = context.getBean(Drills.class);

            assertThat(drills.start("reviews", request("off", null, null, null), "operator"))
                    .containsEntry("until", "2027-01-01T00:01:00Z");
            assertThatThrownBy(() -> drills.start("reviews", request("off", null, null, "2m"), "operator"))
                    .hasMessageContaining("longer than 1m");
        });
        runner.withPropertyValues("resilience.drills.max-duration=0s")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("resilience.drills.max-duration = \"0s\""));
    }

    private void with(Consumer<Drills> test) {
        runner.run(context -> test.accept(context.getBean(Drills.class)));
    }

    private BreakerState breaker() {
        return BreakerPolicy.STATE.of(reviews.dependency()).state();
    }

    private static DrillRequest request(String fault, String share, String delay, String duration) {
        return new DrillRequest(fault, share, delay, duration, null, null);
    }
}
