package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.property;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.scope.Scope;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.web.client.RestClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Deadlines, and what a response tells its caller. */
final class ServerChecks {
    private ServerChecks() {}

    static List<Check> all() {
        return List.of(
                property("resilience.deadline.default", "2s")
                        .on(Services.LimitedToTenSeconds.class)
                        .changes(ServerChecks::timeOfARequestWithSlowWork, ofSeconds(10), ofSeconds(2)),
                property("resilience.deadline.accept", List.of("x-envoy-expected-rq-timeout-ms", "grpc-timeout"))
                        .changes(
                                subject -> subject.application()
                                        .get("/ping", "grpc-timeout", "0m")
                                        .statusCode(),
                                200,
                                504),
                property("resilience.server.exclude-paths", List.of("/livez", "/internal/**"))
                        .changes(
                                subject -> subject.application()
                                        .get("/internal/ping", "X-Deadline-Ms", "0")
                                        .statusCode(),
                                504,
                                200),
                property("resilience.client.deadline-hosts", List.of("prices", "reviews"))
                        .on(Services.LimitedToTenSeconds.class)
                        .changes(ServerChecks::whatAnotherHostIsSent, "a deadline", "no deadline"),
                property("resilience.client.degraded-hosts", List.of("catalog", "reviews"))
                        .on(Services.WithFallback.class)
                        .changes(ServerChecks::cachingAfterADegradedReply, List.of("no-store"), List.of()),
                property("resilience.server.name-dependencies", "true")
                        .on(Services.FivePermits.class)
                        .changes(ServerChecks::aRejectionNamesTheDependency, false, true),
                property("resilience.hooks.reactor-schedulers", "false")
                        .changes(ServerChecks::requestFollowsOntoAScheduler, "true", "false"),
                property("resilience.hooks.logback", "false")
                        .on(Services.WithFallback.class)
                        .changes(ServerChecks::mdcOfALogLine, "hooks-logback-service", "no entry"),
                property("resilience.degradation.header", "true")
                        .on(Services.WithFallback.class)
                        .changes(ServerChecks::reasonsInTheHeader, List.of(), List.of("degradation-header-service")));
    }

    private static Duration timeOfARequestWithSlowWork(Subject subject) {
        return subject.timeOf(() -> subject.application().page(() -> subject.call(subject.taking(ofMinutes(1)))));
    }

    private static String whatAnotherHostIsSent(Subject subject) {
        RestClient client = subject.application().bean(RestClient.Builder.class).build();
        return subject.call(() -> client.get()
                .uri(subject.application().address("/ping"))
                .retrieve()
                .body(String.class));
    }

    private static List<String> cachingAfterADegradedReply(Subject subject) {
        RestClient.RequestHeadersSpec<?> request = subject.application()
                .bean(RestClient.Builder.class)
                .build()
                .get()
                .uri(subject.application().address("/reduced"));
        return subject.application()
                .page(() -> subject.call(() -> request.retrieve().body(String.class)))
                .headers()
                .allValues("Cache-Control");
    }

    private static boolean aRejectionNamesTheDependency(Subject subject) {
        subject.calls(5, Subject.SUCCESS);
        HttpResponse<String> response =
                subject.application().page(() -> subject.service().call("key", Subject.SUCCESS));
        assertThat(response.statusCode()).isEqualTo(503);
        return response.body().contains(subject.dependency());
    }

    private static List<String> reasonsInTheHeader(Subject subject) {
        return subject.application()
                .page(() -> subject.call(Subject.OUTAGE))
                .headers()
                .allValues("X-Degraded");
    }

    private static String requestFollowsOntoAScheduler(Subject subject) {
        return subject.application()
                .page(() -> Mono.fromSupplier(() -> String.valueOf(Scope.current() != null))
                        .subscribeOn(Schedulers.single())
                        .block())
                .body();
    }

    private static String mdcOfALogLine(Subject subject) {
        return subject.application()
                .page(() -> {
                    subject.call(Subject.OUTAGE);
                    LoggerFactory.getLogger(ServerChecks.class).error("A line of a degraded request");
                    return Objects.toString(MDC.get("resilience.degraded"), "no entry");
                })
                .body();
    }
}
