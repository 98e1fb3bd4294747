package dev.ballast.benchmarks.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Runs every scenario, prints the tables, and brings the manual's tables and plots up to date. */
public final class Simulations {

    static final Path PAGE = Path.of("docs", "evaluate", "simulations.md");

    private Simulations() {}

    /** Run it from the repository's root. */
    public static void main(String[] args) throws IOException {
        Report report = run();
        report.tables().forEach((name, table) -> System.out.println(name + "\n\n" + table.markdown()));
        Files.writeString(PAGE, report.fillIn(Files.readString(PAGE)));
        for (Map.Entry<String, Plot> plot : report.plots().entrySet()) {
            Files.writeString(plotFile(plot.getKey()), plot.getValue().svg());
        }
    }

    static Path plotFile(String name) {
        return Path.of("docs", "images", name + ".svg");
    }

    static void quietLogs() {
        LoggerContext logging = (LoggerContext) LoggerFactory.getILoggerFactory();
        logging.getLogger("dev.ballast.resilience").setLevel(Level.ERROR);
        logging.getLogger("io.github.resilience4j").setLevel(Level.ERROR);
    }

    static Report run() {
        quietLogs();
        Report report = new Report();
        Herd.run(report);
        Amplification.run(report);
        BreakerTrips.run(report);
        Throttling.run(report);
        LimitTracking.run(report);
        Overload.run(report);
        Metastable.run(report);
        Hedging.run(report);
        StaleOutage.run(report);
        return report;
    }
}
