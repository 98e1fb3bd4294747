package dev.ballast.resilience.spring.internal.findings.timeout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

class TimeoutCheckTest {
    private final Rig rig = new Rig();
    private final TimeoutCheck check = new TimeoutCheck(rig.engine, 200);

    @ParameterizedTest
    @CsvSource({"400, false", "401, true"})
    void twoHundredThreadsAtFiveHundredASecondAllowFourTenthsOfASecond(int limit, boolean reported) {
        traffic(limited(limit), 2, 2);

        assertThat(codes()).isEqualTo(reported ? List.of(TimeoutCheck.TOO_LONG) : List.of());
    }

    @Test
    void theFindingNamesThePlaceTheBoundAndTheFix() {
        traffic(limited(1000), 2, 2);

        assertThat(rig.engine.findings().all()).singleElement().satisfies(finding -> {
            assertThat(finding.place()).isEqualTo("reviews.get0()");
            assertThat(finding.problem()).contains("500 calls a second", "200 threads", "time-limit.attempt = 1s");
            assertThat(finding.fix()).contains("@Bulkhead", "lower the limit to 400ms");
        });
    }

    @Test
    void aP99AboveTheBoundLeavesNoLimitThatIsEnough() {
        Pipeline<Callable<Object>> method = limited(1000);
        check.run();
        for (int period = 0; period < 2; period++) {
            IntStream.range(0, 500)
                    .forEach(call -> TimeLimitPolicy.latenciesOf(method).record(Nanos.SECOND / 2));
            rig.pass(1);
            check.run();
        }

        assertThat(rig.engine.findings().all().get(0).fix())
                .contains("No time limit alone is enough", "400ms", "500ms");
    }

    @Test
    void aBulkheadBelowTheThreadsContainsAHang() {
        traffic(rig.method("reviews", limit(1000), TimeLimitPolicy.TIME_LIMIT, BulkheadPolicy.BULKHEAD), 2, 2);

        assertThat(codes()).isEmpty();
    }

    @Test
    void aBurstIsNotARate() {
        traffic(limited(1000), 1, 2);

        assertThat(codes()).isEmpty();
    }

    @Test
    void aLimitThatKeepsCuttingTheTailIsReportedUntilItNoLongerDoes() {
        Pipeline<Callable<Object>> method = limited(100);

        slowEvery(25, method, 1200);
        assertThat(rig.engine.findings().all())
                .filteredOn(finding -> finding.code().equals(TimeoutCheck.TOO_SHORT))
                .singleElement()
                .extracting(Finding::problem)
                .asString()
                .contains("time-limit.attempt = 100ms", "median is 20ms");

        slowEvery(200, method, 600);
        assertThat(codes()).doesNotContain(TimeoutCheck.TOO_SHORT);
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 250, 400, 2000})
    void anOutageIsNotAShortLimit(int timeouts) {
        Pipeline<Callable<Object>> method = limited(100);
        Set<String> everSeen = new HashSet<>();

        for (int call = 0; call < 1700 + timeouts; call++) {
            Rig.call(method, call >= 600 && call < 600 + timeouts ? rig.taking(150) : rig.taking(20));
            if (call % 25 == 0) {
                check.run();
                everSeen.addAll(codes());
            }
        }

        assertThat(everSeen).doesNotContain(TimeoutCheck.TOO_SHORT);
    }

    @ParameterizedTest
    @CsvSource({"unrelated=1, 200", "server.tomcat.threads.max=50, 50", "resilience.findings.concurrency=8, 8"})
    void theThreadsAreTomcatsUnlessTheyAreGiven(String property, int threads) {
        new WebApplicationContextRunner()
                .withBean(Engine.class, () -> rig.engine)
                .withBean("tomcatServletWebServerFactory", Object.class)
                .withConfiguration(AutoConfigurations.of(TimeoutsConfiguration.class))
                .withPropertyValues(property)
                .run(context -> {
                    traffic(context.getBean(TimeoutCheck.class), limited(1000), 2, 2);

                    assertThat(rig.engine.findings().all().get(0).problem()).contains("all " + threads + " threads");
                });
    }

    @Test
    void withoutAServerThereIsNoBound() {
        rig.context(TimeoutsConfiguration.class).run(context -> {
            traffic(context.getBean(TimeoutCheck.class), limited(1000), 2, 2);

            assertThat(codes()).isEmpty();
        });
    }

    @Test
    void aChangeOfSettingsBringsAndMendsALimitThatIsTooLongAtOnce() {
        rig.context(TimeoutsConfiguration.class)
                .withPropertyValues("resilience.findings.concurrency=200")
                .run(context -> {
                    traffic(context.getBean(TimeoutCheck.class), limited(300), 2, 2);

                    override(TimeLimitPolicy.ATTEMPT_LIMIT, Duration.ofSeconds(1));
                    assertThat(codes()).containsExactly(TimeoutCheck.TOO_LONG);
                    override(TimeLimitPolicy.ATTEMPT_LIMIT, Duration.ofMillis(350));
                    assertThat(codes()).isEmpty();
                    override(TimeLimitPolicy.ATTEMPT_LIMIT, Duration.ofSeconds(1));
                    override(TimeLimitPolicy.TIME_LIMIT.enabled(), false);
                    assertThat(codes()).doesNotContain(TimeoutCheck.TOO_LONG);
                });
    }

    @Test
    void aQuietSpellDoesNotMendALimitThatIsTooLong() {
        traffic(limited(1000), 2, 2);

        rig.pass(600);
        check.run();

        assertThat(codes()).containsExactly(TimeoutCheck.TOO_LONG);
    }

    @Test
    void aChangeOfSettingsBringsAndMendsALimitThatIsTooShort() {
        Pipeline<Callable<Object>> method = limited(200);
        rig.engine.watch(check::settingsChanged);
        slowEvery(25, method, 200);

        override(TimeLimitPolicy.ATTEMPT_LIMIT, Duration.ofMillis(100));
        slowEvery(25, method, 1100);
        assertThat(codes()).contains(TimeoutCheck.TOO_SHORT);

        override(TimeLimitPolicy.ATTEMPT_LIMIT, Duration.ofMillis(200));
        assertThat(codes()).doesNotContain(TimeoutCheck.TOO_SHORT);
    }

    private void override(Setting<?> setting, Object value) {
        rig.engine.runtimeSettings().override("reviews", setting, value, Duration.ofHours(1), "test");
    }

    private void traffic(Pipeline<Callable<Object>> method, int periods, int millisEach) {
        traffic(check, method, periods, millisEach);
    }

    private void traffic(TimeoutCheck checker, Pipeline<Callable<Object>> method, int periods, int millisEach) {
        checker.run();
        for (int period = 0; period < periods; period++) {
            Rig.repeat(500, method, rig.taking(millisEach));
            checker.run();
        }
    }

    private void slowEvery(int nth, Pipeline<Callable<Object>> method, int calls) {
        for (int call = 1; call <= calls; call++) {
            Rig.call(method, rig.taking(call % nth == 0 ? 150 : 20));
            if (call % 100 == 0) {
                check.run();
            }
        }
    }

    private Pipeline<Callable<Object>> limited(int millis) {
        return rig.method("reviews", limit(millis), TimeLimitPolicy.TIME_LIMIT);
    }

    private static Settings limit(int millis) {
        return Settings.NONE.with(TimeLimitPolicy.ATTEMPT_LIMIT, Duration.ofMillis(millis));
    }

    private List<String> codes() {
        return rig.engine.findings().all().stream().map(Finding::code).toList();
    }
}
