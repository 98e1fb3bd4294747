package dev.ballast.resilience.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class EpisodeTest {
    private static final Degradation MISSING =
            new Degradation("reviews", "reviews", Dimension.COMPLETENESS, "timeout", "max-attempts", false, false);
    private static final Degradation STALE =
            new Degradation("reviews", "reviews", Dimension.FRESHNESS, "breaker-open", null, true, false);

    private final Logger logger = (Logger) LoggerFactory.getLogger(EpisodeLog.LOG.getName());
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private final VirtualTime time = new VirtualTime(Long.MAX_VALUE - 3 * Nanos.SECOND);
    private final Instant start = time.now();
    private Ledger ledger = new Ledger(time.platform(1), LedgerSettings.DEFAULTS, Classifier.builtIn());

    @BeforeEach
    void captureLog() {
        log.start();
        logger.setLevel(Level.INFO);
        logger.setAdditive(false);
        logger.addAppender(log);
    }

    @AfterEach
    void releaseLog() {
        logger.detachAppender(log);
        logger.setAdditive(true);
        logger.setLevel(null);
    }

    @Test
    void endsWhenTheDependencyHasAnsweredWellForTheQuietPeriod() {
        degrade(MISSING);
        pass(2);
        degrade(MISSING);
        pass(10);
        answer();

        time.advance(Duration.ofSeconds(5).minusNanos(1));
        assertThat(ledger.activeReasons()).containsExactly("reviews");
        time.advance(Duration.ofNanos(1));

        assertThat(ledger.active()).isEmpty();
        assertThat(ledger.recent())
                .extracting(Episode::since, Episode::lastSeen, Episode::until, Episode::count)
                .containsExactly(tuple(start, start.plusSeconds(2), start.plusSeconds(12), 2L));
    }

    @Test
    void logsOneLineAtEachEndWithoutReadersAndThenStopsItsTimer() {
        IntStream.range(0, 1000).forEach(i -> degrade(MISSING));
        pass(59);
        answer();
        pass(4);
        assertThat(lines()).hasSize(1);
        pass(1);

        assertThat(lines())
                .containsExactly(
                        "Degradation started: reason=reviews dependency=reviews dimension=COMPLETENESS cause=timeout retries-stopped=max-attempts",
                        "Degradation ended: reason=reviews lasted=59s count=1000");
        assertThat(time.step()).isFalse();
    }

    @Test
    void silenceEndsNothingAndIsSaidToBeSilence() {
        answer();
        degrade(MISSING);
        pass(9);
        assertThat(ledger.active()).extracting(Episode::noCallsSince).containsExactly((Instant) null);

        pass(3600);

        assertThat(ledger.active()).extracting(Episode::noCallsSince).containsExactly(start);
        assertThat(ledger.recent()).isEmpty();
        assertThat(ledger.activeReasons())
                .as("what an application may steer by")
                .isEmpty();
    }

    @Test
    void aReasonFromDownstreamEndsOnlyWithAReplyThatLacksIt() {
        for (int i = 0; i < 3; i++) {
            degrade(Degradation.reportedBy("reviews", "reviews/stars"));
            if (i == 0) {
                degrade(Degradation.reportedBy("reviews", "reviews/photos"));
            }
            answer();
            pass(20);
        }

        assertThat(ledger.recent()).extracting(Episode::reason).contains("reviews/photos");
        assertThat(ledger.activeReasons()).containsExactly("reviews/stars");
    }

    @Test
    void aFlappingDependencyStaysOneEntry() {
        for (int i = 0; i < 100; i++) {
            degrade(i % 2 == 0 ? MISSING : STALE);
            answer();
            pass(4);
        }

        assertThat(ledger.recent()).isEmpty();
        assertThat(ledger.active()).singleElement().satisfies(episode -> {
            assertThat(episode.uses())
                    .containsOnly(entry(Dimension.COMPLETENESS, 50L), entry(Dimension.FRESHNESS, 50L));
            assertThat(episode.cause()).isEqualTo("breaker-open");
            assertThat(episode.drill()).isTrue();
        });
        assertThat(lines()).hasSize(1);
    }

    @Test
    void answersFromBeforeTheLatestUseOrFromAnotherDependencyDoNotEndIt() {
        degrade(MISSING);
        answer();
        degrade(MISSING);
        ledger.health("prices").answered("find", time.nanoTime());
        pass(30);

        assertThat(ledger.activeReasons()).containsExactly("reviews");
    }

    @Test
    void anAnswerThatCrossesTheLastUseDoesNotHideTheAnswersAfterIt() {
        Queue<Runnable> duringNextReading = new ArrayDeque<>();
        ledger = new Ledger(new Clock() {
            @Override
            public long nanoTime() {
                long reading = time.nanoTime();
                if (!duringNextReading.isEmpty()) {
                    duringNextReading.remove().run();
                }
                return reading;
            }

            @Override
            public Instant now() {
                return time.now();
            }
        });
        degrade(MISSING);
        duringNextReading.add(() -> {
            pass(1);
            degrade(MISSING);
        });
        answer();
        assertThat(ledger.activeReasons()).containsExactly("reviews");

        answer();
        pass(5);

        assertThat(ledger.active()).isEmpty();
    }

    @Test
    void theLastCallsOfADrillKeepItsMarkAndAnOutageAfterItDoesNot() {
        degrade(STALE);
        pass(1);
        degrade(MISSING);
        assertThat(ledger.active()).extracting(Episode::drill).containsExactly(true);

        pass(4);
        degrade(MISSING);
        assertThat(ledger.active()).extracting(Episode::drill).containsExactly(false);
    }

    @Test
    void aUseAfterAnEndThatNobodyNoticedStartsANewEntry() {
        ledger = new Ledger(time.platform(1), LedgerSettings.DEFAULTS, Classifier.builtIn());
        degrade(MISSING);
        answer();
        pass(6);
        degrade(MISSING);

        assertThat(ledger.active()).extracting(Episode::since).containsExactly(start.plusSeconds(6));
        assertThat(ledger.recent()).extracting(Episode::until).containsExactly(start);
    }

    @Test
    void notesAreListedByDimensionAndEndAfterAMinute() {
        Arrays.stream(Dimension.values()).forEach(dimension -> degrade(Degradation.noted("search", dimension)));

        assertThat(ledger.active()).extracting(Episode::dimension).containsExactly(Dimension.values());
        pass(60);
        assertThat(ledger.active()).isEmpty();
    }

    @Test
    void keepsOnlyTheLatestThatEnded() {
        for (int i = 0; i < EpisodeTracker.MAX_RECENT + 20; i++) {
            degrade(MISSING);
            answer();
            pass(10);
        }

        assertThat(ledger.recent())
                .hasSize(EpisodeTracker.MAX_RECENT)
                .first()
                .extracting(Episode::since)
                .isEqualTo(start.plusSeconds(1190));
    }

    @Test
    void manyDependenciesUnderOneReasonStayBounded() {
        for (int i = 0; i < EpisodeTracker.MAX_ACTIVE + 10; i++) {
            degrade(new Degradation("r" + i % 500, "d" + i, Dimension.SPEED, "timeout", null, false, false));
        }

        assertThat(ledger.active()).hasSize(EpisodeTracker.MAX_ACTIVE);
    }

    @Test
    void aReasonCannotForgeALogLine() {
        degrade(Degradation.noted("a\r\nERROR b" + "x".repeat(10_000), Dimension.SPEED));

        assertThat(lines()).singleElement().asString().contains("a__ERROR b").hasSizeLessThan(300);
    }

    @Test
    void aListenerThatThrowsHindersNobody() {
        List<String> heard = new ArrayList<>();
        ledger.listen(new LedgerListener() {
            @Override
            public void started(Episode episode) {
                throw new IllegalStateException();
            }
        });
        ledger.listen(new LedgerListener() {
            @Override
            public void started(Episode episode) {
                heard.add(episode.reason());
            }
        });

        degrade(MISSING);

        assertThat(heard).containsExactly("reviews");
    }

    private void degrade(Degradation degradation) {
        ledger.degraded(degradation, true, time.nanoTime());
    }

    private void answer() {
        ledger.health("reviews").answered("find", time.nanoTime());
    }

    private void pass(int seconds) {
        time.advance(Duration.ofSeconds(seconds));
    }

    /** Ledgers of other tests may still be ending their episodes on their own threads. */
    private List<String> lines() {
        synchronized (log) {
            return log.list.stream()
                    .filter(event ->
                            event.getThreadName().equals(Thread.currentThread().getName()))
                    .map(ILoggingEvent::getFormattedMessage)
                    .toList();
        }
    }
}
