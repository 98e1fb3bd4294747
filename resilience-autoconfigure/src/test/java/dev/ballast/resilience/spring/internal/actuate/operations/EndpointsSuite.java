package dev.ballast.resilience.spring.internal.actuate.operations;

import static dev.ballast.resilience.spring.internal.actuate.operations.Served.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Settings;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.util.StringUtils;

/** What an operator sees over HTTP, on either web stack. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class EndpointsSuite {
    final Rig rig = new Rig();
    final Pipeline<Callable<Object>> reviews = rig.method(
            "reviews",
            Settings.NONE
                    .with(DependencySettings.RUNBOOK, "https://wiki.example.com/reviews")
                    .with(DependencySettings.USER_SEES, "No reviews")
                    .with(DependencySettings.AVAILABILITY, 0.99)
                    .with(BreakerPolicy.PROBES, 2, "@CircuitBreaker on reviews.get0()"),
            FallbackPolicy.DEGRADABLE,
            BreakerPolicy.BREAKER,
            BulkheadPolicy.BULKHEAD);
    final Pipeline<Callable<Object>> prices = rig.method("com.acme.Prices", RetryPolicy.RETRY, BreakerPolicy.BREAKER);
    Served served;

    abstract WebApplicationType stack();

    abstract List<String> properties();

    /** The path of the actuator. */
    abstract String root();

    abstract String dashboard();

    @BeforeAll
    void start() {
        List<String> all = new ArrayList<>(properties());
        all.addAll(List.of(
                Served.EXPOSE_ALL,
                "spring.jackson.property-naming-strategy=SNAKE_CASE",
                "management.endpoint.drills.access=unrestricted",
                "management.endpoint.resilience.access=unrestricted",
                "management.endpoint.health.probes.enabled=true",
                "management.endpoint.health.show-details=always"));
        served = new Served(rig, stack(), all.toArray(String[]::new));
    }

    @AfterAll
    void stop() {
        served.close();
    }

    @BeforeEach
    void forget() {
        rig.engine.reset();
    }

    @Test
    void anOverrideShowsItsSourceAndItsEndAndCanBeRemoved() {
        String path = root() + "/resilience/reviews";
        String until =
                rig.time.now().plusSeconds(1800).truncatedTo(ChronoUnit.SECONDS).toString();

        served.post(path, "{\"setting\": \"bulkhead.maxConcurrent\", \"value\": 7, \"duration\": \"30m\"}");
        JsonNode blocked = Served.json(served.post(path, "{\"setting\": \"blocked\", \"value\": true}"));

        assertThat(blocked.at("/settings/bulkhead.max-concurrent"))
                .isEqualTo(Rig.json(Map.of("value", 7, "source", "override", "by", "anonymous", "until", until)));
        assertThat(blocked.get("overrides").findValuesAsText("setting"))
                .containsExactly("bulkhead.max-concurrent", "blocked");
        assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo(Rig.FALLBACK);
        assertThat(read("/degradations").at("/active/0/cause").asText()).isEqualTo("blocked");

        served.post(path, "{\"setting\": \"blocked\"}");
        assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo("answer");
        rig.pass(1800);
        assertThat(read("/resilience/reviews").at("/state/bulkhead/limit").asInt())
                .isEqualTo(50);
    }

    @Test
    void anObservedBreakerShowsApartFromOneThatIsEnforced() {
        String path = root() + "/resilience/reviews";
        served.post(path, "{\"setting\": \"observe\", \"value\": \"breaker, bulkhead\"}");
        long before =
                read("/resilience/reviews").at("/state/observed/breaker-open").asLong();

        Rig.repeat(25, reviews, Rig.DOWN);
        JsonNode observed = read("/resilience/reviews");

        assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo("answer");
        assertThat(observed.at("/state/observing")).isEqualTo(Rig.json(List.of("breaker", "bulkhead")));
        assertThat(observed.at("/methods/0/observing")).isEqualTo(observed.at("/state/observing"));
        assertThat(observed.at("/state/observed/breaker-open").asLong()).isEqualTo(before + 5);
        assertThat(observed.at("/state/observedBreaker").asText()).isEqualTo("open");
        assertThat(observed.at("/state/breaker"))
                .isEqualTo(Rig.json(Map.of("observed", true, "state", "open", "keys", 0, "openKeys", 0)));
        assertThat(observed.at("/settings/breaker.probes/value").asInt()).isEqualTo(2);
        assertThat(Served.json(served.send("DELETE", path, ""))
                        .at("/state/observedBreaker")
                        .asText())
                .isEqualTo("closed");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{} | Name a setting",
                "{'setting': 'bloked', 'value': 'true'} | Did you mean blocked?",
                "{'setting': 'blocked', 'valeu': 'true'} | There is no field 'valeu'",
                "{'setting': 'blocked', 'value': ['true']} | not a flat JSON object",
                "{'setting': 'blocked', 'value': ''} | leave the value out",
                "{'setting': 'blocked', 'value': 'true', 'duration': '30'} | It has no unit",
                "{'setting': 'blocked', 'value': 'true', 'duration': '0s'} | above zero",
                "{'setting': 'blocked', 'value': 'true', 'duration': '8d'} | at most 7d",
                "{'setting': 'breaker.probes', 'value': '0'} | 1 or more",
                "{'setting': 'breaker.probes', 'value': '${server.port}'} | not a whole number",
                "{'setting': 'hosts', 'value': 'a.test'} | hosts cannot change",
                "{'setting': 'retry.max-attempts', 'value': '2'} | has the policy 'retry'"
            })
    void aBadOverrideIsRefusedWithItsCause(String body, String cause) {
        HttpResponse<String> response = served.post(root() + "/resilience/reviews", body.replace('\'', '"'));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(Served.json(response).get("error").asText()).contains(cause);
        assertThat(read("/resilience/reviews").get("overrides")).isEmpty();
    }

    @Test
    void aDegradationIsActiveAndThenRecent() {
        Instant began = rig.time.now().truncatedTo(ChronoUnit.SECONDS);
        Rig.call(reviews, Rig.DOWN);
        rig.pass(3);
        Rig.call(reviews, Rig.DOWN);

        JsonNode entry = read("/degradations").at("/active/0");

        assertThat(Stream.of(
                                "reason",
                                "dependency",
                                "dimension",
                                "cause",
                                "since",
                                "lastSeen",
                                "count",
                                "runbook",
                                "userSees",
                                "drill")
                        .map(name -> entry.path(name).asText()))
                .containsExactly(
                        "reviews",
                        "reviews",
                        "COMPLETENESS",
                        "error",
                        began.toString(),
                        began.plusSeconds(3).toString(),
                        "2",
                        "https://wiki.example.com/reviews",
                        "No reviews",
                        "false");
        assertThat(entry.has("until")).isFalse();

        Rig.call(reviews, Rig.WELL);
        rig.pass(6);

        JsonNode after = read("/degradations");
        assertThat(after.get("active")).isEmpty();
        assertThat(after.at("/recent/0/until").asText())
                .isEqualTo(began.plusSeconds(3).toString());
    }

    @Test
    void burnRatesFollowTheirWindowsAcrossAnIdleGap() {
        Pipeline<Callable<Object>> plain = rig.method("search", FallbackPolicy.DEGRADABLE);
        Rig.repeat(950, plain, Rig.WELL);
        Rig.repeat(49, plain, Rig.DOWN);
        Rig.call(prices, Rig.DOWN);
        rig.pass(600);

        JsonNode reply = read("/completeness");

        assertThat(reply.get("responses"))
                .hasToString("{\"total\":1000,\"complete\":950,\"degraded\":49,\"failed\":1}");
        assertThat(reply.get("availability"))
                .hasToString(
                        "{\"objective\":0.999,\"ratio\":0.999,\"budgetRemaining\":0.0,\"burnRates\":{\"5m\":0.0,\"30m\":1.0,\"1h\":1.0,\"6h\":1.0,\"3d\":1.0}}");
        assertThat(reply.at("/completeness/budgetRemaining").asDouble()).isCloseTo(-3.9, within(0.01));
        assertThat(reply.get("byReason")).hasToString("{\"search\":49}");
        assertThat(reply.get("unattributed")).hasToString("0");
    }

    @Test
    void eachSettingShowsItsSource() {
        JsonNode dependency = read("/resilience/reviews");

        assertThat(dependency.at("/settings/breaker.probes"))
                .hasToString("{\"value\":2,\"source\":\"@CircuitBreaker on reviews.get0()\"}");
        assertThat(dependency.at("/settings/breaker.open-for"))
                .hasToString("{\"value\":\"10s\",\"source\":\"built-in default\"}");
        assertThat(dependency.get("settings").has("throttle.k")).isFalse();
        assertThat(dependency.at("/methods/0/policies")).hasToString("[\"degradable\",\"breaker\",\"bulkhead\"]");
        assertThat(read("/resilience")
                        .at("/dependencies/com.acme.Prices/methods/0/settings/retry.max-attempts/value")
                        .asInt())
                .isEqualTo(3);
        assertThat(read("/resilience/com.acme.Prices").get("criticality").asText())
                .isEqualTo("critical");
    }

    @Test
    void anOpenBreakerEndsByTheClockInTheEndpointAndTheGauge() {
        Rig.repeat(20, reviews, Rig.DOWN);
        assertThat(breaker()).isEqualTo("open");
        assertThat(served.get(root() + "/prometheus").body())
                .contains("resilience_breaker_state{dependency=\"reviews\"} 2.0");

        rig.pass(10);

        assertThat(served.get(root() + "/prometheus").body())
                .contains("resilience_breaker_state{dependency=\"reviews\"} 1.0");
        assertThat(breaker()).isEqualTo("half-open");
    }

    @Test
    void deleteClosesTheBreaker() {
        Rig.repeat(20, reviews, Rig.DOWN);

        HttpResponse<String> reply = served.send("DELETE", root() + "/resilience/reviews", "");

        assertThat(json(reply).at("/state/breaker/state").asText()).isEqualTo("closed");
        assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo("answer");
    }

    @Test
    void healthStaysUpWithEveryBreakerOpen() {
        Rig.repeat(20, prices, Rig.DOWN);
        Rig.repeat(20, reviews, Rig.DOWN);

        for (String probe : List.of("/health", "/health/liveness", "/health/readiness")) {
            assertThat(read(probe).get("status").asText()).isEqualTo("UP");
        }
        JsonNode details = read("/health").at("/components/resilience/details");
        assertThat(details.get("degraded")).hasToString("[\"reviews\"]");
        assertThat(details.get("failing")).hasToString("[\"com.acme.Prices\"]");
        assertThat(details.at("/dependencies/com.acme.Prices/failing").asBoolean())
                .isTrue();
        assertThat(details.findValuesAsText("breaker")).containsExactly("open", "open");
    }

    @Test
    void aDrillIsStartedListedMarkedAndStopped() {
        JsonNode started = json(served.post(
                root() + "/drills/reviews", "{\"fault\":\"off\",\"share\":1.0,\"delay\":\"2s\",\"duration\":\"5m\"}"));

        assertThat(started.get("instance").asText())
                .startsWith(ProcessHandle.current().pid() + "@");
        assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo(Rig.FALLBACK);
        assertThat(read("/drills").at("/active/0/startedBy").asText()).isEqualTo("anonymous");
        assertThat(read("/degradations").at("/active/0/drill").asBoolean()).isTrue();
        assertThat(read("/resilience/reviews").at("/state/drill").asBoolean()).isTrue();
        assertThat(read("/health")
                        .at("/components/resilience/details/dependencies/reviews/drill")
                        .asBoolean())
                .isTrue();
        assertThat(served.get(root() + "/prometheus").body())
                .contains("resilience_drill_active{dependency=\"reviews\"} 1.0");

        assertThat(json(served.send("DELETE", root() + "/drills/reviews", ""))
                        .get("stopped")
                        .asBoolean())
                .isTrue();
        assertThat(Rig.call(reviews, Rig.WELL)).isEqualTo("answer");
        assertThat(read("/drills").get("active")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                         | fault is missing
            {"fault":null}                             | fault is missing
            {"fault":"fire"}                           | fault = "fire" is not valid. Use error, latency or off
            {"fault":"latency"}                        | delay is missing
            {"fault":"latency","delay":"soon"}         | delay = "soon" is not valid
            {"fault":"error","share":50}               | share = "50" is not valid
            {"fault":"error","share":0}                | share = "0" is not valid
            {"fault":"error","share":"NaN"}            | share = "NaN" is not valid
            {"fault":"error","duration":300}           | It has no unit
            {"fault":"error","duration":"-5m"}         | above zero
            {"fault":"error","duration":"61m"}         | longer than 1h
            {"fault":"error","duration":"99999999999999999d"} | is not valid
            {"fault":"error","shares":0.01}            | There is no field
            {"fault":                                  | not a flat JSON object
            {"fault":{"kind":"error"}}                 | not a flat JSON object
            ["error"]                                  | not a flat JSON object
            """)
    void aMalformedDrillIsRefusedWithItsCause(String body, String cause) {
        HttpResponse<String> reply = served.post(root() + "/drills/reviews", body);

        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(json(reply).get("error").asText()).contains(cause);
        assertThat(Drill.on(rig.engine.dependency("reviews"))).isNull();
    }

    @Test
    void onlyJsonStartsADrill() {
        String path = root() + "/drills/reviews";

        assertThat(served.send("POST", path + "?fault=off", "").statusCode()).isEqualTo(415);
        assertThat(served.send("POST", path, "fault=off", "Content-Type", "application/x-www-form-urlencoded")
                        .statusCode())
                .isEqualTo(415);
        assertThat(Drill.on(rig.engine.dependency("reviews"))).isNull();
    }

    @Test
    void aDependencyWithoutAFallbackCannotBeSwitchedOff() {
        HttpResponse<String> reply = served.post(root() + "/drills/com.acme.Prices", "{\"fault\":\"off\"}");

        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.body()).contains("com.acme.Prices.get0() has no fallback");
    }

    @Test
    void aNameMayBeSpeltAsInProperties() {
        assertThat(read("/resilience/com-acme-prices").get("name").asText()).isEqualTo("com.acme.Prices");

        served.post(root() + "/drills/com-acme-prices", "{\"fault\":\"error\"}");
        assertThat(read("/drills").findValuesAsText("dependency")).containsExactly("com.acme.Prices");
        served.send("DELETE", root() + "/drills/COM_ACME_PRICES", "");
        assertThat(Rig.call(prices, Rig.WELL)).isEqualTo("answer");

        Rig.repeat(20, reviews, Rig.DOWN);
        served.send("DELETE", root() + "/resilience/Reviews", "");
        assertThat(breaker()).isEqualTo("closed");
    }

    @Test
    void anUnknownDependencyIsNotFound() {
        assertThat(List.of(
                        served.post(root() + "/drills/nobody", "{\"fault\":\"error\"}"),
                        served.send("DELETE", root() + "/drills/nobody", ""),
                        served.send("DELETE", root() + "/resilience/nobody", ""),
                        served.get(root() + "/resilience/nobody")))
                .allSatisfy(reply -> {
                    assertThat(reply.statusCode()).isEqualTo(404);
                    assertThat(reply.body()).contains("no dependency 'nobody'");
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"*/*", "application/json", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"})
    void criticalityIsJsonUnlessMarkdownIsAskedFor(String accept) {
        assertThat(json(served.get(root() + "/criticality", "Accept", accept))
                        .at("/ifAllCritical/downtimeMinutesPerMonth")
                        .asDouble())
                .isEqualTo(432);
        assertThat(served.get(root() + "/criticality", "Accept", "text/markdown")
                        .body())
                .startsWith("# Criticality\n");
    }

    @Test
    void allThatTheDashboardRefersToIsServedBesideIt() {
        HttpResponse<String> page = served.get(dashboard(), "Accept", "text/html");
        assertThat(page.headers().firstValue("Content-Type")).contains("text/html;charset=UTF-8");
        assertThat(page.body())
                .doesNotContain("<style", " style=", " onclick=", "//")
                .doesNotContainPattern("<script(?![^>]* src=)");

        List<URI> files = new ArrayList<>(references(page, "(?:src|href)=\"([^\"#]+)\""));
        Map<String, String> types = Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
        for (int i = 0; i < files.size(); i++) {
            String path = files.get(i).getPath();
            HttpResponse<String> file = served.get(path, "Accept", "*/*");
            assertThat(file.statusCode()).as(path).isEqualTo(200);
            assertThat(file.headers().firstValue("Content-Type").orElseThrow())
                    .startsWith(types.get(StringUtils.getFilenameExtension(path)));
            assertThat(file.body()).doesNotContain("innerHTML");
            references(file, "(?m)^import .* from '([^']+)'").stream()
                    .filter(more -> !files.contains(more))
                    .forEach(files::add);
        }
        assertThat(files).hasSize(18);
        assertThat(served.get(dashboard() + "/Assets.class").statusCode()).isEqualTo(404);
    }

    @Test
    void theDashboardsStateLinksToTheEndpointsThatItWritesTo() {
        Rig.call(reviews, Rig.DOWN);

        JsonNode state = json(served.get(dashboard() + "/state", "Accept", "application/json"));

        assertThat(state.at("/degradations/active/0/reason").asText()).isEqualTo("reviews");
        assertThat(served.get(dashboard() + "/csrf").body()).isEqualTo("{}");
        assertThat(state.at("/lastHour/59/degraded").asInt()).isOne();
        assertThat(served.address(dashboard()).resolve(state.at("/drills/href").asText()))
                .isEqualTo(served.address(root() + "/drills"));
        assertThat(served.address(dashboard())
                        .resolve(state.get("overridesHref").asText()))
                .isEqualTo(served.address(root() + "/resilience"));
        assertThat(json(served.get(dashboard() + "/details?dependency=reviews"))
                        .at("/settings/blocked/source")
                        .asText())
                .isEqualTo("built-in default");
    }

    private static List<URI> references(HttpResponse<String> from, String pattern) {
        return Pattern.compile(pattern)
                .matcher(from.body())
                .results()
                .map(match -> from.uri().resolve(match.group(1)))
                .distinct()
                .toList();
    }

    private String breaker() {
        return read("/resilience/reviews").at("/state/breaker/state").asText();
    }

    private JsonNode read(String path) {
        HttpResponse<String> reply = served.get(root() + path);
        assertThat(reply.statusCode()).as(path).isEqualTo(200);
        return json(reply);
    }
}
