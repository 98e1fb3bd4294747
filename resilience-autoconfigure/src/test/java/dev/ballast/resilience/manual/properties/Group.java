package dev.ballast.resilience.manual.properties;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Checks that share an application. A check leaves {@link #COMMON} only if it would disturb another, or needs a property
 * that another is testing.
 */
enum Group {
    COMMON(List.of(Notation.YAML, Notation.CAMEL_CASE, Notation.VARIABLES), "resilience.defaults.policies=retry"),
    SWITCHED_OFF(List.of(Notation.YAML)),
    REAL_THREADS(List.of(Notation.VARIABLES), "resilience.shedding.max-concurrent=1"),
    SHEDDING(List.of(Notation.CAMEL_CASE), "resilience.shedding.enabled=true"),
    ONE_SLOT(
            List.of(Notation.VARIABLES_WITH_UNDERSCORES),
            "resilience.shedding.enabled=true",
            "resilience.shedding.max-concurrent=1",
            "resilience.server.exclude-paths=/orders/**",
            "resilience.outlier-ejection.enabled=true"),
    FULL_SERVER(
            List.of(Notation.PROPERTIES), "resilience.shedding.enabled=true", "resilience.shedding.max-concurrent=1"),
    REDIS(List.of(Notation.YAML), "resilience.idempotency.store=redis"),
    SLOW_REDIS(
            List.of(Notation.PROPERTIES),
            "resilience.idempotency.store=redis",
            "resilience.shedding.enabled=true",
            "resilience.shedding.max-concurrent=1",
            "resilience.shedding.trusted-callers=127.0.0.1",
            "resilience.server.exclude-paths=/orders/**");

    /** An application is started for each. */
    final List<Notation> notations;
    /** Properties that hold with and without those under test. */
    final Map<String, Object> given = new TreeMap<>();

    Group(List<Notation> notations, String... assignments) {
        this.notations = notations;
        Stream.of(assignments).map(each -> each.split("=", 2)).forEach(pair -> given.put(pair[0], pair[1]));
    }

    Set<Starter> starters() {
        return switch (this) {
            case COMMON -> Set.of(Starter.JDBC);
            case SWITCHED_OFF, FULL_SERVER -> Set.of();
            case SHEDDING, ONE_SLOT -> Set.of(Starter.LOAD_BALANCER);
            case REDIS -> Set.of(Starter.REDIS, Starter.JDBC);
            case SLOW_REDIS, REAL_THREADS -> Set.of(Starter.REDIS);
        };
    }
}
