package dev.ballast.resilience.internal.overload.shedding;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.overload.limit.CallKind;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObservedRequestTest {

    @ParameterizedTest
    @ValueSource(ints = {0, 100})
    void anObservingShedderCountsWhatAnEnforcingOneRefuses(int queueMillis) {
        Shedder enforcing = overloaded(queueMillis, false);
        Shedder observing = overloaded(queueMillis, true);

        for (Importance level : List.of(Importance.NORMAL, Importance.LOW)) {
            assertThat(enforcing.shed(level)).isGreaterThan(100);
            assertThat(observing.wouldHaveShed(level)).isCloseTo(enforcing.shed(level), withinPercentage(5));
            assertThat(observing.shed(level)).isZero();
        }
        assertThat(observing.inFlight()).isZero();
    }

    /** Offers 500 requests a second, of 60 ms on average, to ten slots. */
    private static Shedder overloaded(int queueMillis, boolean observes) {
        VirtualTime time = new VirtualTime();
        Platform platform = time.platform(1);
        Shedder shedder = new Shedder(10, ofMillis(queueMillis), observes, ServerEntry.OPEN, time);
        CallKind route = new CallKind();
        Random random = new Random(15);
        for (int i = 0; i < 3000; i++) {
            time.advance(Duration.ofNanos(random.nextInt(4_000_000)));
            long takes = random.nextInt(120_000_000);
            Importance level = random.nextBoolean() ? Importance.NORMAL : Importance.LOW;
            Admission answer = shedder.admit(level, route, time.nanoTime(), Nanos.FOREVER);
            Consumer<Admission> serve = decided -> {
                if (decided instanceof RequestPermit permit) {
                    time.schedule(takes, permit::served);
                }
            };
            if (observes) {
                ObservedRequest request = new ObservedRequest(answer, platform);
                time.schedule(takes, () -> request.end(RequestPermit::served));
            } else if (answer instanceof PermitWait wait) {
                wait.inBackground(platform).thenAccept(serve);
            } else {
                serve.accept(answer);
            }
        }
        time.advance(ofMinutes(1));
        return shedder;
    }
}
