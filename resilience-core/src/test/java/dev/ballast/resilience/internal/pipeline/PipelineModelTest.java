package dev.ballast.resilience.internal.pipeline;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.MINIMUM_CALLS;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.OPEN_FOR;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.hedge.HedgePolicy.HEDGE_AFTER;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.RATE_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_RESERVE;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_WINDOW;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.FRESH_FOR;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.IF_ERROR;
import static dev.ballast.resilience.internal.policy.stale.StalePolicy.WHILE_REVALIDATING;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TOTAL_LIMIT;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.ledger.observation.DependencyCounters;
import dev.ballast.resilience.internal.policy.bulkhead.Bulkhead;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.suite.Drivers;
import dev.ballast.resilience.suite.Reply;
import dev.ballast.resilience.suite.Rig;
import dev.ballast.resilience.suite.Scripted;
import dev.ballast.resilience.suite.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** Whole pipelines under random outcomes, cancellations, clock steps and changes of settings, against a model that only counts. */
class PipelineModelTest {

    static final int MAX_IN_FLIGHT = 4;
    private static final int RESERVE = 3;

    enum Action {
        SUCCEED,
        FAIL,
        REFUSE,
        ERR,
        HANG,
        OVERRUN,
        CANCEL,
        TICK,
        WAIT,
        EVICT,
        CHANGE,
        BAD_CHANGE
    }

    @Property(seed = "20261225", tries = 300)
    void overlappingCallsEndOnceAndAddUp(
            @ForAll("policies") Set<Policy> policies,
            @ForAll @Size(max = 120) List<Action> actions,
            @ForAll @IntRange(max = 1000) int seed) {
        run(Drivers.FUTURE, policies, actions, seed);
    }

    @Property(seed = "20261225", tries = 150)
    void blockingCallsEndOnceAndAddUp(
            @ForAll("policies") Set<Policy> policies,
            @ForAll @Size(max = 60) List<Action> actions,
            @ForAll @IntRange(max = 1000) int seed) {
        run(Drivers.BLOCKING, policies, actions, seed);
    }

    @Provide
    Arbitrary<Set<Policy>> policies() {
        return Arbitraries.subsetOf(Policies.ALL);
    }

    private void run(Drivers driver, Set<Policy> policies, List<Action> actions, int seed) {
        Random random = new Random(seed);
        Rig rig = new Rig(driver, engine -> engine);
        Scripted method = declare(rig, policies, random);
        List<Reply> replies = new ArrayList<>();
        SettingsModel settings = new SettingsModel(rig, policies, random);
        List<CompletableFuture<Object>> calls = new ArrayList<>(List.of(method.start(0)));
        for (Action action : actions) {
            switch (action) {
                case CANCEL ->
                    calls.get(Math.max(0, calls.size() - 1 - random.nextInt(3))).cancel(true);
                case TICK -> rig.pass(random.nextInt(30));
                case WAIT -> rig.pass(random.nextInt(2000));
                case EVICT -> rig.engine.ballast().evictAll(Rig.DEPENDENCY);
                case CHANGE -> settings.changeSoon();
                case BAD_CHANGE -> settings.tryInvalidChange();
                default -> calls.add(settings.start(method.will(step(action, random, replies)), random.nextInt(3)));
            }
            assertThat(BulkheadPolicy.STATE.of(rig.dependency()).inUse()).isBetween(0, MAX_IN_FLIGHT);
        }
        rig.time.advance(ofHours(1));

        DependencyCounters counters = rig.counters();
        assertThat(calls).allMatch(CompletableFuture::isDone);
        assertThat(Arrays.stream(CallOutcome.values())
                        .mapToLong(outcome -> counters.calls(outcome).sum())
                        .sum())
                .as("calls that ended")
                .isEqualTo(calls.size());
        long repeats =
                counters.retries().sum() + counters.named(HedgePolicy.HEDGES).sum();
        assertThat(repeats).as("retries and hedges").isLessThanOrEqualTo(calls.size() / 10 + RESERVE);
        assertThat((long) method.attempts().size()).isLessThanOrEqualTo(calls.size() + repeats);
        assertThat(BulkheadPolicy.STATE.of(rig.dependency()).inUse()
                        + BulkheadPolicy.STATE.of(rig.dependency()).queued())
                .isZero();
        Bulkhead observed = (Bulkhead)
                BulkheadPolicy.BULKHEAD.observeMode().states().observed().of(rig.dependency());
        assertThat(observed.inUse() + observed.queued()).as("observed permits").isZero();
        List<Object> delivered = calls.stream()
                .filter(call -> !call.isCompletedExceptionally())
                .map(CompletableFuture::join)
                .toList();
        assertThat(replies)
                .allSatisfy(reply -> assertThat(reply.closings()).isEqualTo(delivered.contains(reply) ? 0 : 1));
        settings.checkThatEachCallSawOneVersion(method.attempts());
        assertThat(Thread.interrupted()).isFalse();
        assertThat(Scope.swap(null)).isNull();
    }

    private static Scripted declare(Rig rig, Set<Policy> policies, Random random) {
        Scripted method = rig.method(policies.stream()
                        .filter(policy -> policy != FallbackPolicy.DEGRADABLE)
                        .toArray(Policy[]::new))
                .set(BUDGET_RESERVE, RESERVE)
                .set(BUDGET_WINDOW, ofHours(5))
                .millis(ATTEMPT_LIMIT, 100)
                .millis(TOTAL_LIMIT, 400)
                .set(MINIMUM_CALLS, 5)
                .millis(OPEN_FOR, 500)
                .set(MAX_CONCURRENT, MAX_IN_FLIGHT)
                .millis(BULKHEAD_MAX_WAIT, random.nextInt(2) * 50)
                .set(PERMITS, 20)
                .millis(RATE_MAX_WAIT, random.nextInt(2) * 100)
                .millis(HEDGE_AFTER, 30)
                .millis(IF_ERROR, 3000)
                .millis(FRESH_FOR, random.nextInt(2) * 50)
                .millis(WHILE_REVALIDATING, random.nextInt(2) * 500);
        return policies.contains(FallbackPolicy.DEGRADABLE) ? method.degradable() : method;
    }

    private static Step step(Action action, Random random, List<Reply> replies) {
        int status = random.nextBoolean() ? 200 : 503;
        Step reply = Step.doing(() -> {
            replies.add(new Reply(status));
            return replies.get(replies.size() - 1);
        });
        Step step =
                switch (action) {
                    case SUCCEED -> random.nextBoolean() ? Step.ok("fresh") : reply;
                    case FAIL -> Step.down();
                    case REFUSE -> Step.status(404);
                    case ERR -> Step.doing(OutOfMemoryError::new);
                    default -> reply;
                };
        return switch (action) {
            case HANG -> step.after(5000);
            case OVERRUN -> step.after(150).unstoppable();
            default -> step.after(random.nextInt(3) * 20);
        };
    }
}
