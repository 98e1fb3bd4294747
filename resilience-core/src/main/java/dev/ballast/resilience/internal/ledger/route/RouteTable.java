package dev.ballast.resilience.internal.ledger.route;

import dev.ballast.resilience.internal.ledger.slo.MinuteSteps;
import dev.ballast.resilience.internal.scope.Route;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** The routes that have had a response: at most 1,000, and one for all the others. */
public final class RouteTable {
    public static final int MAX_ROUTES = 1000;

    private final BoundedTable<Route, RouteCounts> routes;
    private final Consumer<RouteCounts> appeared;

    public RouteTable(MinuteSteps steps, Consumer<RouteCounts> appeared) {
        this.routes = new BoundedTable<>(MAX_ROUTES, Route.OTHER, route -> new RouteCounts(route, steps));
        this.appeared = appeared;
    }

    public RouteCounts of(Route route) {
        RouteCounts counts = routes.of(route);
        if (counts.isNew()) {
            appeared.accept(counts);
        }
        return counts;
    }

    /** By pattern, and then by method. */
    public List<RouteCounts> all() {
        return routes.all().values().stream()
                .sorted(Comparator.comparing(
                        RouteCounts::route, Comparator.comparing(Route::pattern).thenComparing(Route::method)))
                .toList();
    }

    /** The routes themselves stay, since meters hold them. */
    public void reset() {
        routes.all().values().forEach(RouteCounts::reset);
    }
}
