package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.FAILURE_RATE;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.MINIMUM_CALLS;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.PROBES;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.SLOW_CALL;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.WINDOW_CALLS;
import static dev.ballast.resilience.suite.Step.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.breaker.BreakerState;
import org.junit.jupiter.api.Test;

/** A breaker whose window is a number of calls. */
public interface CountWindowBehaviour extends Rigged {

    @Test
    default void theWindowCapsTheMinimumAndDoesNotAge() {
        Scripted method = method(BREAKER).set(WINDOW_CALLS, 4);
        method.will(down(), down(), ok("fresh")).calls(3);
        rig().pass(3_600_000);
        assertThat(breakerState()).isEqualTo(BreakerState.CLOSED);

        assertThat(method.call().value()).isEqualTo("fresh");

        assertThat(method.call().rejection()).isEqualTo("breaker-open");
    }

    @Test
    default void onlyTheRateOverTheLastCallsOpensIt() {
        Scripted method = method(BREAKER).set(WINDOW_CALLS, 10).set(MINIMUM_CALLS, 2);
        method.calls(100);
        method.will(down().after(1000)).calls(4);
        method.will(ok("fresh")).calls(6);
        method.will(down().after(1000)).calls(4);
        assertThat(breakerState()).isEqualTo(BreakerState.CLOSED);

        method.call();

        assertThat(breakerState()).isEqualTo(BreakerState.OPEN);
    }

    @Test
    default void slowCallsFillTheWindowAndMistakesDoNot() {
        Scripted method =
                method(BREAKER).set(WINDOW_CALLS, 2).set(FAILURE_RATE, 1.0).millis(SLOW_CALL, 500);
        method.will(ok("slow").after(500)).call();
        method.will(fail(new IllegalArgumentException())).calls(5);
        assertThat(breakerState()).isEqualTo(BreakerState.CLOSED);

        method.will(ok("slow").after(500)).call();

        assertThat(breakerState()).isEqualTo(BreakerState.OPEN);
    }

    @Test
    default void theWindowIsEmptyOnceTheProbesHavePassed() {
        Scripted method = method(BREAKER).set(WINDOW_CALLS, 4).set(PROBES, 2);
        method.will(down()).calls(4);
        rig().pass(10_000);
        method.will(ok("fresh")).calls(2);

        method.will(down()).calls(3);
        assertThat(breakerState()).isEqualTo(BreakerState.CLOSED);
        method.call();

        assertThat(breakerState()).isEqualTo(BreakerState.OPEN);
    }

    private BreakerState breakerState() {
        return BreakerPolicy.STATE.of(rig().dependency()).state();
    }
}
