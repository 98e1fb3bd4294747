package dev.ballast.resilience.internal.policy.breaker;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.FAILURE_RATE;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.MINIMUM_CALLS;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.WINDOW_CALLS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountWindowTest {

    @ParameterizedTest
    @CsvSource({"1, 20", "2, 1", "7, 3", "64, 20", "65, 100"})
    void itAgreesWithAListOfTheLastCalls(int size, int minimum) {
        CountWindow window = window(size, minimum, 0.3);
        Deque<Boolean> last = new ArrayDeque<>();
        Random random = new Random(size);

        for (int call = 0; call < 3000; call++) {
            // Healthy spells are long enough to fill the window with successes.
            boolean failure = call / 150 % 2 == 1 && random.nextDouble() < 0.4;
            last.add(failure);
            if (last.size() > size) {
                last.remove();
            }
            double rate = (double) last.stream().filter(each -> each).count() / last.size();

            assertThat(window.ended(failure ? HealthEvidence.FAILURE : HealthEvidence.SUCCESS, 0, false))
                    .as("call %d", call)
                    .isEqualTo(last.size() >= Math.min(minimum, size) && rate >= 0.3);
        }
    }

    @Test
    void concurrentCallsAreEachCountedOnce() throws Exception {
        int threads = 4;
        int each = 25_000;
        CountWindow window = window(threads * each, threads * each, 0.5);
        CyclicBarrier start = new CyclicBarrier(threads);
        AtomicInteger opened = new AtomicInteger();
        Callable<Void> caller = () -> {
            start.await();
            for (int call = 0; call < each; call++) {
                if (window.ended(call % 2 == 0 ? HealthEvidence.FAILURE : HealthEvidence.SUCCESS, 0, false)) {
                    opened.incrementAndGet();
                }
            }
            return null;
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Void> done : pool.invokeAll(Collections.nCopies(threads, caller))) {
                done.get();
            }
        } finally {
            pool.shutdown();
        }

        assertThat(opened).as("only the very last call completes the window").hasValue(1);
    }

    @Test
    void eachKeyHasItsOwnWindow() {
        Guard<String> guard = Engine.builder(new VirtualTime().platform(1))
                .build()
                .ballast()
                .<String>guard("carriers")
                .circuitBreaker(breaker -> breaker.perKey().windowCalls(2).failureRate(1))
                .fallback(failure -> failure.getClass().getSimpleName())
                .build();

        for (int round = 0; round < 2; round++) {
            guard.call("bad", () -> {
                throw new IllegalStateException();
            });
            guard.call("good", () -> "fresh");
        }

        assertThat(guard.call("bad", () -> "fresh")).isEqualTo("CallRejectedException");
        assertThat(guard.call("good", () -> "fresh")).isEqualTo("fresh");
    }

    private static CountWindow window(int size, int minimum, double rate) {
        return new CountWindow(BreakerSettings.of(Settings.NONE
                .with(WINDOW_CALLS, size)
                .with(MINIMUM_CALLS, minimum)
                .with(FAILURE_RATE, rate)));
    }
}
