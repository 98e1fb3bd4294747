package dev.ballast.resilience.spring.internal.actuate.criticality;

import dev.ballast.resilience.internal.ledger.route.DependencyUse;
import dev.ballast.resilience.internal.ledger.route.RouteCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * What one route has been seen to need. Each list is by name.
 *
 * @param measured critical, since they have failed a response of it
 * @param assumed critical for want of evidence: they are not optional, and it has not been seen to do without them
 * @param dispensable the others that it calls
 */
record RouteCriticality(
        String name,
        SortedMap<String, DependencyUse> uses,
        List<String> measured,
        List<String> assumed,
        List<String> dispensable) {

    static RouteCriticality of(RouteCounts route, Set<String> optional) {
        SortedMap<String, DependencyUse> uses = route.dependencies();
        List<String> measured = new ArrayList<>();
        List<String> assumed = new ArrayList<>();
        List<String> dispensable = new ArrayList<>();
        uses.forEach((dependency, use) -> {
            if (use.failed() > 0) {
                measured.add(dependency);
            } else if (optional.contains(dependency) || use.survivedWithoutStaleValue()) {
                dispensable.add(dependency);
            } else {
                assumed.add(dependency);
            }
        });
        return new RouteCriticality(route.route().name(), uses, measured, assumed, dispensable);
    }

    List<String> critical() {
        return Stream.concat(measured.stream(), assumed.stream()).sorted().toList();
    }
}
