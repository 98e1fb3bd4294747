package dev.ballast.resilience.spring.internal.server.webflux;

import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.spring.internal.server.inbound.StaticResources;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoute;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoutes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.http.server.RequestPath;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.pattern.PathPattern;

/** Names the routes of WebFlux. Every pattern comes from the application, and none from a request. */
final class WebFluxRoutes {

    // By name, since few applications are gateways.
    private static final String GATEWAY = "org.springframework.cloud.gateway.support.ServerWebExchangeUtils.";
    private static final String GATEWAY_ROUTE = GATEWAY + "gatewayRoute";
    private static final String GATEWAY_PATH = GATEWAY + "gatewayPredicateMatchedPathAttr";
    /** A functional route, or a gateway's, need not look at the path. */
    private static final String ANY_PATH = "/**";

    private WebFluxRoutes() {}

    /** Null until a handler has been chosen. */
    static @Nullable Route matched(ServerWebExchange exchange) {
        Object handler = exchange.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE);
        String method = exchange.getRequest().getMethod().name();
        if (exchange.getAttribute(GATEWAY_ROUTE) != null) {
            return Route.http(method, exchange.getAttribute(GATEWAY_PATH) instanceof String path ? path : ANY_PATH);
        }
        if (handler == null) {
            return null;
        }
        if (StaticResources.areServedBy(handler)) {
            return Route.UNMATCHED;
        }
        Object pattern = exchange.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
        return Route.http(method, pattern instanceof PathPattern path ? path.getPatternString() : ANY_PATH);
    }

    /** The annotated handler that the request's method and path lead to. */
    static HandlerRoute expected(HandlerRoutes annotated, ServerHttpRequest request) {
        RequestPath path = request.getPath();
        return annotated.find(
                request.getMethod().name(),
                path.value(),
                path.contextPath().value().length());
    }

    /** Those of annotated controllers. */
    static List<HandlerRoute> in(ApplicationContext application) {
        List<HandlerRoute> routes = new ArrayList<>();
        for (RequestMappingHandlerMapping mapping : application.getBeanProvider(RequestMappingHandlerMapping.class)) {
            mapping.getHandlerMethods().forEach((info, handler) -> {
                for (PathPattern pattern : info.getPatternsCondition().getPatterns()) {
                    routes.add(HandlerRoute.of(
                            pattern,
                            pattern.getPatternString(),
                            info.getMethodsCondition().getMethods(),
                            info.getProducesCondition().getProducibleMediaTypes(),
                            handler));
                }
            });
        }
        return routes;
    }
}
