package dev.ballast.resilience.internal.engine;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.FAILURE_RATE;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.ADAPTIVE;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PER;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_LIMIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.IDEMPOTENCY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_ATTEMPTS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MULTIPLIER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TOTAL_LIMIT;
import static dev.ballast.resilience.internal.settings.DependencySettings.BLOCKED;
import static dev.ballast.resilience.suite.Step.down;
import static dev.ballast.resilience.suite.Step.hang;
import static dev.ballast.resilience.suite.Step.ok;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.bulkhead.Bulkhead;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.suite.Drivers;
import dev.ballast.resilience.suite.Rig;
import dev.ballast.resilience.suite.Scripted;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RuntimeSettingsTest {

    private final Rig rig = new Rig(Drivers.FUTURE);
    private final RuntimeSettings runtime = rig.engine.runtimeSettings();

    @Test
    void aChangeThatOneMethodRefusesReachesNone() {
        rig.method(TIME_LIMIT, RETRY, BULKHEAD).millis(ATTEMPT_LIMIT, 100).call();
        rig.method(TIME_LIMIT).of("prices").millis(TOTAL_LIMIT, 200).call();
        Settings next = Settings.NONE
                .with(ATTEMPT_LIMIT, ofMillis(300))
                .with(MAX_CONCURRENT, 1)
                .with(MULTIPLIER, 1000.0)
                .with(BLOCKED, true);

        assertThatThrownBy(() -> runtime.replaceProperties(forEachDependency(next)))
                .hasMessageStartingWith("method2: time-limit.attempt = 300ms");

        assertThat(inForce(ATTEMPT_LIMIT)).isEqualTo(ofMillis(100));
        assertThat(bulkhead().limit()).isEqualTo(50);
        assertThat(rig.dependency().blocked()).isFalse();
        assertThat(rig.engine.findings().all()).isEmpty();
    }

    @Test
    void findingsFollowTheSettings() {
        rig.method(RETRY).call();

        rig.override(MULTIPLIER, 1000.0);
        assertThat(codes()).containsExactly("pause-cut");
        rig.override(MAX_ATTEMPTS, 1);
        assertThat(codes()).containsExactly("setting-ignored");
        rig.pass(ofHours(1).toMillis());
        assertThat(codes()).isEmpty();
    }

    @Test
    void anOverrideIsAboveEveryPropertyUntilItEnds() {
        rig.method(RETRY).call();
        rig.override(MAX_ATTEMPTS, 7);
        runtime.replaceProperties(new SettingsSource() {
            @Override
            public Settings method(String dependency, String method) {
                return Settings.NONE.with(MAX_ATTEMPTS, 2);
            }
        });

        rig.pass(ofMinutes(59).toMillis());
        assertThat(inForce(MAX_ATTEMPTS)).isEqualTo(7);
        rig.pass(ofMinutes(1).toMillis());
        assertThat(inForce(MAX_ATTEMPTS)).isEqualTo(2);
        assertThat(runtime.overridesOf(Rig.DEPENDENCY)).isEmpty();
    }

    @Test
    void aSecondOverrideOutlastsTheEndOfTheFirst() {
        rig.method(RETRY).call();
        rig.override(MAX_ATTEMPTS, 7);
        rig.pass(ofMinutes(30).toMillis());
        rig.override(MAX_ATTEMPTS, 8);

        rig.pass(ofMinutes(45).toMillis());

        assertThat(inForce(MAX_ATTEMPTS)).isEqualTo(8);
    }

    @Test
    void anOverrideThatNeedsAnotherEndsWithItAndTheRestStay() {
        rig.method(TIME_LIMIT).millis(TOTAL_LIMIT, 200).call();
        runtime.override(Rig.DEPENDENCY, TOTAL_LIMIT, ofSeconds(10), ofMinutes(1), "operator");
        rig.override(ATTEMPT_LIMIT, ofSeconds(8));
        rig.override(BLOCKED, true);
        assertThatThrownBy(() -> runtime.removeOverride(Rig.DEPENDENCY, TOTAL_LIMIT, "operator"))
                .hasMessageContaining("time-limit.attempt = 8s (override) is longer than");

        rig.pass(60_000);

        assertThat(runtime.overridesOf(Rig.DEPENDENCY))
                .extracting(each -> each.setting().name())
                .containsExactly("blocked");
    }

    @Test
    void anOverrideThatALaterMethodNeedsStaysUntilAPropertyReplacesIt() {
        rig.method(TIME_LIMIT).millis(ATTEMPT_LIMIT, 200).call();
        rig.override(ATTEMPT_LIMIT, ofSeconds(1));
        rig.method(TIME_LIMIT).call();

        rig.pass(ofHours(1).toMillis());
        assertThat(inForce(ATTEMPT_LIMIT)).isEqualTo(ofSeconds(1));
        assertThat(codes()).containsExactly("override-overdue");

        runtime.replaceProperties(forEachDependency(Settings.NONE.with(ATTEMPT_LIMIT, ofSeconds(2))));
        rig.pass(60_000);
        assertThat(inForce(ATTEMPT_LIMIT)).isEqualTo(ofSeconds(2));
        assertThat(codes()).isEmpty();
    }

    @Test
    void propertiesMustBeValidWithoutTheOverrides() {
        rig.method(TIME_LIMIT).millis(TOTAL_LIMIT, 200).call();
        rig.override(TOTAL_LIMIT, ofSeconds(10));

        assertThatThrownBy(() ->
                        runtime.replaceProperties(forEachDependency(Settings.NONE.with(ATTEMPT_LIMIT, ofSeconds(5)))))
                .hasMessageContaining("is longer than time-limit.total = 200ms");
    }

    @Test
    void whatCannotChangeOrHasNoPolicyIsRefusedByName() {
        rig.method(RETRY).call();

        assertThatThrownBy(() -> rig.override(IDEMPOTENCY, Idempotency.NATURAL))
                .hasMessageStartingWith("retry.idempotency cannot change while the application runs");
        assertThatThrownBy(() -> rig.override(MAX_CONCURRENT, 5))
                .hasMessageContaining("no method of this dependency has the policy 'bulkhead'");
        assertThat(runtime.overridesOf(Rig.DEPENDENCY)).isEmpty();
    }

    @Test
    void callsInFlightCountAgainstALowerLimitWhicheverStripesTheyHold() {
        Scripted method = rig.method(BULKHEAD).set(MAX_CONCURRENT, 8).will(hang());
        List<CompletableFuture<Object>> calls =
                IntStream.range(0, 8).mapToObj(method::start).toList();

        rig.override(MAX_CONCURRENT, 3);
        for (int ended = 0; ended < 5; ended++) {
            calls.get(ended).cancel(true);
            assertThat(method.start("new")).isCompletedExceptionally();
        }
        calls.get(5).cancel(true);

        assertThat(method.start("new")).isNotDone();
        assertThat(bulkhead().inUse()).isEqualTo(3);
    }

    @Test
    void callsThatWaitGainFromAHigherLimit() {
        Scripted method = rig.method(BULKHEAD)
                .set(MAX_CONCURRENT, 2)
                .set(BULKHEAD_MAX_WAIT, ofMinutes(1))
                .will(hang());
        IntStream.range(0, 4).forEach(method::start);

        rig.override(MAX_CONCURRENT, 3);
        rig.pass(0);
        assertThat(method.attempts()).hasSize(3);

        rig.override(ADAPTIVE, true);
        assertThat(List.of(bulkhead().inUse(), bulkhead().queued())).containsExactly(3, 1);
    }

    @Test
    void callsThatWouldStillRunButHaveEndedHoldNoPermitOnceTheBulkheadIsEnforced() {
        Scripted method = rig.method(BULKHEAD)
                .set(DependencySettings.OBSERVE, List.of("all"))
                .set(MAX_CONCURRENT, 1)
                .set(BulkheadPolicy.MAX_QUEUE, 5)
                .set(BULKHEAD_MAX_WAIT, ofMinutes(1))
                .will(ok("fresh").after(4000));
        IntStream.range(0, 4).forEach(method::start);
        rig.pass(4500);

        rig.override(DependencySettings.OBSERVE, List.of("none"));
        rig.pass(0);

        assertThat(List.of(bulkhead().inUse(), bulkhead().queued())).containsOnly(0);
    }

    @Test
    void theRetryOfACallFromBeforeAChangeIsChargedToTheNewRate() {
        Scripted method = rig.method(RETRY, RATE_LIMIT)
                .set(PERMITS, 10)
                .set(PER, ofHours(1))
                .will(down(), ok("fresh"));
        method.start("old");

        rig.override(PERMITS, 5);
        rig.pass(1000);

        assertThat(method.calls(10)).filteredOn(each -> each.error() == null).hasSize(3);
    }

    @Test
    void keysKeepTheirBreakersAndTheirRates() {
        Guard<String> guard = rig.engine
                .ballast()
                .<String>guard(Rig.DEPENDENCY)
                .circuitBreaker(options -> options.perKey())
                .rateLimit(options -> options.permits(1).perKey())
                .build();
        guard.call("spent", () -> "fresh");
        BreakerPolicy.STATE.of(rig.dependency()).open("down");

        rig.override(FAILURE_RATE, 0.9);
        rig.override(PER, ofSeconds(2));

        assertThatThrownBy(() -> guard.call("down", () -> "fresh")).hasMessageEndingWith("breaker-open");
        assertThatThrownBy(() -> guard.call("spent", () -> "fresh")).hasMessageEndingWith("rate-limited");
        assertThat(guard.call("other", () -> "fresh")).isEqualTo("fresh");
    }

    @Test
    void aChangeReachesGuardsThatAreNoLongerListedAndThoseBuiltLater() {
        Supplier<Guard<String>> build = () ->
                rig.engine.ballast().<String>guard(Rig.DEPENDENCY).named("same").build();
        Guard<String> replaced = build.get();
        build.get();

        rig.override(BLOCKED, true);

        assertThatThrownBy(() -> replaced.call(() -> "fresh")).hasMessageEndingWith("blocked");
        assertThatThrownBy(() -> build.get().call(() -> "fresh")).hasMessageEndingWith("blocked");
        rig.engine.reset();
        assertThat(replaced.call(() -> "fresh")).isEqualTo("fresh");
    }

    private <T> T inForce(Setting<T> setting) {
        return rig.engine.pipelines(Rig.DEPENDENCY).get(0).settings().find(setting);
    }

    private Bulkhead bulkhead() {
        return BulkheadPolicy.STATE.of(rig.dependency());
    }

    private List<String> codes() {
        return rig.engine.findings().all().stream().map(Finding::code).toList();
    }

    private static SettingsSource forEachDependency(Settings settings) {
        return new SettingsSource() {
            @Override
            public Settings dependency(String dependency) {
                return settings;
            }
        };
    }
}
