package dev.ballast.resilience.spring.internal.server.idempotency;

import dev.ballast.resilience.internal.scope.CallerIdentity;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.server.inbound.OutcomeHeaders;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.HandlerMethod;

/** The steps of checking a request for an idempotent handler that are the same on both web stacks. */
public final class KeyCheck {
    private final IdempotentHandlers handlers;
    private final KeyClaims claims;
    private final IdempotencyProperties properties;
    private final SingletonSupplier<CallerIdentity> caller;
    private final @Nullable OutcomeHeaders outcomeHeaders;

    KeyCheck(
            IdempotentHandlers handlers,
            KeyClaims claims,
            IdempotencyProperties properties,
            ObjectProvider<CallerIdentity> caller,
            @Nullable OutcomeHeaders outcomeHeaders) {
        this.outcomeHeaders = outcomeHeaders;
        this.handlers = handlers;
        this.claims = claims;
        this.properties = properties;
        this.caller = SingletonSupplier.of(() -> caller.getIfUnique(() -> CallerIdentity.NONE));
    }

    /** Returns the handler's settings, or null if it is not idempotent. */
    public IdempotentHandlers.@Nullable Rule ruleOf(Object handler) {
        return handler instanceof HandlerMethod method ? handlers.ruleOf(method, properties.retention()) : null;
    }

    public int maxRequestBytes() {
        return (int) properties.maxRequestSize().toBytes();
    }

    public CallerIdentity caller() {
        return caller.obtain();
    }

    /** The name of the caller's partition, such as a tenant, within which a key is unique. */
    public @Nullable String partition() {
        Object partition = caller().partition();
        if (partition == null) {
            return null;
        }
        String name = partition.toString();
        // A name that differs from object to object would make every repeat look new.
        if (name.equals(partition.getClass().getName() + "@" + Integer.toHexString(partition.hashCode()))) {
            throw new IllegalStateException("@Idempotent needs a partition whose toString() identifies it, and "
                    + partition.getClass().getName() + " has none");
        }
        return name;
    }

    /**
     * See {@link KeyClaims#claim}.
     *
     * @param scope that of the handler, whose degradations a replay tells of as the first response does
     */
    public CompletableFuture<ClaimDecision> claim(
            KeyedRequest request, IdempotentHandlers.Rule rule, @Nullable Scope scope) {
        RequestScope incoming = scope == null ? null : scope.request();
        return claims.claim(request, rule.retention()).thenApply(decision -> {
            if (decision instanceof KeyClaim granted && incoming != null && outcomeHeaders != null) {
                granted.beforeStoring(response -> response.withDegradationsOf(incoming, outcomeHeaders));
            }
            return decision;
        });
    }
}
