package dev.ballast.benchmarks.jmh;

import dev.ballast.resilience.Guard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Times variants that take turns, so that a drift in the machine's speed strikes all alike. Each turn is compared with
 * that of the first variant in the same round.
 *
 * @param rounds for each round, the nanoseconds of a call in each variant
 */
record Turns(List<double[]> rounds) {

    /** Every call must return what is expected. */
    static <X extends Exception> Turns measure(
            List<Guard.Work<?, X>> variants, Object expected, int callsPerTurn, Duration duration) throws X {
        List<double[]> rounds = new ArrayList<>();
        for (long end = System.nanoTime() + duration.toNanos(); System.nanoTime() - end < 0; ) {
            double[] round = new double[variants.size()];
            for (int turn = 0; turn < round.length; turn++) {
                int variant = (turn + rounds.size()) % round.length;
                long began = System.nanoTime();
                for (int i = 0; i < callsPerTurn; i++) {
                    Applications.expect(expected, variants.get(variant).call());
                }
                round[variant] = (System.nanoTime() - began) / (double) callsPerTurn;
            }
            rounds.add(round);
        }
        return new Turns(rounds);
    }

    double nanos(int variant) {
        return median(round -> round[variant]);
    }

    double extraNanos(int variant) {
        return median(round -> round[variant] - round[0]);
    }

    double extraPercent(int variant) {
        return median(round -> 100 * (round[variant] / round[0] - 1));
    }

    private double median(ToDoubleFunction<double[]> figure) {
        return rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
    }
}
