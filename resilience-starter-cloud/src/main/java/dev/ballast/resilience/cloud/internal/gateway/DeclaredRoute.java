package dev.ballast.resilience.cloud.internal.gateway;

import dev.ballast.resilience.spring.internal.config.properties.RelaxedNames;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;

/** A route of either gateway, as its properties declare it. */
record DeclaredRoute(String id, List<Filter> filters) {

    /** The key of the first argument in the short form, {@code CircuitBreaker=reviews}. */
    private static final String FIRST_ARGUMENT = "_genkey_0";

    /** Leaves out an id that is an expression, since only the gateway knows its value. */
    List<String> breakerIds() {
        return named("CircuitBreaker")
                .map(breaker -> Stream.of("name", "id", FIRST_ARGUMENT)
                        .map(breaker.arguments()::get)
                        .filter(StringUtils::hasText)
                        .findFirst()
                        .orElse(id))
                .filter(breaker -> StringUtils.hasText(breaker) && !breaker.contains("#{"))
                .toList();
    }

    /** An outer breaker also sees the statuses that an inner one lists. */
    boolean listsStatuses() {
        return named("CircuitBreaker")
                .flatMap(breaker -> breaker.arguments().keySet().stream())
                .anyMatch(key -> RelaxedNames.uniform(key).startsWith("statuscodes"));
    }

    boolean hasRetryFilter() {
        return named("Retry").findAny().isPresent();
    }

    private Stream<Filter> named(String name) {
        return filters.stream().filter(filter -> name.equalsIgnoreCase(filter.name()));
    }

    record Filter(String name, Map<String, String> arguments) {}
}
