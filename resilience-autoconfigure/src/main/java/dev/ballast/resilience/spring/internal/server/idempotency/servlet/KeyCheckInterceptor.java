package dev.ballast.resilience.spring.internal.server.idempotency.servlet;

import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.caller.security.KeyOwner;
import dev.ballast.resilience.spring.internal.caller.security.ServletKeyOwners;
import dev.ballast.resilience.spring.internal.server.idempotency.IdempotencyKey;
import dev.ballast.resilience.spring.internal.server.idempotency.IdempotentHandlers;
import dev.ballast.resilience.spring.internal.server.idempotency.KeyCheck;
import dev.ballast.resilience.spring.internal.server.idempotency.KeyRefusal;
import dev.ballast.resilience.spring.internal.server.idempotency.KeyedRequest;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/** Checks the key and reads the body of a request for an idempotent handler, before binding consumes it. */
record KeyCheckInterceptor(KeyCheck check) implements HandlerInterceptor {

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException, ServletException {
        IdempotentHandlers.Rule rule = check.ruleOf(handler);
        if (rule == null) {
            return true;
        }
        List<String> lines = Collections.list(request.getHeaders(IdempotencyKey.HEADER));
        if (lines.isEmpty()) {
            return !rule.required() || refuse(response, KeyRefusal.KEY_MISSING);
        }
        String key = IdempotencyKey.parse(lines);
        if (key == null) {
            return refuse(response, KeyRefusal.KEY_MALFORMED);
        }
        if (!(request.getAttribute(KeyedServletExchange.ATTRIBUTE) instanceof KeyedServletExchange exchange)) {
            throw new IllegalStateException("@Idempotent needs Ballast's servlet filter, which this request did not"
                    + " pass. With MockMvc, use @AutoConfigureMockMvc and leave its filters on.");
        }
        if (exchange.isClaimPrepared()) {
            return true;
        }
        String content;
        try {
            content = RequestDigester.digest(request, exchange.request(), check.maxRequestBytes());
        } catch (IOException | IllegalArgumentException e) {
            return refuse(response, KeyRefusal.BODY_UNREADABLE);
        }
        if (content == null) {
            return refuse(response, KeyRefusal.BODY_TOO_LARGE);
        }
        exchange.prepareClaim(() -> check.claim(describe(request, key, content), rule, Scope.current())
                .join());
        return true;
    }

    /** Called just before the handler runs, when the application's own interceptors have said who is calling. */
    private KeyedRequest describe(HttpServletRequest request, String key, String content) {
        KeyOwner owner = ServletKeyOwners.of(request, key, check.caller());
        String query = request.getQueryString();
        return new KeyedRequest(
                key,
                owner.principal(),
                check.partition(),
                request.getHeader(HttpHeaders.AUTHORIZATION),
                request.getMethod(),
                String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE)),
                request.getRequestURI() + (query == null ? "" : "?" + query),
                request.getContentType(),
                content,
                owner.realm(),
                owner.browser());
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        ServletKeyOwners.afterHandler(request);
    }

    private static boolean refuse(HttpServletResponse response, KeyRefusal refusal) throws IOException {
        StoredResponseResolver.send(refusal.toResponse(), response);
        return false;
    }
}
