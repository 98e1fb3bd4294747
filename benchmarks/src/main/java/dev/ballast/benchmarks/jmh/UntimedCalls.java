package dev.ballast.benchmarks.jmh;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.springframework.context.ApplicationContext;

/** The annotated stack and retry of {@link BallastCalls}, with the timer of attempts switched off. */
@State(Scope.Benchmark)
public class UntimedCalls {

    private final ApplicationContext application =
            Applications.start(BallastCalls.Client.class, "management.metrics.enable.resilience.attempts=false");
    private final BallastCalls.Client client = application.getBean(BallastCalls.Client.class);
    private String key = "sku-1";

    @Setup
    public void check() {
        BallastCalls.checkPolicies(client);
        Applications.expect(
                List.of(),
                List.copyOf(application
                        .getBean(MeterRegistry.class)
                        .find("resilience.attempts")
                        .meters()));
    }

    @Benchmark
    public String stack() {
        return client.stack(key);
    }

    @Benchmark
    public String retry() {
        return client.retry(key);
    }
}
