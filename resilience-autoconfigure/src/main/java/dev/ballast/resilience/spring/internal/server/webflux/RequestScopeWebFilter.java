package dev.ballast.resilience.spring.internal.server.webflux;

import dev.ballast.resilience.internal.policy.drill.MarkedDrills;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.server.inbound.HttpServerSupport;
import dev.ballast.resilience.spring.internal.server.inbound.ProblemResponse;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoutes;
import java.util.List;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.RequestPath;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Gives each request its scope, puts it in the Reactor context, and counts the request at its end. */
record RequestScopeWebFilter(HttpServerSupport support, HandlerRoutes annotated, ApplicationContext application)
        implements WebFilter, Ordered {

    static final int ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        RequestPath path = exchange.getRequest().getPath();
        if (onManagementPort(exchange)
                || support.excluded()
                        .contains(path.value(), path.contextPath().value().length())) {
            return chain.filter(exchange);
        }
        Deadline deadline = support.deadlines().of(exchange.getRequest().getHeaders(), RequestScopeWebFilter::lines);
        RequestScope scope = new RequestScope(
                deadline,
                support.drills().markFor(exchange.getRequest().getHeaders().getFirst(MarkedDrills.HEADER)));
        ReactiveExchange tracked = new ReactiveExchange(support, annotated, scope, exchange);
        if (support.counter().endIfOutOfTime(scope, tracked::route)) {
            return tracked.refuse(ProblemResponse.DEADLINE_SPENT);
        }
        exchange.getResponse().beforeCommit(tracked::committing);
        return chain.filter(exchange)
                .doOnSuccess(nothing -> tracked.completed())
                .doOnError(tracked::threw)
                .doOnCancel(tracked::cancelled)
                .contextWrite(context -> context.put(Scope.KEY, scope));
    }

    @Override
    public int getOrder() {
        return ORDER;
    }

    /** Unlike a servlet container, the management server takes over the filters of the application. */
    private boolean onManagementPort(ServerWebExchange exchange) {
        ApplicationContext serving = exchange.getApplicationContext();
        return serving != null && application.equals(serving.getParent());
    }

    private static List<String> lines(HttpHeaders headers, String name) {
        return headers.getFirst(name) == null ? List.of() : headers.getValuesAsList(name);
    }
}
