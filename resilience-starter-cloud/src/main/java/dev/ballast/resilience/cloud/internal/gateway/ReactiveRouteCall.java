package dev.ballast.resilience.cloud.internal.gateway;

import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.CLIENT_RESPONSE_ATTR;
import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.CLIENT_RESPONSE_CONN_ATTR;
import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.CLIENT_RESPONSE_HEADER_NAMES;
import static org.springframework.cloud.gateway.support.ServerWebExchangeUtils.GATEWAY_ALREADY_PREFIXED_ATTR;

import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.cloud.internal.breaker.BreakerCall;
import dev.ballast.resilience.cloud.internal.breaker.ReactiveBreaker;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import dev.ballast.resilience.spring.internal.config.hosts.HostList;
import dev.ballast.resilience.spring.internal.server.inbound.HttpServerSupport;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.filter.factory.SpringCloudCircuitBreakerFilterFactory.CircuitBreakerStatusCodeException;
import org.springframework.cloud.gateway.filter.factory.SpringCloudCircuitBreakerFilterFactory.Config;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.support.ServerWebExchangeUtils;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * One request on its way through a breaker of the WebFlux gateway. An attempt ends with the head of the upstream's
 * response. The gateway copies the body later, outside the breaker.
 */
final class ReactiveRouteCall {

    private final ServerWebExchange exchange;
    private final Config config;
    private final Engine engine;
    private final Supplier<@Nullable HttpServerSupport> server;
    private final HostList believed;
    private final @Nullable RequestScope request;
    private final ResponseHead beforeAttempts;
    private final boolean insideAnother;
    private final boolean prefixed;
    private volatile boolean attempted;
    private volatile @Nullable Throwable uploadFailure;
    private volatile @Nullable FallbackForward forwarding;

    ReactiveRouteCall(
            ServerWebExchange exchange,
            Config config,
            ContextView context,
            Engine engine,
            Supplier<@Nullable HttpServerSupport> server,
            HostList believed) {
        this.exchange = exchange;
        this.config = config;
        this.engine = engine;
        this.server = server;
        this.believed = believed;
        beforeAttempts = new ResponseHead(exchange.getResponse());
        Scope scope = context.getOrDefault(Scope.KEY, null);
        request = scope == null ? null : scope.request();
        ReactiveRouteCall outer = context.getOrDefault(ReactiveRouteCall.class, null);
        insideAnother = outer != null && outer.forwarding == null;
        prefixed = exchange.getAttributes().containsKey(GATEWAY_ALREADY_PREFIXED_ATTR);
    }

    /** An upload that breaks off fails the attempt too, but says nothing about the upstream. */
    ServerWebExchange watchedExchange() {
        if (!RouteRules.hasBody(exchange.getRequest().getHeaders()::getFirst)) {
            return exchange;
        }
        ServerHttpRequest watched = new ServerHttpRequestDecorator(exchange.getRequest()) {
            @Override
            public Flux<DataBuffer> getBody() {
                return super.getBody().doOnError(failure -> uploadFailure = failure);
            }
        };
        return exchange.mutate().request(watched).build();
    }

    Mono<?> run(ReactiveBreaker breaker, Mono<?> chain, Function<Throwable, ? extends Mono<?>> forward) {
        BreakerCall call = new BreakerCall() {
            @Override
            public Object attempt() {
                if (attempted) {
                    discardResponse();
                }
                attempted = true;
                return Mono.deferContextual(context -> chain.doOnTerminate(() -> takeReasons(context.get(Scope.KEY))))
                        .onErrorMap(ReactiveRouteCall.this::judged);
            }

            @Override
            public Object fallback(Throwable failure) {
                return answer(RouteRules.failureBehind(failure), forward);
            }

            @Override
            public boolean repeatable() {
                ServerHttpRequest incoming = exchange.getRequest();
                return replaceable() && RouteRules.isRepeatable(incoming.getMethod(), incoming.getHeaders()::getFirst);
            }

            @Override
            public boolean replaceable() {
                return !exchange.getResponse().isCommitted();
            }
        };
        return breaker.run(call)
                .onErrorResume(failure -> unanswered(RouteRules.failureBehind(failure)))
                .then(Mono.defer(this::restOfForward))
                .doFinally(signal -> endForward());
    }

    private Mono<?> restOfForward() {
        FallbackForward forward = forwarding;
        return forward == null ? Mono.empty() : forward.rest();
    }

    private void endForward() {
        FallbackForward forward = forwarding;
        if (forward != null) {
            forward.cancel();
        }
    }

    /** The gateway has copied the upstream's headers to its own response by now. */
    private void takeReasons(Scope attempt) {
        ServerHttpResponse response = exchange.getResponse();
        HttpStatusCode status = response.getStatusCode();
        List<String> lines = response.isCommitted() ? List.of() : RouteRules.removeReasons(response.getHeaders());
        if (!lines.isEmpty() && status != null && upstreamIsBelieved()) {
            DegradedHeader.report(attempt, status.value(), lines);
        }
    }

    /** A load-balanced route names a service, and its request an instance. */
    private boolean upstreamIsBelieved() {
        Route route = exchange.getAttribute(ServerWebExchangeUtils.GATEWAY_ROUTE_ATTR);
        return believed.includes(exchange.getAttribute(ServerWebExchangeUtils.GATEWAY_REQUEST_URL_ATTR))
                || (route != null && believed.includes(route.getUri()));
    }

    private Throwable judged(Throwable failure) {
        Throwable ofClient = uploadFailure;
        if (ofClient != null && request != null) {
            return request.clientFailed(ofClient);
        }
        return failure instanceof CircuitBreakerStatusCodeException listed
                ? RouteRules.listedStatus(
                        listed,
                        listed.getStatusCode().value(),
                        exchange.getResponse().getHeaders(),
                        engine)
                : failure;
    }

    private Mono<?> answer(Throwable failure, Function<Throwable, ? extends Mono<?>> forward) {
        if (config.getFallbackUri() != null) {
            discardResponse();
            FallbackForward started = new FallbackForward(exchange.getResponse(), this::writeOutcomeHeaders);
            forwarding = started;
            return started.untilCommit(forward.apply(failure));
        }
        boolean resumes = config.isResumeWithoutError()
                && CauseChain.find(failure, ResilienceException.class) == null
                && !(failure instanceof CircuitBreakerStatusCodeException);
        return resumes ? Mono.empty() : Mono.error(failure);
    }

    /** The client gets a response with a listed status as the upstream sent it, unless a breaker further out replaces it. */
    private Mono<Object> unanswered(Throwable failure) {
        if (failure instanceof CircuitBreakerStatusCodeException && forwarding == null) {
            return insideAnother ? Mono.error(failure) : Mono.empty();
        }
        discardResponse();
        return Mono.error(failure);
    }

    /** The server's own hook has run by now, before there was a degradation to tell of. */
    private void writeOutcomeHeaders() {
        HttpServerSupport support = server.get();
        if (support != null && request != null) {
            ServerHttpResponse response = exchange.getResponse();
            HttpStatusCode status = response.getStatusCode();
            support.outcomeHeaders().write(request, status == null ? 200 : status.value(), response.getHeaders()::set);
        }
    }

    /** Closes what a failed attempt has received, and takes its traces off the exchange. */
    private void discardResponse() {
        if (exchange.getResponse().isCommitted()) {
            return;
        }
        Map<String, Object> attributes = exchange.getAttributes();
        if (attributes.remove(CLIENT_RESPONSE_CONN_ATTR) instanceof Disposable connection) {
            connection.dispose();
        }
        attributes.remove(CLIENT_RESPONSE_ATTR);
        if (!prefixed) {
            attributes.remove(GATEWAY_ALREADY_PREFIXED_ATTR);
        }
        // Or the gateway would remove these again, and with them the values that filters further out have set.
        attributes.remove(CLIENT_RESPONSE_HEADER_NAMES);
        ServerWebExchangeUtils.reset(exchange);
        beforeAttempts.restore();
        exchange.getResponse().setStatusCode(null);
    }
}
