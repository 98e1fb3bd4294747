package dev.ballast.resilience.spring.internal.actuate.status;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.WINDOW_CALLS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_ENABLED;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY_ONLY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class ResilienceEndpointTest {
    private final Rig rig = new Rig();

    @Test
    void aWindowOfCallsShowsWhatItHolds() {
        Pipeline<Callable<Object>> reviews = rig.method("reviews", Settings.NONE.with(WINDOW_CALLS, 4), BREAKER);
        Rig.repeat(2, reviews, Rig.WELL);
        Rig.call(reviews, Rig.DOWN);
        assertThat(reviews().at("/state/breaker/window")).hasToString("{\"size\":4,\"calls\":3,\"failures\":1}");

        Rig.call(reviews, Rig.DOWN);

        assertThat(reviews().at("/state/breaker/window")).hasToString("{\"size\":4}");
    }

    @Test
    void aSettingThatAnotherReplacesIsLeftOut() {
        Settings replacing = Settings.NONE
                .with(WINDOW_CALLS, 4)
                .with(BUDGET_ENABLED, false)
                .with(RETRY_ONLY, List.of(IOException.class));
        rig.method("reviews", replacing, RETRY, BREAKER);

        assertThat(reviews().get("settings").fieldNames())
                .toIterable()
                .contains("breaker.window-calls", "budget.enabled")
                .doesNotContain("breaker.window", "budget.ratio", "budget.window", "budget.reserve");
        assertThat(reviews().at("/methods/0/settings").fieldNames())
                .toIterable()
                .contains("retry.only", "retry.except")
                .doesNotContain("retry.on", "retry.statuses");
    }

    private JsonNode reviews() {
        return Rig.json(new ResilienceEndpoint(rig.engine, null).dependency("reviews"));
    }
}
