package dev.ballast.resilience.internal.pipeline;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.MINIMUM_CALLS;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.OPEN_FOR;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.ADAPTIVE;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_ATTEMPTS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.FRESH_FOR;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.IF_ERROR;
import static dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy.THROTTLE_K;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TOTAL_LIMIT;
import static dev.ballast.resilience.internal.settings.DependencySettings.BLOCKED;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.suite.Attempt;
import dev.ballast.resilience.suite.Rig;
import dev.ballast.resilience.suite.Scripted;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Random versions of the settings for {@link PipelineModelTest}, and which of them was in force as each call began. */
final class SettingsModel {

    private final Rig rig;
    private final Set<Policy> policies;
    private final Random random;
    private final Map<RequestScope, Call> calls = new IdentityHashMap<>();
    /** Null until the first change. */
    private Settings inForce;

    SettingsModel(Rig rig, Set<Policy> policies, Random random) {
        this.rig = rig;
        this.policies = policies;
        this.random = random;
    }

    /** By the clock, so that it also strikes while a blocking call runs. */
    void changeSoon() {
        Settings next = version();
        rig.time.schedule(ofMillis(random.nextInt(3) * 60).toNanos(), () -> {
            putInForce(next);
            inForce = next;
        });
    }

    void tryInvalidChange() {
        Settings invalid = version().with(MAX_ATTEMPTS, 0);
        assertThatThrownBy(() -> putInForce(invalid)).isInstanceOf(InvalidSettingsException.class);
    }

    CompletableFuture<Object> start(Scripted method, Object key) {
        RequestScope request = new RequestScope(null);
        if (inForce != null) {
            calls.put(request, new Call(inForce, rig.time.elapsed()));
        }
        Scope before = Scope.swap(request);
        try {
            return method.start(key);
        } finally {
            Scope.swap(before);
        }
    }

    void checkThatEachCallSawOneVersion(List<Attempt> attempts) {
        calls.forEach((request, call) -> {
            List<Attempt> own = attempts.stream()
                    .filter(attempt -> attempt.scope().request() == request)
                    .toList();
            Settings version = call.settings();
            int tries = applies(RETRY, version) ? version.get(MAX_ATTEMPTS) : 1;
            int legs = applies(HedgePolicy.HEDGE, version) ? 2 : 1;
            assertThat(own).as("attempts").hasSizeLessThanOrEqualTo(version.get(BLOCKED) ? 0 : tries * legs);
            own.forEach(attempt -> assertThat(deadlineOf(attempt))
                    .as("the deadline of an attempt")
                    .isEqualTo(applies(TIME_LIMIT, version) ? call.deadlineOf(attempt) : null));
        });
    }

    private Duration deadlineOf(Attempt attempt) {
        Deadline deadline = attempt.scope().deadline();
        return deadline == null ? null : rig.time.elapsed().plusNanos(deadline.timeLeft(rig.time.nanoTime()));
    }

    private boolean applies(Policy policy, Settings version) {
        return policies.contains(policy)
                && version.get(policy.enabled())
                && !DependencySettings.observed(version).contains(policy.name());
    }

    private Settings version() {
        Settings settings = Settings.NONE
                .with(ATTEMPT_LIMIT, ofMillis(60 + random.nextInt(80)))
                .with(TOTAL_LIMIT, ofMillis(200 + random.nextInt(400)))
                .with(MAX_ATTEMPTS, 1 + random.nextInt(4))
                .with(MINIMUM_CALLS, 3 + random.nextInt(5))
                .with(OPEN_FOR, ofMillis(100 + random.nextInt(800)))
                .with(THROTTLE_K, 1 + random.nextDouble())
                .with(MAX_CONCURRENT, 1 + random.nextInt(PipelineModelTest.MAX_IN_FLIGHT))
                .with(BULKHEAD_MAX_WAIT, ofMillis(random.nextInt(2) * 50))
                .with(ADAPTIVE, random.nextInt(4) == 0)
                .with(PERMITS, 5 + random.nextInt(30))
                .with(IF_ERROR, ofMillis(1000 + random.nextInt(4000)))
                .with(FRESH_FOR, ofMillis(random.nextInt(2) * 50))
                .with(BLOCKED, random.nextInt(8) == 0);
        for (Policy policy : Policies.ALL) {
            if (!policy.enabled().startUpOnly() && random.nextInt(8) == 0) {
                settings = settings.with(policy.enabled(), false);
            }
        }
        int oneIn = 1 + random.nextInt(12);
        List<String> observed = Policies.ALL.stream()
                .filter(policy -> policy.observeMode() != null && random.nextInt(oneIn) == 0)
                .map(Policy::name)
                .toList();
        return settings.with(DependencySettings.OBSERVE, observed);
    }

    private void putInForce(Settings version) {
        rig.engine.runtimeSettings().replaceProperties(new SettingsSource() {
            @Override
            public Settings dependency(String dependency) {
                return version;
            }
        });
    }

    private record Call(Settings settings, Duration began) {
        Duration deadlineOf(Attempt attempt) {
            return Collections.min(List.of(
                    began.plus(settings.get(TOTAL_LIMIT)), attempt.began().plus(settings.get(ATTEMPT_LIMIT))));
        }
    }
}
