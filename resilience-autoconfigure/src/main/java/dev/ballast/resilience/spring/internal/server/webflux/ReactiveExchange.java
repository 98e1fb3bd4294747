package dev.ballast.resilience.spring.internal.server.webflux;

import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import dev.ballast.resilience.spring.internal.server.inbound.HttpServerSupport;
import dev.ballast.resilience.spring.internal.server.inbound.OutcomeHeaders;
import dev.ballast.resilience.spring.internal.server.inbound.ProblemResponse;
import dev.ballast.resilience.spring.internal.server.inbound.StaticResources;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoute;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoutes;
import dev.ballast.resilience.spring.internal.server.shedding.RequestSlot;
import dev.ballast.resilience.spring.internal.server.shedding.Streaming;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.DisconnectedClientHelper;
import reactor.core.publisher.Mono;

/** One request, until its outcome is known. */
final class ReactiveExchange {

    private static final String ATTRIBUTE = ReactiveExchange.class.getName();

    private final HttpServerSupport support;
    private final HandlerRoutes annotated;
    private final RequestScope scope;
    private final ServerWebExchange exchange;
    private volatile boolean awaitsErrorResponse;
    private volatile boolean cancelled;
    private volatile @Nullable RequestSlot slot;
    private volatile @Nullable HandlerRoute expected;

    ReactiveExchange(
            HttpServerSupport support, HandlerRoutes annotated, RequestScope scope, ServerWebExchange exchange) {
        this.support = support;
        this.annotated = annotated;
        this.scope = scope;
        this.exchange = exchange;
        exchange.getAttributes().put(ATTRIBUTE, this);
    }

    /** Null for a request that is excluded. */
    static @Nullable ReactiveExchange of(ServerWebExchange exchange) {
        return exchange.getAttribute(ATTRIBUTE);
    }

    RequestScope scope() {
        return scope;
    }

    /** Looked up once, since a request that is shed needs it twice. */
    HandlerRoute expected() {
        HandlerRoute found = expected;
        if (found == null) {
            found = WebFluxRoutes.expected(annotated, exchange.getRequest());
            expected = found;
        }
        return found;
    }

    /** As far as the exchange shows it now. */
    Route route() {
        Route matched = WebFluxRoutes.matched(exchange);
        return matched == null
                ? expected().countedAs(exchange.getRequest().getMethod().name())
                : matched;
    }

    void hold(RequestSlot claimed) {
        slot = claimed;
        if (cancelled) {
            claimed.release();
        }
    }

    Mono<Void> refuse(ProblemResponse refusal) {
        return ProblemExceptionHandler.refuse(refusal, support.errorPages(), exchange);
    }

    private static int statusOf(ServerHttpResponse response) {
        HttpStatusCode status = response.getStatusCode();
        return status == null ? 200 : status.value();
    }

    Mono<Void> committing() {
        if (OutcomeHeaders.areNeeded(scope)) {
            ServerHttpResponse response = exchange.getResponse();
            if (OutcomeHeaders.isReportedAlready(scope, DegradedHeader.NAME)) {
                // This removes it. The signature of remove() differs between Spring 6 and 7.
                response.getHeaders().put(DegradedHeader.NAME, List.of());
            }
            support.outcomeHeaders().write(scope, statusOf(response), response.getHeaders()::set);
        }
        // The body goes at the client's pace and may never end, so it does not hold a slot.
        freeSlot();
        // A WebSocket lives on inside this request, and must not be held to its deadline.
        if (awaitsErrorResponse || upgraded()) {
            finish(false);
        }
        return Mono.empty();
    }

    void completed() {
        finish(false);
    }

    void threw(Throwable failure) {
        scope.handlerThrew(failure);
        if (exchange.getResponse().isCommitted()) {
            finish(!DisconnectedClientHelper.isClientDisconnectedException(failure));
        } else {
            // Exception handlers run outside all filters, and have yet to choose the status.
            awaitsErrorResponse = true;
            RequestSlot held = slot;
            if (held != null) {
                // Not left to the commit, which never comes if the client leaves meanwhile.
                ProblemResponse problem = support.problems().of(failure);
                held.answered(problem == null ? 500 : problem.status());
            }
        }
    }

    void cancelled() {
        cancelled = true;
        RequestSlot held = slot;
        if (held != null) {
            held.release();
        }
        if (exchange.getResponse().isCommitted()) {
            finish(false);
        } else {
            scope.routeTo(route());
            support.counter().callerLeft(scope);
        }
    }

    private void finish(boolean broken) {
        freeSlot();
        int status = statusOf(exchange.getResponse());
        if (resource(status)) {
            scope.close();
        } else {
            scope.routeTo(route());
            support.counter().answered(scope, broken ? 500 : status);
        }
    }

    private void freeSlot() {
        RequestSlot held = slot;
        if (held == null) {
            return;
        }
        int status = statusOf(exchange.getResponse());
        boolean stream = Streaming.isNamedIn(exchange.getResponse().getHeaders().getFirst("Content-Type"));
        if (stream || resource(status) || upgraded()) {
            held.release();
        } else {
            held.answered(status);
        }
    }

    private boolean resource(int status) {
        Object handler = exchange.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE);
        return StaticResources.served(handler, exchange.getRequest().getPath().value(), status);
    }

    private boolean upgraded() {
        return exchange.getRequest().getHeaders().getFirst("Sec-WebSocket-Version") != null;
    }
}
