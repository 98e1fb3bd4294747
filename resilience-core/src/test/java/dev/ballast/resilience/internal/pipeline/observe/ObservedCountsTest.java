package dev.ballast.resilience.internal.pipeline.observe;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.hedge.HedgePolicy.HEDGE;
import static dev.ballast.resilience.internal.policy.hedge.HedgePolicy.HEDGE_AFTER;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_LIMIT;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy.THROTTLE;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static dev.ballast.resilience.internal.settings.DependencySettings.OBSERVE;
import static dev.ballast.resilience.suite.Step.ok;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.suite.Step;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same seeded traffic in a steady outage: with the policies enforced, observed and absent. */
@Tag("slow")
class ObservedCountsTest {

    private static final Settings PLAIN = Settings.NONE;
    private static final Settings LIMITED = PLAIN.with(ATTEMPT_LIMIT, ofMillis(500));
    private static final Settings NARROW = PLAIN.with(MAX_CONCURRENT, 10);

    /** One call in five fails, and one in five takes three seconds. */
    private static final Function<Random, Step> AILING = random -> switch (random.nextInt(5)) {
        case 0 -> down();
        case 1 -> ok("late").after(3000);
        default -> ok("fresh").after(random.nextInt(100));
    };

    private static final Function<Random, Step> DOWN = random -> down();
    private static final Function<Random, Step> HANGING = random -> down().after(2000 + random.nextInt(2000));

    private static final Map<Function<Random, Step>, Traffic> UNPROTECTED = new HashMap<>();

    static Stream<Outage> outages() {
        return Stream.of(
                new Outage("breaker", DOWN, PLAIN, "breaker-open", BREAKER),
                new Outage("throttle", DOWN, PLAIN, "throttled", THROTTLE),
                new Outage("rate limit", DOWN, PLAIN.with(PERMITS, 20), "rate-limited", RATE_LIMIT),
                new Outage(
                        "rate limit with waits",
                        DOWN,
                        PLAIN.with(PERMITS, 20).with(RATE_MAX_WAIT, ofMillis(300)),
                        "rate-limited",
                        RATE_LIMIT),
                new Outage("bulkhead", AILING, NARROW, "bulkhead-full", BULKHEAD),
                new Outage(
                        "bulkhead with waits",
                        AILING,
                        NARROW.with(BULKHEAD_MAX_WAIT, ofMillis(300)),
                        "bulkhead-full",
                        BULKHEAD),
                new Outage("time limit", AILING, LIMITED, "timeout", TIME_LIMIT),
                new Outage("retry", DOWN, PLAIN, "retry", RETRY),
                new Outage("hedge", HANGING, PLAIN.with(HEDGE_AFTER, ofMillis(200)), "hedge", HEDGE),
                new Outage("time limit and breaker", HANGING, LIMITED, "breaker-open", TIME_LIMIT, BREAKER),
                new Outage(
                        "time limit and bulkhead",
                        HANGING,
                        LIMITED.over(NARROW),
                        "bulkhead-full",
                        TIME_LIMIT,
                        BULKHEAD),
                new Outage("retry and rate limit", DOWN, PLAIN.with(PERMITS, 20), "rate-limited", RETRY, RATE_LIMIT),
                new Outage(
                        "time limit, retry and bulkhead",
                        HANGING,
                        LIMITED.over(NARROW),
                        "bulkhead-full",
                        TIME_LIMIT,
                        RETRY,
                        BULKHEAD),
                stack("stack, refusing", DOWN),
                stack("stack, hanging", HANGING));
    }

    private static Outage stack(String name, Function<Random, Step> steps) {
        Settings settings = LIMITED.over(NARROW).with(PERMITS, 40).with(HEDGE_AFTER, ofMillis(400));
        return new Outage(
                name, steps, settings, "rejections", TIME_LIMIT, RETRY, HEDGE, THROTTLE, BREAKER, RATE_LIMIT, BULKHEAD);
    }

    @ParameterizedTest
    @MethodSource("outages")
    void observingCountsWithinFivePercentOfEnforcingAndCallersSeeNoPolicy(Outage outage) {
        Settings observing = outage.settings.with(OBSERVE, List.of("all"));
        Traffic enforced = new Traffic(outage.steps, outage.settings, false, outage.policies);
        Traffic unprotected = UNPROTECTED.computeIfAbsent(outage.steps, steps -> new Traffic(steps, PLAIN, false));
        long expected = enforced.done(outage.action);
        assertThat(expected).isGreaterThan(50);

        for (boolean blocking : List.of(false, true)) {
            Traffic observed = new Traffic(outage.steps, observing, blocking, outage.policies);
            long counted = observed.wouldHaveDone(outage.action);

            System.out.printf("%s, blocking=%s: %d enforced, %d observed%n", outage, blocking, expected, counted);
            assertThat(counted).isCloseTo(expected, withinPercentage(5));
            assertThat(observed.outcomes).isEqualTo(unprotected.outcomes);
        }
    }

    /** Stack traces would take most of this test's time. */
    private static Step down() {
        return Step.doing(() -> new IOException("down") {
            @Override
            public Throwable fillInStackTrace() {
                return this;
            }
        });
    }

    record Outage(String name, Function<Random, Step> steps, Settings settings, String action, Policy... policies) {

        @Override
        public String toString() {
            return name;
        }
    }
}
