package dev.ballast.resilience.cloud.internal.gateway;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.cloud.BreakerConfig;
import dev.ballast.resilience.cloud.internal.breaker.ReactiveBreaker;
import dev.ballast.resilience.cloud.internal.breaker.ReactiveBreakerFactory;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.config.hosts.HostList;
import dev.ballast.resilience.spring.internal.server.inbound.HttpServerSupport;
import dev.ballast.resilience.spring.internal.server.inbound.ProblemMapper;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreakerFactory;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.factory.SpringCloudCircuitBreakerFilterFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.reactive.DispatcherHandler;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The WebFlux gateway's {@code CircuitBreaker} filter. Its superclass checks {@code statusCodes} and forwards to the
 * {@code fallbackUri}, but does not show its breaker the exchange. That travels in the Reactor context instead.
 */
public final class BreakerFilterFactory extends SpringCloudCircuitBreakerFilterFactory {

    private final @Nullable Engine engine;
    private final Supplier<@Nullable HttpServerSupport> server;
    private final HostList believed;

    public BreakerFilterFactory(
            ReactiveCircuitBreakerFactory<?, ?> breakers,
            ObjectProvider<DispatcherHandler> dispatcher,
            Supplier<@Nullable HttpServerSupport> server,
            HostList believed) {
        super(breakers instanceof ReactiveBreakerFactory own ? new RouteBreakers(own) : breakers, dispatcher);
        this.engine =
                breakers instanceof ReactiveBreakerFactory own ? own.registry().engine() : null;
        this.server = server;
        this.believed = believed;
    }

    @Override
    public GatewayFilter apply(Config config) {
        GatewayFilter usual = super.apply(config);
        Engine own = engine;
        if (own == null) {
            return usual;
        }
        return new GatewayFilter() {
            @Override
            public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
                return Mono.deferContextual(context -> {
                    ReactiveRouteCall call = new ReactiveRouteCall(exchange, config, context, own, server, believed);
                    return usual.filter(call.watchedExchange(), chain)
                            .contextWrite(inner -> inner.put(ReactiveRouteCall.class, call));
                });
            }

            @Override
            public String toString() {
                return usual.toString();
            }
        };
    }

    @Override
    protected Mono<Void> handleErrorWithoutFallback(Throwable failure, boolean resumeWithoutError) {
        if (failure instanceof CallRejectedException) {
            return Mono.error(new RouteStatusException(HttpStatus.SERVICE_UNAVAILABLE, failure));
        }
        if (failure instanceof TimeLimitException || failure instanceof TimeoutException) {
            return Mono.error(new RouteStatusException(HttpStatus.GATEWAY_TIMEOUT, failure));
        }
        return resumeWithoutError && !(failure instanceof RouteStatusException) ? Mono.empty() : Mono.error(failure);
    }

    /** Gateways often have their own error handler, which knows this type and not Ballast's. */
    private static final class RouteStatusException extends ResponseStatusException
            implements ProblemMapper.SameStatus {
        private static final long serialVersionUID = 1;

        RouteStatusException(HttpStatus status, Throwable cause) {
            super(status, null, cause);
        }

        /** A rejection has to be cheap. */
        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    /** The superclass only ever asks it for breakers. */
    private static final class RouteBreakers
            extends ReactiveCircuitBreakerFactory<BreakerConfig, BreakerConfig.Builder> {
        private final ReactiveBreakerFactory breakers;

        RouteBreakers(ReactiveBreakerFactory breakers) {
            this.breakers = breakers;
        }

        @Override
        public ReactiveCircuitBreaker create(String id) {
            return new RouteBreaker(breakers.createForRoute(id));
        }

        @Override
        public void configureDefault(Function<String, BreakerConfig> configuration) {
            breakers.configureDefault(configuration);
        }

        @Override
        protected BreakerConfig.Builder configBuilder(String id) {
            return BreakerConfig.builder();
        }
    }

    private record RouteBreaker(ReactiveBreaker breaker) implements ReactiveCircuitBreaker {
        @Override
        public <T> Mono<T> run(Mono<T> chain, Function<Throwable, Mono<T>> forward) {
            return Mono.deferContextual(context -> context.get(ReactiveRouteCall.class)
                    .run(breaker, chain, forward)
                    .then(Mono.empty()));
        }

        @Override
        public <T> Flux<T> run(Flux<T> work, Function<Throwable, Flux<T>> fallback) {
            return breaker.run(work, fallback);
        }
    }
}
