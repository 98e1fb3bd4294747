package dev.ballast.benchmarks.jmh;

import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.context.ApplicationContext;

/** Calls through Ballast's annotations, with the timer of attempts on. Without a web stack each call also counts in the SLIs. */
@State(Scope.Benchmark)
public class BallastCalls {

    private final ApplicationContext application = Applications.start(Client.class);
    private final Client client = application.getBean(Client.class);
    private String key = "sku-1";

    @Setup
    public void check() {
        checkPolicies(client);
    }

    static void checkPolicies(Client client) {
        client.expectRetries(() -> client.retry(Work.BROKEN));
        client.expectRetries(() -> Applications.expect(Work.REDUCED, client.stack(Work.BROKEN)));
        IntStream.range(0, 20).forEach(i -> client.open(Work.BROKEN));
        Applications.expect(Work.REDUCED, client.open("sku-1"));
        Applications.expect(Work.ANSWER, client.stack("sku-1"));
    }

    /** The timer must have counted every call that succeeded. */
    @TearDown
    public void checkTheTimer() {
        MeterRegistry meters = application.getBean(MeterRegistry.class);
        Tags successes = Tags.of("dependency", "ballastCalls.Client", "outcome", "success");
        Applications.expect(
                (long) meters.get("resilience.calls")
                        .tags(successes)
                        .functionCounter()
                        .count(),
                meters.get("resilience.attempts").tags(successes).timer().count());
    }

    @Benchmark
    public String stack() {
        return client.stack(key);
    }

    @Benchmark
    public String retry() {
        return client.retry(key);
    }

    @Benchmark
    public String open() {
        return client.open(key);
    }

    public static class Client extends Work {

        @Degradable(fallback = "reduced")
        @Retryable
        @CircuitBreaker
        @Bulkhead
        public String stack(String key) {
            return answer(key);
        }

        @Retryable
        public String retry(String key) {
            return answer(key);
        }

        @Dependency("open")
        @Degradable(fallback = "reduced")
        @CircuitBreaker(openFor = "1h")
        public String open(String key) {
            return answer(key);
        }

        public String reduced(String key, Throwable failure) {
            return REDUCED;
        }
    }
}
