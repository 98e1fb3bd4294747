package dev.ballast.resilience.internal.ledger.latency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.time.Nanos;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AttemptTimesTest {
    private static final long MILLI = 1_000_000;
    private static final Failure CUT =
            Failure.thrown(new TimeoutException(), Verdict.of(FailureKind.TRANSIENT, Verdict.Trait.TIMEOUT));
    private static final Failure DOWN = Failure.thrown(new IOException(), Verdict.of(FailureKind.TRANSIENT));

    private final AttemptTimes times = new AttemptTimes();
    private final Random random = new Random(15);
    private final PriorityQueue<Running> running = new PriorityQueue<>((a, b) -> Long.signum(a.ends - b.ends));
    // The clock overflows in the first minute.
    private long now = Long.MAX_VALUE - 45 * Nanos.SECOND;
    private long limit = Nanos.FOREVER;
    private double failing;
    private int mostInFlight;

    @Test
    void aPercentileIsAtMostASixteenthTooHigh() {
        for (long nanos = 0; nanos < 7200 * Nanos.SECOND; nanos += nanos / 7 + 1) {
            Histogram histogram = new Histogram();
            histogram.record(nanos, 1);

            assertThat(histogram.atRank(1)).isBetween(nanos, nanos + nanos / 16);
        }
    }

    @Test
    void recentLatencyIsThatOfTheLastMinuteAtMost() {
        traffic(100, 50, () -> 500);
        traffic(70, 200, () -> 1 + 99 * random.nextDouble());

        RecentLatency recent = times.recent(now);
        assertThat(recent.perSecond()).isCloseTo(200, within(6.0));
        assertThat(recent.p50()).isBetween(49 * MILLI, 55 * MILLI);
        assertThat(recent.p90()).isBetween(89 * MILLI, 97 * MILLI);
        assertThat(recent.max()).isBetween(recent.p99(), 107 * MILLI);
        assertThat(times.recent(now + 60 * Nanos.SECOND).samples()).isZero();
    }

    @Test
    void aFloodOfQuickAttemptsIsSampledButEverySlowOneCountsAndTheSinkHearsOfAll() {
        LongAdder heard = new LongAdder();
        times.addSink(this, (outcome, nanos) -> heard.increment());

        for (int call = 1; call <= 1_000_000; call++) {
            long takes = call == 900_000 ? 50 * MILLI : 1000;
            times.record(null, now, times.busy(), now + takes, false);
            now += takes;
        }

        assertThat(heard.sum()).isEqualTo(1_000_000);
        // Nine standard deviations.
        assertThat(times.recent(now).samples()).isCloseTo(1_000_000, within(70_000L));
        assertThat(times.recent(now).max()).isBetween(50 * MILLI, 54 * MILLI);
        assertThat(suggestion().maxConcurrent()).isEqualTo(12);
    }

    @Test
    void theExampleOfTheManual() {
        Advice.Suggestion suggestion = new Advice.Suggestion(720_000, 121_600_000, 40 * MILLI, 200);

        assertThat(suggestion.timeLimit()).isEqualTo("250ms");
        assertThat(suggestion.maxConcurrent()).isEqualTo(26);
    }

    @ParameterizedTest
    @CsvSource({"1, 100ms", "499, 1s", "1210, 2500ms", "30000, 60s"})
    void aLimitIsRoundedUpAndLeavesRoomForAPause(long p99, String limit) {
        assertThat(new Advice.Suggestion(100, p99 * MILLI, MILLI, 1).timeLimit())
                .isEqualTo(limit);
    }

    @Test
    void nothingIsSuggestedFromFewerThanAHundredAttemptsHoweverRareTheyAre() {
        for (int i = 0; i < 100; i++) {
            assertThat(times.advice(now)).isEqualTo(Advice.Withheld.TOO_FEW_SAMPLES);
            begin(200 * MILLI);
            passUntil(now + 600 * Nanos.SECOND);
        }

        assertThat(suggestion().timeLimit()).isEqualTo("410ms");
        assertThat(suggestion().maxConcurrent()).isEqualTo(12);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 50, 200, 1000})
    void theBulkheadFollowsLittlesLawAndWouldHaveRejectedNothing(int perSecond) {
        traffic(120, perSecond, this::usual);

        double inFlight = perSecond * 0.040;
        assertThat(suggestion().maxConcurrent())
                .isGreaterThanOrEqualTo(mostInFlight)
                .isCloseTo((int) (2 * inFlight + 10), within(3 + (int) (inFlight / 10)));
    }

    @Test
    void aFanOutCountsAtItsOwnRate() {
        for (int page = 0; page < 30; page++) {
            IntStream.range(0, 50).forEach(call -> begin((20 + random.nextInt(10)) * MILLI));
            passUntil(now + 5 * Nanos.SECOND);
        }

        assertThat(suggestion().maxConcurrent()).isBetween(50, 110);
    }

    @Test
    void theBulkheadIsSizedForTheBusiestTimeAndOutlastsSilence() {
        traffic(60, 500, this::usual);
        traffic(600, 10, this::usual);
        now += 86_400 * Nanos.SECOND;

        assertThat(suggestion().maxConcurrent()).isBetween(48, 54);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slow", "hung", "down", "quick"})
    void anOutageLeavesTheSuggestionsAsTheyWere(String kind) {
        traffic(300, 100, this::usual);
        Advice.Suggestion healthy = suggestion();
        limit = kind.equals("hung") ? Nanos.SECOND : Nanos.FOREVER;
        failing = kind.equals("down") ? 0.9 : 0;

        traffic(240, 100, () -> kind.equals("quick") ? 0.01 : 5000);

        assertThat(suggestion().p99()).isCloseTo(healthy.p99(), within(healthy.p99() / 8));
        assertThat(suggestion().maxConcurrent()).isCloseTo(healthy.maxConcurrent(), within(1));
    }

    @Test
    void aLastingChangeIsFollowedWithinAnHour() {
        traffic(4000, 5, () -> 100);
        traffic(1900, 5, () -> 1000);

        assertThat(suggestion().timeLimit()).isEqualTo("2100ms");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 600})
    void aLimitThatCutsTheTailHidesThePercentile(int seconds) {
        limit = 80 * MILLI;

        traffic(seconds, 50, this::usual);

        assertThat(times.advice(now)).isEqualTo(Advice.Withheld.TIMEOUTS);
        assertThat(times.recent(now).timeouts()).isPositive();
    }

    @Test
    void aDependencyThatMostlyFailsSuggestsNothing() {
        failing = 0.5;

        traffic(120, 50, this::usual);

        assertThat(times.advice(now)).isEqualTo(Advice.Withheld.FAILURES);
    }

    @Test
    void aSinkHearsOnceOfEachAttemptAndOfABoundedNumberFromBeforeIt() {
        List<Long> heard = new ArrayList<>();
        IntStream.range(0, 1500).forEach(call -> times.record(null, now, 0, now + 1, false));

        times.addSink(this, (outcome, nanos) -> heard.add(nanos));
        times.addSink(this, (outcome, nanos) -> heard.add(nanos));
        times.record(null, now, 0, now + 2, false);

        assertThat(heard).hasSize(AttemptSinks.MAX_EARLY + 1).endsWith(1L, 2L);
    }

    /** Log-normal milliseconds, with a mean of 40 and a p99 of 113. */
    private double usual() {
        return 35.3 * Math.exp(random.nextGaussian() / 2);
    }

    /** Arrivals at random, whatever is in flight. */
    private void traffic(int seconds, int perSecond, DoubleSupplier millis) {
        long end = now + seconds * Nanos.SECOND;
        while (end - now > 0) {
            begin((long) (millis.getAsDouble() * MILLI));
            passUntil(now + (long) (random.nextExponential() * Nanos.SECOND / perSecond));
        }
    }

    private void begin(long takes) {
        Failure failure = random.nextDouble() < failing ? DOWN : takes > limit ? CUT : null;
        running.add(new Running(now, now + (failure == DOWN ? MILLI : Math.min(takes, limit)), times.busy(), failure));
        mostInFlight = Math.max(mostInFlight, running.size());
    }

    private void passUntil(long time) {
        while (!running.isEmpty() && time - running.peek().ends >= 0) {
            Running attempt = running.remove();
            times.record(attempt.failure, attempt.began, attempt.busy, attempt.ends, false);
        }
        now = time;
    }

    private Advice.Suggestion suggestion() {
        return (Advice.Suggestion) times.advice(now);
    }

    private record Running(long began, long ends, long busy, Failure failure) {}
}
