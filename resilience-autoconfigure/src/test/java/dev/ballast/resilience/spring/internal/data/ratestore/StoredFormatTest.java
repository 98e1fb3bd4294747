package dev.ballast.resilience.spring.internal.data.ratestore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.policy.ratelimit.Rate;
import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import io.github.bucket4j.distributed.remote.MutableBucketEntry;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** Instances of two releases draw on one bucket during a roll-out, so these bytes must not change. */
class StoredFormatTest {

    /** Five permits a second, of which two were taken at the time 0. */
    private static final String BUCKET = "000000010000000100000001000000010000000000001388000000000000138800000000"
            + "3b9aca000000000000001388008000000000000000000000000003000000010000000300"
            + "000000000000000000000000000bb800000000000000000000000100000000000007d0";

    private final TakePermits twoCalls =
            new TakePermits(new Rate(5, 1_000_000_000, 5, 0, 1), () -> new RateStore.Order(0, 5, 0, new long[2]));

    @Test
    void aBucketIsWrittenAsItAlwaysWas() {
        MutableBucketEntry entry = new MutableBucketEntry((byte[]) null);
        twoCalls.execute(entry, 0);

        assertThat(HexFormat.of().formatHex(entry.getStateBytes(TakePermits.FORMAT)))
                .isEqualTo(BUCKET);
    }

    @Test
    void aStoredBucketIsRead() {
        MutableBucketEntry entry = new MutableBucketEntry(HexFormat.of().parseHex(BUCKET));

        assertThat(twoCalls.execute(entry, 0).getData().left()).isEqualTo(1);
    }
}
