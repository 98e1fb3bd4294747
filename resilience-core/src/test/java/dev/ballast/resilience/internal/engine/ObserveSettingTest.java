package dev.ballast.resilience.internal.engine;

import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.settings.DependencySettings.OBSERVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Options;
import dev.ballast.resilience.internal.failure.TransactionState;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.net.ConnectException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The setting {@code observe}: where it may stand, and what is wrong with it. */
class ObserveSettingTest {

    private final Map<String, Settings> properties = new HashMap<>();
    private final Engine engine = Engine.builder(new VirtualTime().platform(1))
            .settings(new SettingsSource() {
                @Override
                public Settings defaults() {
                    return properties.getOrDefault("defaults", Settings.NONE);
                }

                @Override
                public Settings dependency(String dependency) {
                    return properties.getOrDefault(dependency, Settings.NONE);
                }

                @Override
                public Settings method(String dependency, String method) {
                    return properties.getOrDefault(method, Settings.NONE);
                }
            })
            .withStartUp()
            .build();
    private final Ballast ballast = engine.ballast();

    @Test
    void aGuardObservesWhatItNames() {
        // snippet: guard
        Guard<String> guard = ballast.<String>guard("reviews")
                .retry()
                .rateLimit(rate -> rate.permits(1))
                .observe("rate-limit")
                .build();
        // end snippet

        assertThat(guard.call(() -> "one") + guard.call(() -> "two")).isEqualTo("onetwo");
        assertThat(engine.dependency("reviews").observed().count("rate-limited").sum())
                .isOne();
        assertThat(engine.pipelines("reviews").get(0).policies()).containsExactly(RETRY);
    }

    @Test
    void aMethodCanLeaveADefault() {
        observe("defaults", "ALL");
        observe("second", "none");
        guard("first").circuitBreaker().build();
        guard("second").circuitBreaker().build();

        assertThat(engine.pipelines("reviews"))
                .extracting(each -> each.policies().size())
                .containsExactly(0, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"circuit-breaker", "stale", "degradable", "none,retry"})
    void whatCannotBeObservedIsRefusedWithTheFix(String names) {
        assertThatThrownBy(() -> guard("call").retry().observe(names.split(",")).build())
                .hasMessageContaining("observe = " + names.replace(",", ", "))
                .hasMessageContaining("Use all, none, or any of time-limit, retry, hedge, throttle, breaker,");
    }

    @Test
    void anObservedPolicyMustBeFitToBeEnforced() {
        assertThatThrownBy(() ->
                        guard("call").timeLimit(limit -> {}).observe("all").build())
                .hasMessageContaining("its time limit has no value");
        assertThatThrownBy(
                        () -> guard("call").rateLimit(rate -> {}).observe("all").build())
                .hasMessageContaining("its rate limit has no rate");
    }

    @Test
    void aPolicyThatNoMethodHasIsAFindingUnlessADefaultNamesIt() {
        observe("defaults", "hedge");
        observe("reviews", "retry", "breaker", "bulkhead");
        guard("first").retry(retry -> retry.maxAttempts(5)).build();
        guard("second").circuitBreaker().build();
        ballast.guard("prices").retry().build();
        ballast.guard("stock").fallback(failure -> "none").observe("all").build();

        engine.verify();

        assertThat(engine.findings().all())
                .extracting(finding -> finding.code() + " " + finding.dependency() + ": " + finding.problem())
                .containsExactlyInAnyOrder(
                        "setting-ignored reviews: observe is ignored: it reaches no method or guard with the policy"
                                + " 'bulkhead', and observing never adds one.",
                        "setting-ignored stock: observe is ignored: it reaches no method or guard with a policy that"
                                + " can be observed, and observing never adds one.");
    }

    @Test
    void aKeyThatThrowsFailsNoCall() {
        Object unusable = new Object() {
            @Override
            public int hashCode() {
                throw new IllegalStateException("no hash");
            }

            @Override
            public boolean equals(Object other) {
                return this == other;
            }
        };
        Guard.Builder<String> builder = guard("call").bulkhead().circuitBreaker(Options.Breaker::perKey);

        assertThatThrownBy(() -> builder.build().call(unusable, () -> "ok")).hasMessage("no hash");
        assertThat(builder.observe("all").build().call(unusable, () -> "ok")).isEqualTo("ok");
    }

    @Test
    void anObservedRetryAsksSessionsOnlyWhatChangesNothing() {
        AtomicBoolean clean = new AtomicBoolean();
        AtomicBoolean cascaded = new AtomicBoolean();
        Engine withSessions = Engine.builder(new VirtualTime().platform(1))
                .transactions(new TransactionState() {
                    @Override
                    public boolean active() {
                        return false;
                    }

                    @Override
                    public boolean sessionsAreClean() {
                        return clean.getAndSet(true);
                    }

                    @Override
                    public boolean holdsChangedEntities(Predicate<Object> readFrom) {
                        return cascaded.getAndSet(true);
                    }
                })
                .build();
        Guard<Object> guard =
                withSessions.ballast().guard("orders").retry().observe("all").build();

        for (int retries = 0; retries < 2; retries++) {
            assertThatThrownBy(() -> guard.call(() -> {
                        throw new ConnectException();
                    }))
                    .isInstanceOf(ConnectException.class);
            assertThat(withSessions
                            .dependency("orders")
                            .observed()
                            .count("retry")
                            .sum())
                    .isEqualTo(retries);
        }
        assertThat(cascaded).isFalse();
    }

    private Guard.Builder<String> guard(String method) {
        return ballast.<String>guard("reviews").named(method);
    }

    private void observe(String level, String... names) {
        properties.put(level, Settings.NONE.with(OBSERVE, List.of(names), level + ".observe"));
    }
}
