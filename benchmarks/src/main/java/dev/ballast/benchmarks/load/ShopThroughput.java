package dev.ballast.benchmarks.load;

import dev.ballast.benchmarks.load.Customers.Counts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;

/**
 * The healthy shop's throughput with Ballast and with {@code resilience.enabled=false}. Both run all the time and take
 * the load in turns, first one and then the other going first, so that a drift of the machine favours neither.
 */
public final class ShopThroughput {
    private static final Map<String, String> DEFAULTS = Map.of(
            "jar",
            "sample-app/target/sample-app.jar",
            "clients",
            "16",
            "warm-up",
            "240s",
            "rounds",
            "120",
            "round",
            "1s");

    private record Turn(Counts counts, double seconds, Duration cpu) {
        double perSecond() {
            return counts.total() / seconds;
        }
    }

    private ShopThroughput() {}

    public static void main(String[] args) throws Exception {
        Arguments arguments = new Arguments(args, DEFAULTS);
        int clients = arguments.count("clients");
        int rounds = arguments.count("rounds");
        Duration round = arguments.duration("round");
        Duration warmUp = arguments.duration("warm-up");
        Goals.print("%s%n", arguments);
        List<Turn> with = new ArrayList<>();
        List<Turn> without = new ArrayList<>();
        try (Server on = Server.shop("shop-on", arguments.text("jar"));
                Server off = Server.shop("shop-off", arguments.text("jar"), "--resilience.enabled=false")) {
            for (int part = 0; part < 3; part++) {
                turn(on, clients, warmUp.dividedBy(3));
                turn(off, clients, warmUp.dividedBy(3));
            }
            for (int i = 0; i < rounds; i++) {
                if (i % 2 == 0) {
                    with.add(turn(on, clients, round));
                }
                without.add(turn(off, clients, round));
                if (i % 2 == 1) {
                    with.add(turn(on, clients, round));
                }
            }
        }
        report(with, without);
    }

    private static Turn turn(Server shop, int clients, Duration length) throws Exception {
        Duration cpu = shop.cpuTime();
        long start = System.nanoTime();
        Customers customers =
                Customers.start(clients, 1, random -> shop.get("/products/sku-" + (1 + random.nextInt(20))));
        Thread.sleep(length.toMillis());
        Counts counts = customers.stop();
        return new Turn(
                counts, (System.nanoTime() - start) / 1e9, shop.cpuTime().minus(cpu));
    }

    private static void report(List<Turn> with, List<Turn> without) {
        Goals.print("| Shop | Pages/s | Slowest round | Fastest round | CPU per page, us |");
        Goals.print("|---|--:|--:|--:|--:|");
        double ratio = print("Ballast", with) / print("`resilience.enabled=false`", without);
        double squares = 0;
        for (int i = 0; i < with.size(); i++) {
            squares += Math.pow(with.get(i).perSecond() / without.get(i).perSecond() - ratio, 2);
        }
        double standardError = Math.sqrt(squares / (with.size() - 1) / with.size());
        long incomplete = incomplete(with) + incomplete(without);

        Goals goals = new Goals();
        Goals.print("");
        goals.check(incomplete == 0, "%d pages were degraded or failed (goal: none)", incomplete);
        goals.check(
                ratio >= 0.98,
                "throughput is %.1f%% of that without Ballast, standard error %.1f (goal: 98%%)",
                100 * ratio,
                100 * standardError);
        goals.exit();
    }

    /** Returns the mean rate. */
    private static double print(String shop, List<Turn> turns) {
        DoubleSummaryStatistics rates =
                turns.stream().mapToDouble(Turn::perSecond).summaryStatistics();
        long pages = turns.stream().mapToLong(turn -> turn.counts().total()).sum();
        long cpuNanos = turns.stream().mapToLong(turn -> turn.cpu().toNanos()).sum();
        Goals.print(
                "| %s | %.0f | %.0f | %.0f | %.0f |",
                shop, rates.getAverage(), rates.getMin(), rates.getMax(), cpuNanos / 1e3 / pages);
        return rates.getAverage();
    }

    private static long incomplete(List<Turn> turns) {
        return turns.stream()
                .mapToLong(turn -> turn.counts().degraded() + turn.counts().failed())
                .sum();
    }
}
