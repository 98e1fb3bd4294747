package dev.ballast.sample;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Prometheus's own query engine, on 70 minutes in each of which the counters grow as they did between two scrapes. */
record Prometheus(Path rules, String earlierScrape, String laterScrape) {
    private static final Pattern SAMPLE = Pattern.compile("(?m)^((?:resilience|degraded)_\\w+)(?:\\{(.*)})? (\\S+)$");

    /** Returns promtool's complaints about the queries that give no data, or nothing if all do. */
    String complaintsAbout(Collection<String> queries, Path directory) throws IOException, InterruptedException {
        Map<String, Object> test = Map.of(
                "interval", "1m",
                "input_series", series(),
                "promql_expr_test", queries.stream().map(Prometheus::hasData).toList());
        Path file = directory.resolve("test.json");
        new ObjectMapper()
                .writeValue(
                        file.toFile(),
                        Map.of("rule_files", List.of(rules.toAbsolutePath().toString()), "tests", List.of(test)));
        return complaintsOfTests(file);
    }

    /** As if the application had not asked for histograms. */
    Prometheus withoutBuckets() {
        return new Prometheus(rules, earlierScrape, laterScrape.replaceAll("(?m)^\\w+_bucket\\{.*$", ""));
    }

    /** Runs a file of promtool's unit tests. Returns nothing if they pass. */
    static String complaintsOfTests(Path file) throws IOException, InterruptedException {
        Process promtool = new ProcessBuilder(
                        Programs.required("promtool").toString(), "test", "rules", file.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(promtool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return promtool.waitFor() == 0 ? "" : "promtool failed: " + output;
    }

    private static Map<String, Object> hasData(String query) {
        // The comparison drops what is not a number, such as 0 / 0.
        return Map.of(
                "expr",
                "count((" + query + ") > -Inf) > bool 0",
                "eval_time",
                "70m",
                "exp_samples",
                List.of(Map.of("labels", "{}", "value", 1)));
    }

    private List<Map<String, String>> series() {
        Map<String, Double> earlier = samples(earlierScrape);
        return samples(laterScrape).entrySet().stream()
                .map(sample -> {
                    boolean counter = sample.getKey().matches("\\w+_(total|count|sum|bucket)\\{.*");
                    double growth = counter ? sample.getValue() - earlier.getOrDefault(sample.getKey(), 0.0) : 0;
                    String values = String.format(Locale.ROOT, "%f+%fx70", sample.getValue(), growth);
                    return Map.of("series", sample.getKey(), "values", values);
                })
                .toList();
    }

    private static Map<String, Double> samples(String scrape) {
        return SAMPLE.matcher(scrape)
                .results()
                .collect(Collectors.toMap(
                        line -> line.group(1) + "{job=\"shop\"," + (line.group(2) == null ? "" : line.group(2)) + "}",
                        line -> Double.parseDouble(line.group(3))));
    }
}
