package dev.ballast.sample;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped Grafana dashboard and Prometheus rules, against what the shop really exports during an incident. */
@Tag("slow")
class MonitoringTest extends RunningShop {
    private static final Path RULES = Path.of("../monitoring/prometheus-rules.yml");
    private static final Path DASHBOARD = Path.of("../monitoring/grafana-dashboard.json");
    private static final String SELECTOR = "(?<![\\w:])((?:job_\\w+:)?(?:resilience|degraded)_[\\w:]+(?:\\{[^}]*})?)";

    @TempDir
    Path directory;

    private Prometheus prometheus;

    @BeforeEach
    void scrapeBeforeAndAfterAnIncident() {
        String before = shop.get("/actuator/prometheus").text();
        shop.get("/products/sku-1");
        ballast.fail("reviews");
        Visitor.crowd(1, 20, () -> shop.get("/products/sku-1"));
        override("personalization", "blocked", "true");
        override("prices", "observe", "retry");
        ballast.fail("prices");
        shop.get("/products/sku-1");
        inFlight.awaitNone();
        prometheus =
                new Prometheus(RULES, before, shop.get("/actuator/prometheus").text());
    }

    @Test
    void everyPanelHasDataAndTheLabelsOfItsLegend() throws Exception {
        Set<String> queries = new LinkedHashSet<>();
        for (JsonNode target : targets()) {
            String query = queryOf(target);
            queries.add(query);
            queries.addAll(matches(SELECTOR, query));
            for (String label :
                    matches("\\{\\{ *(\\w+) *}}", target.path("legendFormat").asText())) {
                queries.add("(" + query + ") unless on (" + label + ") vector(1)");
            }
        }

        assertThat(prometheus.complaintsAbout(queries, directory)).isEmpty();
    }

    @Test
    void theSlowAttemptsAreAPercentileWithBucketsAndAMaximumWithout() throws Exception {
        String query = targets().stream()
                .map(MonitoringTest::queryOf)
                .filter(each -> each.contains("_bucket"))
                .collect(Collectors.joining());
        String p99 = "(" + query + ") and on (statistic) label_replace(vector(1), 'statistic', 'p99', '', '')";
        String max = p99.replace("'p99'", "'max'");

        assertThat(prometheus.complaintsAbout(List.of(p99, "absent(" + max + ")"), directory))
                .isEmpty();
        assertThat(prometheus.withoutBuckets().complaintsAbout(List.of(max, "absent(" + p99 + ")"), directory))
                .isEmpty();
    }

    @Test
    void everySeriesOfTheRulesExistsAndTheIncidentRaisesItsAlerts() throws Exception {
        String rules = Files.readString(RULES).replaceAll("(?m)^ *(#|summary:).*$", "");
        Set<String> queries = new LinkedHashSet<>(matches(SELECTOR, rules));
        assertThat(queries).contains("resilience_slo_objective", "job_sli:resilience_burn:rate5m");
        queries.add("ALERTS{alertname='BallastAvailabilityBurnsFast', alertstate='firing', severity='page'}");
        queries.add("ALERTS{alertname='BallastCompletenessBurns', alertstate='firing', severity='ticket'}");
        queries.add(
                "ALERTS{alertname='BallastDependencyStaysBlocked', alertstate='firing', dependency='personalization'}");

        assertThat(prometheus.complaintsAbout(queries, directory)).isEmpty();
    }

    @Test
    void aMisspeltNameOrLabelWouldBeNoticed() throws Exception {
        List<String> wrong = List.of(
                "resilience_response_total",
                "resilience_responses_total{outcome='fail'}",
                "sum by (reasons) (degraded_responses_total) unless on (reasons) vector(1)");

        assertThat(prometheus.complaintsAbout(wrong, directory)).contains(wrong);
    }

    private void override(String dependency, String setting, String value) {
        String json = "{\"setting\": \"%s\", \"value\": \"%s\"}".formatted(setting, value);
        assertThat(shop.send("POST", "/actuator/resilience/" + dependency, json).status())
                .isEqualTo(200);
    }

    private static String queryOf(JsonNode target) {
        return target.required("expr")
                .asText()
                .replace("$job", "shop")
                .replace("$__rate_interval", "5m")
                .replace("$__range", "1h");
    }

    private static List<JsonNode> targets() throws IOException {
        List<JsonNode> targets = new ObjectMapper().readTree(DASHBOARD.toFile()).findParents("expr");
        assertThat(targets).hasSizeGreaterThan(10);
        return targets;
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
