package dev.ballast.resilience.spring.internal.server.servlet;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.spring.internal.server.inbound.ProblemResponse;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoute;
import dev.ballast.resilience.spring.internal.server.shedding.PriorityHeader;
import dev.ballast.resilience.spring.internal.server.shedding.RequestSlot;
import dev.ballast.resilience.spring.internal.server.shedding.RequestSlots;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Lets a request in once it has a slot, or refuses it before any work. */
record SheddingFilter(RequestSlots slots, PriorityHeader header) implements Filter {

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        ServletExchange exchange = ServletExchange.of(request);
        // A marked drill must neither take the slots of other requests nor teach the limit its delays.
        ProblemResponse refusal = exchange == null || exchange.scope().marked() ? null : enter(exchange);
        if (exchange != null && refusal != null) {
            exchange.refuse(refusal);
        } else {
            chain.doFilter(request, response);
        }
    }

    private @Nullable ProblemResponse enter(ServletExchange exchange) {
        HttpServletRequest request = exchange.request();
        HandlerRoute route = exchange.expected();
        String priority = request.getHeader(header.name());
        Importance claimed = priority == null ? null : header.claimed(priority, request.getRemoteAddr());
        RequestSlot slot = slots.claim(route, claimed, exchange.scope());
        exchange.hold(slot, route.streamsFor(request.getHeader("Accept")));
        PermitWait wait = slot.pending();
        if (wait != null) {
            try {
                wait.signal().get(wait.nanos(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (TimeoutException | ExecutionException expected) {
                // The slot itself knows how the wait ended.
            }
        }
        return slot.enter(exchange::route);
    }
}
