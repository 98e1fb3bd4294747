package dev.ballast.resilience.spring.internal.server.idempotency.webflux;

import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.caller.security.ReactiveKeyOwners;
import dev.ballast.resilience.spring.internal.server.idempotency.IdempotencyKey;
import dev.ballast.resilience.spring.internal.server.idempotency.IdempotentHandlers;
import dev.ballast.resilience.spring.internal.server.idempotency.KeyCheck;
import dev.ballast.resilience.spring.internal.server.idempotency.KeyRefusal;
import dev.ballast.resilience.spring.internal.server.idempotency.KeyedRequest;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.codec.DecodingException;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Checks the key and reads the body of a request for an idempotent handler, before binding consumes it. */
record KeyedHandlerAdapter(
        SingletonSupplier<RequestMappingHandlerAdapter> adapter, KeyCheck check, ReactiveKeyOwners owners)
        implements HandlerAdapter, Ordered {
    private static final ContextSnapshotFactory SNAPSHOTS =
            ContextSnapshotFactory.builder().build();

    @Override
    public boolean supports(Object handler) {
        return check.ruleOf(handler) != null;
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        HandlerMethod method = (HandlerMethod) handler;
        IdempotentHandlers.Rule rule = Objects.requireNonNull(check.ruleOf(method));
        List<String> lines = keyLines(exchange.getRequest());
        if (lines.isEmpty()) {
            return rule.required()
                    ? refuse(exchange, KeyRefusal.KEY_MISSING)
                    : adapter.obtain().handle(exchange, method);
        }
        String key = IdempotencyKey.parse(lines);
        if (key == null) {
            return refuse(exchange, KeyRefusal.KEY_MALFORMED);
        }
        if (!(exchange.getAttribute(KeyedWebExchange.ATTRIBUTE) instanceof KeyedWebExchange keyed)) {
            throw new IllegalStateException("@Idempotent needs Ballast's web filter, which this request did not pass.");
        }
        return Mono.defer(() -> DigestedRequest.read(exchange, method, check.maxRequestBytes()))
                .onErrorResume(DataBufferLimitException.class, e -> refuse(exchange, KeyRefusal.BODY_TOO_LARGE))
                .onErrorResume(
                        e -> e instanceof DecodingException || e instanceof IllegalArgumentException,
                        e -> refuse(exchange, KeyRefusal.BODY_UNREADABLE))
                .flatMap(content -> Mono.deferContextual(context -> {
                    Scope scope = context.getOrDefault(Scope.KEY, null);
                    keyed.prepareClaim(
                            describe(exchange, key, content.digest()), request -> check.claim(request, rule, scope));
                    return invoke(keyed, content.exchange(), method);
                }));
    }

    private Mono<HandlerResult> invoke(KeyedWebExchange keyed, ServerWebExchange exchange, HandlerMethod method) {
        if (ReactiveClaimAdvice.canWaitIn(method.getMethod())) {
            return adapter.obtain().handle(exchange, method);
        }
        return keyed.enterHandler()
                .<HandlerMethod>map(claim -> new ClaimedHandler(method, claim))
                .defaultIfEmpty(method)
                .flatMap(claimed -> adapter.obtain().handle(exchange, claimed));
    }

    private Mono<KeyedRequest> describe(ServerWebExchange exchange, String key, String content) {
        ServerHttpRequest request = exchange.getRequest();
        String query = request.getURI().getRawQuery();
        Object route = exchange.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
        return Mono.deferContextual(context -> owners.of(exchange, key)
                .map(owner -> new KeyedRequest(
                        key,
                        owner.principal(),
                        partition(context),
                        request.getHeaders().getFirst(HttpHeaders.AUTHORIZATION),
                        request.getMethod().name(),
                        String.valueOf(route),
                        request.getURI().getRawPath() + (query == null ? "" : "?" + query),
                        request.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE),
                        content,
                        owner.realm(),
                        owner.browser())));
    }

    private @Nullable String partition(ContextView context) {
        ContextSnapshot.Scope threadLocals = SNAPSHOTS.setThreadLocalsFrom(context);
        try (threadLocals) {
            return check.partition();
        }
    }

    private static List<String> keyLines(ServerHttpRequest request) {
        // The methods that look up all values of a name differ between Spring 6 and 7.
        Set<String> lines = new LinkedHashSet<>();
        request.getHeaders().forEach((name, values) -> {
            if (IdempotencyKey.HEADER.equalsIgnoreCase(name)) {
                lines.addAll(values);
            }
        });
        return List.copyOf(lines);
    }

    private static <T> Mono<T> refuse(ServerWebExchange exchange, KeyRefusal refusal) {
        return StoredResponseWriter.send(refusal.toResponse(), exchange.getResponse())
                .then(Mono.empty());
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
