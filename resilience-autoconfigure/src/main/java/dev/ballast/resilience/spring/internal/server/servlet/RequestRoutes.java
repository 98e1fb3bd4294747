package dev.ballast.resilience.spring.internal.server.servlet;

import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.spring.internal.server.inbound.StaticResources;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoute;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoutes;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletMapping;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.MappingMatch;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.http.server.observation.ServerRequestObservationContext;
import org.springframework.util.StringUtils;
import org.springframework.web.filter.ServerHttpObservationFilter;
import org.springframework.web.method.HandlerMethod;

/** Names the route of a servlet request. Every pattern comes from the application, and none from the request. */
final class RequestRoutes implements SmartInitializingSingleton {

    // By name, since an application may have servlets without Spring MVC.
    private static final String MAPPING = "org.springframework.web.servlet.HandlerMapping.";
    static final String HANDLER = MAPPING + "bestMatchingHandler";
    private static final String PATTERN = MAPPING + "bestMatchingPattern";
    private static final String PATH = MAPPING + "pathWithinHandlerMapping";
    private static final String DISPATCHER = "dispatcherServlet";

    private final HandlerRoutes annotated;
    private final Supplier<Set<String>> urlSource;
    private volatile Set<String> mappedUrls = Set.of();

    RequestRoutes(HandlerRoutes annotated, Supplier<Set<String>> urlSource) {
        this.annotated = annotated;
        this.urlSource = urlSource;
    }

    @Override
    public void afterSingletonsInstantiated() {
        mappedUrls = urlSource.get();
    }

    /**
     * The route as far as the request shows it now.
     *
     * @param expected what {@link #expectedFor} has said, if it has been asked
     */
    Route of(HttpServletRequest request, int status, @Nullable HandlerRoute expected) {
        Object handler = request.getAttribute(HANDLER);
        if (StaticResources.areServedBy(handler)) {
            return Route.UNMATCHED;
        }
        String pattern = handler == null ? outsideMvc(request, status) : matchedByMvc(request, handler);
        if (pattern != null) {
            return Route.http(request.getMethod(), pattern);
        }
        return (expected == null ? expectedFor(request) : expected).countedAs(request.getMethod());
    }

    /** The annotated handler that the request's method and path lead to. */
    HandlerRoute expectedFor(HttpServletRequest request) {
        String path = request.getAttribute(RequestDispatcher.FORWARD_REQUEST_URI) instanceof String asked
                ? asked
                : request.getRequestURI();
        return annotated.find(
                request.getMethod(), path, request.getContextPath().length());
    }

    private String matchedByMvc(HttpServletRequest request, Object handler) {
        if (!(request.getAttribute(PATTERN) instanceof String pattern)) {
            // A functional route need not look at the path.
            return "/**";
        }
        // For a handler at "/*", Spring gives the request's own path as the pattern.
        boolean fromRequest = !(handler instanceof HandlerMethod)
                && pattern.equals(request.getAttribute(PATH))
                && !pattern.equals("/")
                && !mappedUrls.contains(pattern);
        return fromRequest ? "/*" : pattern;
    }

    /** What another framework has told the request's observation, or else the mapping of its servlet. */
    private static @Nullable String outsideMvc(HttpServletRequest request, int status) {
        HttpServletMapping servlet =
                request.getAttribute(RequestDispatcher.FORWARD_MAPPING) instanceof HttpServletMapping asked
                        ? asked
                        : request.getHttpServletMapping();
        if (servlet == null || DISPATCHER.equals(servlet.getServletName())) {
            return null;
        }
        String observed = ServerHttpObservationFilter.findObservationContext(request)
                .map(ServerRequestObservationContext::getPathPattern)
                .orElse(null);
        if (observed != null) {
            return observed;
        }
        MappingMatch match = servlet.getMappingMatch();
        boolean taken = match == MappingMatch.EXACT
                || (match != MappingMatch.DEFAULT && status != HttpServletResponse.SC_NOT_FOUND);
        return taken && StringUtils.hasLength(servlet.getPattern()) ? servlet.getPattern() : null;
    }
}
