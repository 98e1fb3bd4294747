package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.property;
import static dev.ballast.resilience.manual.properties.Check.setting;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.springframework.test.util.ReflectionTestUtils;

/** What operators are shown, and what they may do. */
final class ReportChecks {
    private static final Class<?> OPTIONAL = Services.WithFallback.class;

    private ReportChecks() {}

    // A finding is about a place in the code, so these two are not shared with other checks.
    static class WithoutLimit {
        @Retryable
        public void call() {}
    }

    static class WithLongLimit implements Services.Blocking {
        @Override
        @TimeLimit(total = "10s")
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }

    static List<Check> all() {
        return List.of(
                // These three change the same figure, so each has another application.
                setting("availability", "99%", Services.Retried.class)
                        .changes(ReportChecks::minutesDownAMonth, 0.0, 432.0),
                setting("criticality", "critical", OPTIONAL)
                        .given("availability", "99%")
                        .in(Group.SHEDDING)
                        .changes(ReportChecks::minutesDownAMonth, 0.0, 432.0),
                property("resilience.criticality.infrastructure", "99.9%")
                        .entry("gateway")
                        .in(Group.REAL_THREADS)
                        .changes(ReportChecks::minutesDownAMonth, 0.0, 43.2),
                setting("blocked", "true", Services.Retried.class)
                        .changes(subject -> subject.call(Subject.SUCCESS), "ok", "blocked"),
                setting("observe", List.of("breaker", "rate-limit"), Services.FivePermits.class)
                        .changes(subject -> subject.calls(6, Subject.SUCCESS).get(5), "rate-limited", "ok"),
                setting("user-sees", "Older reviews, or none", OPTIONAL)
                        .changes(subject -> shownInAnOutage(subject, "userSees"), "", "Older reviews, or none"),
                setting("owner", "community team", OPTIONAL)
                        .changes(subject -> shownInAnOutage(subject, "owner"), "", "community team"),
                setting("runbook", "https://wiki.example.com/reviews", OPTIONAL)
                        .changes(
                                subject -> shownInAnOutage(subject, "runbook"), "", "https://wiki.example.com/reviews"),
                property("resilience.degradation.quiet-period", "1m")
                        .on(OPTIONAL)
                        .changes(ReportChecks::degradedAfterTwentyGoodSeconds, false, true),
                property("resilience.slo.availability", "90%")
                        .on(Services.FivePermits.class)
                        .eventually()
                        .changes(subject -> burnRate(subject, "availability", () -> rejection(subject)), 1000L, 10L),
                property("resilience.slo.completeness", "0.8")
                        .on(OPTIONAL)
                        .eventually()
                        .changes(
                                subject -> burnRate(subject, "completeness", () -> subject.call(Subject.OUTAGE)),
                                100L,
                                5L),
                property("resilience.drills.max-duration", "3h")
                        .on(OPTIONAL)
                        .changes(ReportChecks::statusOfATwoHourDrill, 400, 200),
                property("resilience.findings.silenced", List.of("overrun", "no-time-limit:findings-silenced-service"))
                        .on(WithoutLimit.class)
                        .changes(subject -> isReported(subject, "no-time-limit"), true, false),
                property("resilience.findings.concurrency", "20")
                        .on(WithLongLimit.class)
                        .changes(ReportChecks::warnsThatTenCallsASecondCouldTakeAllThreads, false, true));
    }

    private static double minutesDownAMonth(Subject subject) throws IOException {
        return subject.application()
                .actuator("criticality")
                .at("/implied/downtimeMinutesPerMonth")
                .asDouble();
    }

    private static String shownInAnOutage(Subject subject, String field) throws IOException {
        subject.call(Subject.OUTAGE);
        return about(subject, subject.application().actuator("degradations").get("active"))
                .findFirst()
                .orElseThrow()
                .path(field)
                .asText("");
    }

    private static boolean degradedAfterTwentyGoodSeconds(Subject subject) {
        subject.call(Subject.OUTAGE);
        for (int second = 0; second < 20; second++) {
            subject.call(Subject.SUCCESS);
            subject.advance(ofSeconds(1));
        }
        return subject.application().bean(Ballast.class).activeDegradations().contains(subject.dependency());
    }

    private static String rejection(Subject subject) throws Exception {
        subject.calls(5, Subject.SUCCESS);
        return subject.service().call("key", Subject.SUCCESS);
    }

    /** When the only response of the last five minutes was a bad one. */
    private static long burnRate(Subject subject, String indicator, Callable<String> handler) throws IOException {
        subject.advance(ofMinutes(10));
        subject.application().page(handler);
        return Math.round(subject.application()
                .actuator("completeness")
                .at("/" + indicator + "/burnRates/5m")
                .asDouble());
    }

    private static int statusOfATwoHourDrill(Subject subject) {
        String drill = "{\"fault\": \"error\", \"duration\": \"2h\"}";
        return subject.application()
                .send("POST", "/actuator/drills/" + subject.dependency(), drill, "Content-Type", "application/json")
                .join()
                .statusCode();
    }

    private static boolean warnsThatTenCallsASecondCouldTakeAllThreads(Subject subject) throws IOException {
        for (int period = 0; period < 5; period++) {
            subject.calls(10, subject.taking(ofMillis(100)));
            // Its own thread would run it every 15 seconds of real time.
            ReflectionTestUtils.invokeMethod(subject.application().bean("ballastTimeoutCheck"), "run");
        }
        return isReported(subject, "timeout-above-capacity");
    }

    private static boolean isReported(Subject subject, String code) throws IOException {
        return about(subject, subject.application().actuator("resilience").get("findings"))
                .anyMatch(finding -> finding.get("code").asText().equals(code));
    }

    private static Stream<JsonNode> about(Subject subject, JsonNode entries) {
        return entries.valueStream()
                .filter(entry -> entry.path("dependency").asText().equals(subject.dependency()));
    }
}
