package dev.ballast.resilience.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.ledger.slo.BurnRateWindow;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final VirtualTime time = new VirtualTime();
    private final Ledger ledger = new Ledger(time);

    @Test
    void aResponseCountsOnceAndOnceForEachReason() {
        ledger.callAnswered(List.of(), 0);
        ledger.callAnswered(
                List.of(
                        of("reviews", Dimension.FRESHNESS),
                        of("ads", Dimension.COMPLETENESS),
                        of("reviews", Dimension.COMPLETENESS)),
                0);
        ledger.callFailed(null, 0);

        assertThat(ledger.responses().sinceStart()).isEqualTo(new ResponseTotals(1, 1, 1));
        assertThat(ledger.byReason()).containsOnly(entry("ads", 1L), entry("reviews", 1L));
    }

    @Test
    void whatOnlyTheCallersDeadlineCausedIsInNeitherIndicatorAndIsNotListed() {
        Degradation excused = new Degradation("ads", "ads", Dimension.COMPLETENESS, "timeout", null, false, true);

        ledger.degraded(excused, true, 0);
        ledger.callAnswered(List.of(excused), 0);
        ledger.callAnswered(List.of(excused, of("reviews", Dimension.FRESHNESS)), 0);
        ledger.excused();

        assertThat(ledger.active()).isEmpty();
        assertThat(ledger.excusedCount()).isEqualTo(2);
        assertThat(ledger.responses().sinceStart()).isEqualTo(new ResponseTotals(0, 1, 0));
        assertThat(ledger.byReason()).containsOnlyKeys("reviews");
    }

    @Test
    void aDegradationOutsideAnyResponseIsListedAndCountedApart() {
        ledger.degraded(of("reviews", Dimension.FRESHNESS), false, 0);

        assertThat(ledger.activeReasons()).containsExactly("reviews");
        assertThat(ledger.unattributed()).isEqualTo(1);
        assertThat(ledger.responses().sinceStart()).isEqualTo(ResponseTotals.NONE);
    }

    @Test
    void endlessReasonsFromTheApplicationShareOneEntryAndLeaveRoomForDependencies() {
        for (int i = 0; i < 50_000; i++) {
            Degradation note = Degradation.noted("user-" + i, Dimension.ACCURACY);
            ledger.degraded(note, true, 0);
            ledger.callAnswered(List.of(note), 0);
        }
        ledger.degraded(of("reviews", Dimension.FRESHNESS), true, 0);

        assertThat(ledger.byReason()).hasSize(ReasonRegistry.MAX_OF_NOTES + 1).containsEntry("other", 49_900L);
        assertThat(ledger.activeReasons())
                .hasSize(ReasonRegistry.MAX_OF_NOTES + 2)
                .contains("reviews");
    }

    @Test
    void nothingIsLostWhileEpisodesEndAndWindowsMoveUnderOtherThreads() throws InterruptedException {
        Degradation degradation = of("reviews", Dimension.FRESHNESS);
        List<Thread> threads = Stream.generate(() -> new Thread(() -> {
                    for (int i = 0; i < 20_000; i++) {
                        ledger.degraded(degradation, true, time.nanoTime());
                        ledger.callAnswered(List.of(degradation), time.nanoTime());
                    }
                }))
                .limit(4)
                .toList();
        threads.forEach(Thread::start);
        for (int i = 0; i < 50; i++) {
            ledger.health("reviews").answered("find", time.nanoTime());
            time.advance(Duration.ofMinutes(1));
            assertThat(ledger.active()).hasSizeLessThan(2);
            Thread.yield();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        ledger.health("reviews").answered("find", time.nanoTime());
        time.advance(Duration.ofMinutes(1));

        assertThat(ledger.recent().stream().mapToLong(Episode::count).sum()).isEqualTo(80_000);
        assertThat(ledger.responses().within(BurnRateWindow.HOUR, time.nanoTime()))
                .isEqualTo(new ResponseTotals(0, 80_000, 0));
    }

    @Test
    void aListenerHearsOfEachReasonAndDimensionOnceUntilItLeaves() {
        List<String> heard = new ArrayList<>();
        ledger.expect("reviews", Dimension.FRESHNESS);
        Registration listening = ledger.listen(new LedgerListener() {
            @Override
            public void appeared(DegradationReason reason, Dimension dimension) {
                heard.add(reason.name() + " " + dimension);
            }
        });

        for (Dimension dimension : List.of(Dimension.FRESHNESS, Dimension.ACCURACY, Dimension.ACCURACY)) {
            ledger.callAnswered(List.of(of("reviews", dimension)), 0);
        }
        listening.close();
        ledger.expect("ads", Dimension.SPEED);

        assertThat(heard).containsExactly("reviews FRESHNESS", "reviews ACCURACY");
    }

    @Test
    void aDegradationIsListedAgainAfterAReset() {
        ledger.degraded(of("ads", Dimension.COMPLETENESS), true, time.nanoTime());
        ledger.callFailed(null, time.nanoTime());
        ledger.reset();

        ledger.degraded(of("ads", Dimension.COMPLETENESS), true, time.nanoTime());

        assertThat(ledger.activeReasons()).containsExactly("ads");
        assertThat(ledger.responses().sinceStart()).isEqualTo(ResponseTotals.NONE);
    }

    @Test
    void resetForgetsEverything() {
        Degradation degradation = of("reviews", Dimension.FRESHNESS);
        ledger.degraded(degradation, false, 0);
        ledger.callAnswered(List.of(degradation), 0);
        ledger.excused();
        time.advance(Duration.ofMinutes(10));
        ledger.degraded(degradation, false, time.nanoTime());
        ledger.callAnswered(List.of(), time.nanoTime());

        ledger.reset();

        assertThat(ledger.active()).isEmpty();
        assertThat(ledger.recent()).isEmpty();
        assertThat(ledger.byReason()).isEmpty();
        assertThat(ledger.unattributed() + ledger.excusedCount()).isZero();
        assertThat(ledger.responses().within(BurnRateWindow.FIVE_MINUTES, time.nanoTime()))
                .isEqualTo(ResponseTotals.NONE);
    }

    private static Degradation of(String dependency, Dimension dimension) {
        return new Degradation(dependency, dependency, dimension, "timeout", null, false, false);
    }
}
