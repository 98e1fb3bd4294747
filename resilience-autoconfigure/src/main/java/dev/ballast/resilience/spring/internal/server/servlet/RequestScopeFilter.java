package dev.ballast.resilience.spring.internal.server.servlet;

import dev.ballast.resilience.internal.policy.drill.MarkedDrills;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.server.inbound.HttpServerSupport;
import dev.ballast.resilience.spring.internal.server.inbound.ProblemResponse;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.List;

/** Gives each request its scope, makes it the thread's during every dispatch, and counts the request at its end. */
record RequestScopeFilter(HttpServerSupport support, RequestRoutes routes) implements Filter {

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getDispatcherType() == DispatcherType.FORWARD) {
            ServletExchange exchange = ServletExchange.of(request);
            if (exchange != null && request instanceof HttpServletRequest forwarded) {
                exchange.forwarding(forwarded);
            }
            chain.doFilter(request, response);
        } else if (request.getDispatcherType() != DispatcherType.REQUEST) {
            resume(request, response, chain);
        } else if (request instanceof HttpServletRequest http
                && response instanceof HttpServletResponse httpResponse
                && !support.excluded()
                        .contains(http.getRequestURI(), http.getContextPath().length())) {
            begin(http, httpResponse, chain);
        } else {
            chain.doFilter(request, response);
        }
    }

    private void begin(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        RequestScope scope = new RequestScope(
                support.deadlines().of(request, RequestScopeFilter::lines),
                support.drills().markFor(request.getHeader(MarkedDrills.HEADER)));
        if (support.counter().endIfOutOfTime(scope, () -> routes.of(request, response.getStatus(), null))) {
            ProblemWriter.refuse(ProblemResponse.DEADLINE_SPENT, support.errorPages(), request, response);
            return;
        }
        ServletExchange exchange = new ServletExchange(support, routes, scope, request, response);
        dispatch(exchange, exchange.request(), exchange.response(), chain);
        scope.routeTo(exchange.route());
        if (request.isAsyncStarted()) {
            request.getAsyncContext().addListener(exchange);
            exchange.suspended();
        } else {
            exchange.finish();
        }
    }

    private static void resume(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (RefusalPage.render(request, response, chain)) {
            return;
        }
        ServletExchange exchange = ServletExchange.of(request);
        if (exchange == null) {
            chain.doFilter(request, response);
            return;
        }
        exchange.resumed();
        dispatch(exchange, request, response, chain);
        if (request.isAsyncStarted()) {
            exchange.suspended();
        } else if (request.getDispatcherType() == DispatcherType.ASYNC) {
            exchange.finish();
        }
    }

    private static void dispatch(
            ServletExchange exchange, ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Scope previous = Scope.swap(exchange.scope());
        try {
            chain.doFilter(request, response);
        } catch (Throwable failure) {
            if (!exchange.answer(failure, request)) {
                exchange.scope().routeTo(exchange.route());
                exchange.threw(failure);
                throw failure;
            }
        } finally {
            Scope.swap(previous);
        }
    }

    private static List<String> lines(HttpServletRequest request, String header) {
        return request.getHeader(header) == null ? List.of() : Collections.list(request.getHeaders(header));
    }
}
