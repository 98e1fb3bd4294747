package dev.ballast.resilience.spring.internal.server.webflux;

import dev.ballast.resilience.internal.scope.Route;
import org.springframework.core.Ordered;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Tells the scope what only the dispatcher sees: the route before a forward replaces it, and an exception before an
 * {@code @ExceptionHandler} takes it. WebFlux has no interceptors, so this stands first in each of the dispatcher's three
 * lists, and declines whatever it is offered.
 *
 * <p>An exception that an annotated method throws at once, and not through its publisher, goes to its handler unseen.
 */
final class DispatchWatcher
        implements HandlerMapping, HandlerAdapter, HandlerResultHandler, DispatchExceptionHandler, Ordered {

    /** Before a second dispatch, the attributes still tell of the first. */
    @Override
    public Mono<Object> getHandler(ServerWebExchange exchange) {
        ReactiveExchange tracked = ReactiveExchange.of(exchange);
        Route first = tracked == null ? null : WebFluxRoutes.matched(exchange);
        if (tracked != null && first != null) {
            tracked.scope().routeTo(first);
        }
        return Mono.empty();
    }

    /** Gets the exceptions of functional handlers. */
    @Override
    public Mono<HandlerResult> handleError(ServerWebExchange exchange, Throwable failure) {
        note(exchange, failure);
        return Mono.error(failure);
    }

    /** The result of an annotated method brings the way to its exception handlers, in case its publisher fails. */
    @Override
    public boolean supports(HandlerResult result) {
        DispatchExceptionHandler handlers = result.getExceptionHandler();
        if (handlers != null) {
            result.setExceptionHandler((exchange, failure) -> {
                note(exchange, failure);
                return handlers.handleError(exchange, failure);
            });
        }
        return false;
    }

    @Override
    public boolean supports(Object handler) {
        return false;
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        throw new UnsupportedOperationException("It supports no handler");
    }

    @Override
    public Mono<Void> handleResult(ServerWebExchange exchange, HandlerResult result) {
        throw new UnsupportedOperationException("It supports no result");
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private static void note(ServerWebExchange exchange, Throwable failure) {
        ReactiveExchange tracked = ReactiveExchange.of(exchange);
        if (tracked != null) {
            tracked.scope().handlerThrew(failure);
        }
    }
}
