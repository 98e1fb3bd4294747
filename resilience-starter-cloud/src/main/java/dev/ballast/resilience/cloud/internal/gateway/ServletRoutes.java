package dev.ballast.resilience.cloud.internal.gateway;

import dev.ballast.resilience.cloud.internal.breaker.BlockingRoutes;
import dev.ballast.resilience.cloud.internal.breaker.BreakerCall;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.config.hosts.HostList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.server.mvc.filter.CircuitBreakerFilterFunctions;
import org.springframework.cloud.gateway.server.mvc.filter.HttpHeadersFilter.RequestHttpHeadersFilter;
import org.springframework.http.HttpHeaders;
import org.springframework.web.servlet.function.ServerRequest;

/**
 * Recognises the calls of the MVC gateway's {@code circuitBreaker} filter, which is a static function with no place to
 * extend it. As a filter of headers it learns which request each of them sends, and changes nothing.
 */
public final class ServletRoutes implements BlockingRoutes, RequestHttpHeadersFilter {

    private static final String FILTER = CircuitBreakerFilterFunctions.class.getName();

    private final Engine engine;
    private final HostList believed;

    public ServletRoutes(Engine engine, HostList believed) {
        this.believed = believed;
        this.engine = engine;
    }

    @Override
    public @Nullable BreakerCall callOf(Supplier<?> work, Function<Throwable, ?> fallback) {
        return fallback.getClass().getName().startsWith(FILTER)
                ? new ServletRouteCall(work, fallback, engine, believed)
                : null;
    }

    @Override
    public HttpHeaders apply(HttpHeaders headers, ServerRequest request) {
        for (Scope scope = Scope.current(); scope != null; scope = scope.parent()) {
            if (scope instanceof CallScope call && call.input() instanceof ServletRouteCall route) {
                route.sends(request);
            }
        }
        return headers;
    }
}
