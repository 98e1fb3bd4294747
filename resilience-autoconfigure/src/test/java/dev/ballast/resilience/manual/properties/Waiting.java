package dev.ballast.resilience.manual.properties;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** For the few experiments that need real time. */
final class Waiting {
    private Waiting() {}

    static ConditionFactory patiently() {
        return Awaitility.await()
                .atMost(ofSeconds(20))
                .pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(10))
                .pollInSameThread();
    }
}
