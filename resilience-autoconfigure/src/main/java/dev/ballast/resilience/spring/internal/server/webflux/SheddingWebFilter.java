package dev.ballast.resilience.spring.internal.server.webflux;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.spring.internal.server.inbound.ProblemResponse;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoute;
import dev.ballast.resilience.spring.internal.server.shedding.PriorityHeader;
import dev.ballast.resilience.spring.internal.server.shedding.RequestSlot;
import dev.ballast.resilience.spring.internal.server.shedding.RequestSlots;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Lets a request in once it has a slot, or refuses it before any work. A waiting request holds no thread. */
record SheddingWebFilter(RequestSlots slots, PriorityHeader header) implements WebFilter, Ordered {

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ReactiveExchange tracked = ReactiveExchange.of(exchange);
        // A marked drill must neither take the slots of other requests nor teach the limit its delays.
        if (tracked == null || tracked.scope().marked()) {
            return chain.filter(exchange);
        }
        ServerHttpRequest request = exchange.getRequest();
        HandlerRoute route = tracked.expected();
        String priority = request.getHeaders().getFirst(header.name());
        Importance claimed = priority == null ? null : header.claimed(priority, literal(request.getRemoteAddress()));
        RequestSlot slot = slots.claim(route, claimed, tracked.scope());
        boolean stream = route.streamsFor(request.getHeaders().getFirst("Accept"));
        tracked.hold(slot);
        PermitWait wait = slot.pending();
        if (wait == null) {
            return enter(slot, stream, tracked, exchange, chain);
        }
        return Mono.fromFuture(wait.signal(), true)
                .timeout(Duration.ofNanos(wait.nanos()), Mono.just(false))
                // The signal comes on the thread of the request that has just ended.
                .publishOn(Schedulers.parallel())
                .flatMap(signalled -> enter(slot, stream, tracked, exchange, chain));
    }

    @Override
    public int getOrder() {
        return RequestScopeWebFilter.ORDER + 1;
    }

    private static Mono<Void> enter(
            RequestSlot slot,
            boolean stream,
            ReactiveExchange tracked,
            ServerWebExchange exchange,
            WebFilterChain chain) {
        ProblemResponse refusal = slot.enter(tracked::route);
        if (stream) {
            // It has to be let in like any other request, but may then wait for its first event for ever.
            slot.release();
        }
        return refusal == null ? chain.filter(exchange) : tracked.refuse(refusal);
    }

    private static @Nullable String literal(@Nullable InetSocketAddress caller) {
        if (caller == null) {
            return null;
        }
        return caller.isUnresolved()
                ? caller.getHostString()
                : caller.getAddress().getHostAddress();
    }
}
