package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.setting;
import static dev.ballast.resilience.manual.properties.Subject.OUTAGE;

import java.util.List;
import java.util.concurrent.Callable;

/** Their group lists the retry as the default policy. */
final class ListingChecks {
    private ListingChecks() {}

    static List<Check> all() {
        return List.of(
                setting("beans", List.of("beans-service#call"), Bare.class)
                        .changes(subject -> subject.attempts(OUTAGE), 1, 3),
                setting("policies", List.of("breaker", "bulkhead"), Bare.class)
                        .given("beans", "policies-service")
                        .changes(subject -> subject.attempts(OUTAGE), 3, 1));
    }

    static class Bare implements Services.Blocking {
        @Override
        public String call(String key, Callable<String> work) throws Exception {
            return work.call();
        }
    }
}
