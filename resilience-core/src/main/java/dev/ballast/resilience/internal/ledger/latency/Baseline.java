package dev.ballast.resilience.internal.ledger.latency;

import dev.ballast.resilience.internal.time.Nanos;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What is usual for a dependency, judged from its latest 120 rounds. A round is one or more periods, with at least 100
 * attempts in all. An outage may leave no trace but slow answers, so the figures are medians over the rounds: they hold
 * until it has lasted as long as the health before it. Its owner's lock guards it.
 */
final class Baseline {

    private static final int MAX_ROUNDS = 120;
    private static final int FEWEST_SAMPLES = 100;
    private static final double MOST_FAILURES = 0.1;

    private final Deque<Advice> rounds = new ArrayDeque<>();
    private Tally round = new Tally();
    private long busyBeforeRound;

    /** Takes in a period that is over, at whose end the dependency had been in use for so long in all. */
    void add(Tally period, long busy) {
        if (round.add(period).telling() < FEWEST_SAMPLES) {
            return;
        }
        if (rounds.size() == MAX_ROUNDS) {
            rounds.removeFirst();
        }
        rounds.add(judge(round, busy - busyBeforeRound));
        round = new Tally();
        busyBeforeRound = busy;
    }

    /** The period that is still open counts only until the first round is complete. */
    Advice advice(Tally open, long busy) {
        if (rounds.isEmpty()) {
            return judge(new Tally().add(round).add(open), busy - busyBeforeRound);
        }
        List<Advice.Suggestion> healthy = rounds.stream()
                .filter(Advice.Suggestion.class::isInstance)
                .map(Advice.Suggestion.class::cast)
                .toList();
        if (healthy.size() * 2 >= rounds.size()) {
            return usual(healthy);
        }
        int cut = Collections.frequency(rounds, Advice.Withheld.TIMEOUTS);
        return cut * 2 >= rounds.size() - healthy.size() ? Advice.Withheld.TIMEOUTS : Advice.Withheld.FAILURES;
    }

    private static Advice judge(Tally round, long busy) {
        long telling = round.telling();
        long answers = round.answers.count();
        // An attempt that was cut would have been slower than any answer.
        long rank = Histogram.rankOf(99, answers + round.cut.get());
        if (telling < FEWEST_SAMPLES) {
            return Advice.Withheld.TOO_FEW_SAMPLES;
        }
        if (rank > answers) {
            return Advice.Withheld.TIMEOUTS;
        }
        if (round.failed.get() > telling * MOST_FAILURES) {
            return Advice.Withheld.FAILURES;
        }
        double mean = round.answers.mean();
        // Attempts that began in the round before may have added nothing to this one's busy time.
        double perSecond = answers / Math.max(Math.max(1, mean), busy) * Nanos.SECOND;
        return new Advice.Suggestion(answers, round.answers.atRank(rank), mean, perSecond);
    }

    private static Advice usual(List<Advice.Suggestion> healthy) {
        double usualMean = median(healthy, Advice.Suggestion::mean);
        // A round that is full only because it is slow must not pass for the busiest.
        Advice.Suggestion busiest = Collections.max(
                healthy, Comparator.comparingDouble(each -> each.perSecond() * Math.min(each.mean(), usualMean)));
        return new Advice.Suggestion(
                healthy.stream().mapToLong(Advice.Suggestion::samples).sum(),
                (long) median(healthy, Advice.Suggestion::p99),
                Math.min(busiest.mean(), usualMean),
                busiest.perSecond());
    }

    /** Of two in the middle, the lower. */
    private static double median(List<Advice.Suggestion> rounds, ToDoubleFunction<Advice.Suggestion> figure) {
        return rounds.stream().mapToDouble(figure).sorted().toArray()[(rounds.size() - 1) / 2];
    }
}
