package dev.ballast.resilience.manual;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.TimeLimitException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The manual's example of the programmatic API, on real threads and time. */
class GuardExampleTest {

    @Test
    void aGuardRetriesAndFallsBackWithoutSpring() throws IOException {
        // snippet: guard
        Ballast ballast = Ballast.create();

        Guard<List<String>> reviews = ballast.<List<String>>guard("reviews")
                .fallback(failure -> List.of())
                .timeLimit(limit -> limit.attempt(Duration.ofMillis(300)))
                .retry()
                .circuitBreaker()
                .build();

        List<String> found = reviews.call(() -> fetchReviews("sku-1"));
        // end snippet

        assertThat(found).isEmpty();
        assertThat(ballast.activeDegradations()).containsExactly("reviews");
    }

    @Test
    void aClassifierTeachesItTheApplicationsExceptions() {
        // snippet: classifier
        FailureClassifier classifier =
                failure -> failure instanceof WarehouseBusyException ? FailureKind.TRANSIENT : null;
        // end snippet
        AtomicInteger attempts = new AtomicInteger();

        assertThatThrownBy(() -> Ballast.create(classifier)
                        .guard("warehouse")
                        .retry()
                        .build()
                        .call(() -> {
                            attempts.incrementAndGet();
                            throw new WarehouseBusyException();
                        }))
                .isInstanceOf(WarehouseBusyException.class);

        assertThat(attempts).hasValue(3);
    }

    @Test
    @Timeout(30)
    void aHookStopsWorkThatIgnoresInterrupts() throws IOException {
        DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        DatagramPacket packet = new DatagramPacket(new byte[1], 1);
        Guard<String> guard = Ballast.create()
                .<String>guard("sensor")
                .timeLimit(limit -> limit.attempt(ofMillis(20)))
                .build();

        assertThatThrownBy(() -> guard.call(() -> {
                    // snippet: hook
                    try (Registration hook = Ballast.onCancel(socket::close)) {
                        socket.receive(packet);
                    }
                    // end snippet
                    return "received";
                }))
                .isInstanceOf(TimeLimitException.class);
        assertThat(Thread.interrupted()).isFalse();
    }

    private static List<String> fetchReviews(String sku) throws IOException {
        throw new ConnectException();
    }

    private static final class WarehouseBusyException extends RuntimeException {}
}
