package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.property;
import static dev.ballast.resilience.manual.properties.Check.setting;

import java.util.List;
import org.springframework.web.client.RestClient;

/** Policies for outgoing requests. The application calls itself, and tells whether the request had a time limit. */
final class HostChecks {

    private HostChecks() {}

    static List<Check> all() {
        return List.of(
                property("resilience.client.policies", List.of("time-limit", "retry"))
                        .in(Group.SHEDDING)
                        .changes(HostChecks::whatARequestCarries, "no deadline", "a deadline"),
                setting("hosts", List.of("127.0.0.1", "*.example.test"), Services.Retried.class)
                        .given("beans", "hosts-service")
                        .given("policies", "time-limit")
                        .given("time-limit.attempt", "10s")
                        .in(Group.SLOW_REDIS)
                        .changes(HostChecks::whatARequestCarries, "no deadline", "a deadline"));
    }

    private static String whatARequestCarries(Subject subject) {
        return subject.application()
                .bean(RestClient.Builder.class)
                .build()
                .get()
                .uri(subject.application().address("/ping"))
                .retrieve()
                .body(String.class);
    }
}
