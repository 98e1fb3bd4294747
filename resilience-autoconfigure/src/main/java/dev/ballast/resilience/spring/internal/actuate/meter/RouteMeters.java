package dev.ballast.resilience.spring.internal.actuate.meter;

import dev.ballast.resilience.internal.ledger.FailedResponse;
import dev.ballast.resilience.internal.ledger.LedgerListener;
import dev.ballast.resilience.internal.ledger.route.BoundedTable;
import dev.ballast.resilience.internal.ledger.route.RouteCounts;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToDoubleFunction;

/** The meters of routes in one registry: three for each route of the ledger, and at most 1,001 for what failed them. */
final class RouteMeters implements LedgerListener {

    private static final int MAX_CULPRITS = 1000;
    private static final Culprit OTHER = new Culprit(Route.OTHER, "other");

    private final MeterRegistry registry;
    private final Set<Route> routes = ConcurrentHashMap.newKeySet();
    private final BoundedTable<Culprit, LongAdder> failures = new BoundedTable<>(MAX_CULPRITS, OTHER, this::register);

    RouteMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void routeAppeared(RouteCounts counts) {
        if (routes.add(counts.route())) {
            responses(counts, "complete", ResponseTotals::complete);
            responses(counts, "degraded", ResponseTotals::degraded);
            responses(counts, "failed", ResponseTotals::failed);
        }
    }

    @Override
    public void responseFailed(FailedResponse response) {
        RequestScope request = response.request();
        FailedCall culprit = response.culprit();
        if (request != null && culprit != null && !request.marked()) {
            failures.of(new Culprit(response.route(), culprit.dependency())).increment();
        }
    }

    private void responses(RouteCounts counts, String outcome, ToDoubleFunction<ResponseTotals> count) {
        FunctionCounter.builder("resilience.route.responses", counts, known -> count.applyAsDouble(known.totals()))
                .description("Responses of a route, by whether they were complete, degraded or failed")
                .tags(tagsOf(counts.route()).and("outcome", outcome))
                .register(registry);
    }

    private LongAdder register(Culprit culprit) {
        LongAdder count = new LongAdder();
        FunctionCounter.builder("resilience.route.failures", count, LongAdder::doubleValue)
                .description("Failed responses of a route, by the dependency that failed them")
                .tags(tagsOf(culprit.route()).and("dependency", culprit.dependency()))
                .register(registry);
        return count;
    }

    private static Tags tagsOf(Route route) {
        return Tags.of("method", route.method(), "uri", route.pattern());
    }

    private record Culprit(Route route, String dependency) {}
}
