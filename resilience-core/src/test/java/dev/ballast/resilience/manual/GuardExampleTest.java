package dev.ballast.resilience.manual;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.TimeLimitException;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The manual's example of a cancellation hook, on real threads and time. */
class GuardExampleTest {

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
}
