package dev.ballast.benchmarks.simulation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;

/** Runs every {@link Load} behind the shedder and behind its {@link Peer}, and brings the manual's tables up to date. */
public final class LoadMatrix {

    static final Path PAGE = Path.of("docs", "evaluate", "load-matrix.md");

    private static final int SEEDS = 40;
    private static final int SEEDS_TO_CHOOSE_A_PEER = 2;

    private LoadMatrix() {}

    /** Run it from the repository's root. */
    public static void main(String[] args) throws IOException {
        Simulations.quietLogs();
        Report report = new Report();
        Table own = report.table(
                "ballast",
                "Load",
                "Capacity/s",
                "Refused at 50%",
                "At 75%",
                "Goodput at 120%",
                "At 300%",
                "Critical at 300%",
                "Recovery (s)");
        Table peer = report.table(
                "peer",
                "Load",
                "Best configuration",
                "Refused at 50%",
                "At 75%",
                "Goodput at 300%",
                "Critical at 300%");
        Load.ALL.parallelStream()
                .map(LoadMatrix::ballastRow)
                .toList()
                .forEach(row -> own.row(row.toArray(String[]::new)));
        Load.ALL.parallelStream()
                .map(LoadMatrix::peerRow)
                .toList()
                .forEach(row -> peer.row(row.toArray(String[]::new)));
        report.tables().values().forEach(table -> System.out.println(table.markdown()));
        Files.writeString(PAGE, report.fillIn(Files.readString(PAGE)));
    }

    static List<String> ballastRow(Load load) {
        LoadResult result = new LoadResult(load, SEEDS, Door::ballast);
        LoadResult.Overloaded overloaded = result.overloaded(3);
        return List.of(
                load.name(),
                Table.number(load.capacity(), load.capacity() < 1 ? 1 : 0),
                refused(result, 0.5),
                refused(result, 0.75),
                meanAndWorst(result.overloaded(1.2).goodput()),
                meanAndWorst(overloaded.goodput()),
                meanAndWorst(overloaded.critical()),
                Table.number(result.recovery(), 1));
    }

    private static List<String> peerRow(Load load) {
        Peer best = Peer.candidates(load).stream()
                .map(peer -> Map.entry(peer, score(new LoadResult(load, SEEDS_TO_CHOOSE_A_PEER, peer::door))))
                .max(Comparator.comparingDouble(Map.Entry::getValue))
                .orElseThrow()
                .getKey();
        LoadResult result = new LoadResult(load, SEEDS, best::door);
        LoadResult.Overloaded overloaded = result.overloaded(3);
        return List.of(
                load.name(),
                best.description(),
                refused(result, 0.5),
                refused(result, 0.75),
                meanAndWorst(overloaded.goodput()),
                meanAndWorst(overloaded.critical()));
    }

    /** A false refusal weighs as much as lost goodput. */
    private static double score(LoadResult result) {
        return result.overloaded(3).goodput().getAverage() - result.refusedAt(0.75);
    }

    private static String refused(LoadResult result, double level) {
        return Table.number(100 * result.refusedAt(level), 2) + "%";
    }

    private static String meanAndWorst(DoubleSummaryStatistics shares) {
        return Table.percent(shares.getAverage()) + " (" + Table.number(100 * shares.getMin(), 1) + ")";
    }
}
