package dev.ballast.resilience.internal.policy.retry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.RandomSource;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BackoffTest {

    private static final RandomSource HALF = () -> 0.5;

    @Test
    void theDefaultsDrawFullJitterUnderADoublingBound() {
        Backoff defaults = Backoff.of(Settings.NONE);
        Random drawn = new Random(1);
        Random expected = new Random(1);
        long room = 12 * Nanos.SECOND;

        for (int retry = 1; retry <= 2000; retry++) {
            long bound = (long) Math.min(5e9, Math.scalb(1e8, retry - 1));
            long asked = retry % 12 * Nanos.SECOND + 1;
            long spread = Math.min(Math.max(bound, asked / 5), room - asked);

            assertThat(defaults.pause(retry, 0, room, drawn::nextDouble))
                    .isEqualTo((long) (expected.nextDouble() * bound));
            assertThat(defaults.pause(retry, asked, room, drawn::nextDouble))
                    .isEqualTo(asked + (long) (expected.nextDouble() * spread));
        }
    }

    @Test
    void noGrowthOverflows() {
        int last = Integer.MAX_VALUE;

        assertThat(new Backoff(1, Nanos.FOREVER, Double.MAX_VALUE, 0).pause(last, 0, 0, HALF))
                .isEqualTo(Nanos.FOREVER);
        assertThat(new Backoff(Nanos.FOREVER, Nanos.FOREVER, 2, 1).pause(last, Nanos.FOREVER, Nanos.FOREVER, HALF))
                .isEqualTo(Nanos.FOREVER);
        assertThat(new Backoff(0, Nanos.SECOND, Double.MAX_VALUE, 0).pause(last, 0, 0, HALF))
                .isZero();
    }

    @Test
    void aFractionalMultiplierLosesNoNanosecond() {
        assertThat(new Backoff(Nanos.SECOND, Nanos.FOREVER, 1.7, 0).pause(3, 0, 0, HALF))
                .isEqualTo(2_890_000_000L);
    }
}
