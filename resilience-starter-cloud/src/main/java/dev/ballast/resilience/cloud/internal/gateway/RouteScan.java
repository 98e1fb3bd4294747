package dev.ballast.resilience.cloud.internal.gateway;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.cloud.internal.breaker.BreakerRegistry;
import dev.ballast.resilience.cloud.internal.breaker.KnownClients;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.gateway.config.GatewayProperties;
import org.springframework.cloud.gateway.server.mvc.config.GatewayMvcProperties;
import org.springframework.cloud.gateway.server.mvc.config.RouteProperties;

/** Makes the breakers of the routes in properties known at start-up, and reports retries that do not do what they seem to. */
public final class RouteScan implements KnownClients {

    private final BreakerRegistry registry;
    private final Supplier<List<DeclaredRoute>> routes;

    private RouteScan(BreakerRegistry registry, Supplier<List<DeclaredRoute>> routes) {
        this.registry = registry;
        this.routes = routes;
    }

    @Override
    public List<String> prepare() {
        List<String> problems = new ArrayList<>();
        for (DeclaredRoute route : routes.get()) {
            for (String id : route.breakerIds()) {
                try {
                    examine(route, registry.showRoute(id));
                } catch (InvalidSettingsException invalid) {
                    problems.addAll(invalid.problems());
                }
            }
        }
        return problems;
    }

    private static void examine(DeclaredRoute route, Pipeline<?> breaker) {
        if (!breaker.policies().contains(RetryPolicy.RETRY)
                || breaker.settings().get(RetryPolicy.MAX_ATTEMPTS) == 1) {
            return;
        }
        String ofRoute = "the route '" + route.id() + "'";
        if (route.hasRetryFilter()) {
            breaker.report(
                    "second-retry-layer",
                    "It lists retry, and " + ofRoute
                            + " has the gateway's Retry filter too, whose attempts no budget limits.",
                    "Remove the Retry filter.");
        }
        if (!route.listsStatuses()) {
            breaker.report(
                    "status-not-seen",
                    "It lists retry, but " + ofRoute
                            + " has no statusCodes. So a 503 counts as a success, and is not retried.",
                    "Give its CircuitBreaker filter statusCodes, such as 502, 503, 504.");
        }
        // A default was not written with routes in mind.
        Settings own = breaker.resolved().ownSettings();
        Idempotency idempotency = own.get(RetryPolicy.IDEMPOTENCY);
        if (idempotency == Idempotency.KEYED || idempotency == Idempotency.NATURAL) {
            breaker.report(
                    "route-write-not-retried",
                    own.describe(RetryPolicy.IDEMPOTENCY) + " does nothing for " + ofRoute
                            + ": a gateway repeats only GET, HEAD and OPTIONS without a body.",
                    "Remove it, and let the gateway's client repeat its writes.");
        }
    }

    /** Loads the classes of the WebFlux gateway. */
    public static final class WebFlux {
        private WebFlux() {}

        public static RouteScan of(BreakerRegistry registry, GatewayProperties gateway) {
            return new RouteScan(
                    registry,
                    () -> gateway.getRoutes().stream()
                            .filter(route -> route.isEnabled())
                            .map(route -> new DeclaredRoute(
                                    route.getId(),
                                    Stream.concat(gateway.getDefaultFilters().stream(), route.getFilters().stream())
                                            .map(filter -> new DeclaredRoute.Filter(filter.getName(), filter.getArgs()))
                                            .toList()))
                            .toList());
        }
    }

    /** Loads the classes of the MVC gateway. */
    public static final class Mvc {
        private Mvc() {}

        public static RouteScan of(BreakerRegistry registry, ObjectProvider<GatewayMvcProperties> gateways) {
            return new RouteScan(registry, () -> {
                List<DeclaredRoute> routes = new ArrayList<>();
                gateways.ifUnique(gateway -> {
                    gateway.getRoutes().forEach(route -> routes.add(declared(route.getId(), route)));
                    gateway.getRoutesMap().forEach((key, route) -> routes.add(declared(key, route)));
                });
                return routes;
            });
        }

        private static DeclaredRoute declared(String id, RouteProperties route) {
            return new DeclaredRoute(
                    id,
                    route.getFilters().stream()
                            .map(filter -> new DeclaredRoute.Filter(filter.getName(), filter.getArgs()))
                            .toList());
        }
    }
}
