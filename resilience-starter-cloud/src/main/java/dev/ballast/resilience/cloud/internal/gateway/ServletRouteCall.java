package dev.ballast.resilience.cloud.internal.gateway;

import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.cloud.internal.breaker.BreakerCall;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import dev.ballast.resilience.spring.internal.config.hosts.HostList;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.http.HttpTimeoutException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.server.mvc.common.MvcUtils;
import org.springframework.cloud.gateway.server.mvc.filter.CircuitBreakerFilterFunctions.CircuitBreakerStatusCodeException;
import org.springframework.cloud.gateway.server.mvc.handler.GatewayServerResponse;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.function.ServerRequest;

/**
 * One request on its way through a breaker of the MVC gateway. An attempt ends with the head of the upstream's response.
 * The gateway copies the body later, outside the breaker.
 */
final class ServletRouteCall implements BreakerCall {

    private static final List<Class<?>> TIMEOUTS =
            List.of(TimeoutException.class, HttpTimeoutException.class, SocketTimeoutException.class);
    private static final TimeoutException PROBE = new TimeoutException("Asks whether a route has a fallback");

    private final Supplier<?> chain;
    private final Function<Throwable, ?> gatewayFallback;
    private final Engine engine;
    private final HostList believed;
    private final @Nullable HttpServletRequest incoming;
    private volatile @Nullable ServerRequest outgoing;
    private volatile @Nullable String retryAfter;

    ServletRouteCall(Supplier<?> chain, Function<Throwable, ?> gatewayFallback, Engine engine, HostList believed) {
        this.chain = chain;
        this.gatewayFallback = gatewayFallback;
        this.engine = engine;
        this.believed = believed;
        incoming = RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes current
                ? current.getRequest()
                : null;
    }

    void sends(ServerRequest request) {
        outgoing = request;
    }

    @Override
    public @Nullable Object attempt() {
        try {
            Object result = chain.get();
            if (result instanceof GatewayServerResponse response) {
                takeReasons(response);
            }
            return result;
        } catch (CircuitBreakerStatusCodeException listed) {
            HttpHeaders headers = discardResponse();
            retryAfter = headers.getFirst(HttpHeaders.RETRY_AFTER);
            throw RouteRules.listedStatus(listed, listed.getStatusCode().value(), headers, engine);
        } catch (RuntimeException failure) {
            discardResponse();
            throw failure;
        }
    }

    /** The gateway's usual client has reported them already. */
    private void takeReasons(GatewayServerResponse response) {
        List<String> lines = RouteRules.removeReasons(response.headers());
        ServerRequest sent = outgoing;
        if (!lines.isEmpty()
                && sent != null
                && believed.includes(MvcUtils.getAttribute(sent, MvcUtils.GATEWAY_REQUEST_URL_ATTR))) {
            DegradedHeader.reportReturned(response.statusCode().value(), lines);
        }
    }

    @Override
    public boolean repeatable() {
        ServerRequest sent = outgoing;
        return incoming != null
                && RouteRules.isRepeatable(HttpMethod.valueOf(incoming.getMethod()), incoming::getHeader)
                && (sent == null || RouteRules.isRepeatable(sent.method(), sent.headers()::firstHeader));
    }

    @Override
    public @Nullable Object fallback(Throwable thrown) {
        Throwable failure = RouteRules.failureBehind(thrown);
        if (hasFallbackPath()) {
            return gatewayFallback.apply(failure);
        }
        String pause = retryAfter;
        if (failure instanceof CircuitBreakerStatusCodeException listed && pause != null) {
            throw new StatusWithRetryAfter(listed.getStatusCode(), pause);
        }
        // The gateway would answer each of these with 500.
        if (failure instanceof RuntimeException named
                && (named instanceof CircuitBreakerStatusCodeException
                        || CauseChain.find(named, ResilienceException.class) != null)) {
            throw named;
        }
        if (CauseChain.contains(failure, TIMEOUTS)) {
            throw new ResponseStatusException(HttpStatus.GATEWAY_TIMEOUT, null, failure);
        }
        return withoutFallbackPath(failure);
    }

    /** Without one, every version of the gateway throws for a timeout. With one, it only prepares the forward. */
    private boolean hasFallbackPath() {
        try {
            return gatewayFallback.apply(PROBE) != null;
        } catch (ResponseStatusException none) {
            return false;
        }
    }

    /** Gateway 5 tests each failure for a class of Resilience4j's, which fails without that library, but not for null. */
    @SuppressWarnings("NullAway")
    private @Nullable Object withoutFallbackPath(Throwable failure) {
        try {
            return gatewayFallback.apply(failure);
        } catch (NoClassDefFoundError absent) {
            try {
                return gatewayFallback.apply(null);
            } catch (ResponseStatusException unanswered) {
                throw new ResponseStatusException(unanswered.getStatusCode(), failure.getMessage(), failure);
            }
        }
    }

    /** The gateway closes a response only when it copies it to its client. Returns its headers. */
    private HttpHeaders discardResponse() {
        ServerRequest sent = outgoing;
        Object received = sent == null ? null : MvcUtils.getAttribute(sent, MvcUtils.CLIENT_RESPONSE_ATTR);
        if (!(received instanceof ClientHttpResponse response)) {
            return HttpHeaders.EMPTY;
        }
        try (response) {
            // First, because closing the response may read the body to its end.
            response.getBody().close();
        } catch (IOException ignored) {
            // The connection is gone already.
        }
        return response.getHeaders();
    }

    /** The gateway's own exception keeps nothing of the upstream's response but its status. */
    private static final class StatusWithRetryAfter extends CircuitBreakerStatusCodeException {
        private static final long serialVersionUID = 1;

        private final String retryAfter;

        StatusWithRetryAfter(HttpStatusCode status, String retryAfter) {
            super(status);
            this.retryAfter = retryAfter;
        }

        @Override
        public HttpHeaders getHeaders() {
            HttpHeaders headers = new HttpHeaders();
            headers.set(HttpHeaders.RETRY_AFTER, retryAfter);
            return headers;
        }
    }
}
