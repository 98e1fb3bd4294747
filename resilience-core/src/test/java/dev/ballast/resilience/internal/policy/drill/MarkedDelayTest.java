package dev.ballast.resilience.internal.policy.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.scope.DrillMark;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MarkedDelayTest {
    private final VirtualTime time = new VirtualTime();
    private final Engine engine = Engine.builder(time.platform(1)).build();
    private final Guard<String> prices = engine.ballast()
            .<String>guard("prices")
            .fallback(failure -> "rejected")
            .build();

    @Test
    void aMarkedDrillHoldsABoundedNumberOfThreadsAndGivesThemBack() {
        Drill drill = new Drill(Drill.Fault.LATENCY, 1, Nanos.SECOND, Nanos.FOREVER, null);
        DrillMark mark =
                engine.markedDrills().start(engine.dependency("prices"), drill).mark();
        List<String> answers = new ArrayList<>();
        Runnable request =
                () -> Scope.runIn(new RequestScope(null, mark), () -> answers.add(prices.call(() -> "delayed")));

        // Each begins while the one before it waits.
        IntStream.range(0, 40).forEach(i -> time.schedule(i, request));
        time.advance(Duration.ofSeconds(2));
        request.run();

        assertThat(answers).hasSize(41).filteredOn("delayed"::equals).hasSize(DrillStage.MAX_THREADS_OF_MARKED + 1);
    }
}
