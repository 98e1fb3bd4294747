package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import dev.ballast.resilience.spring.internal.config.hosts.HostList;
import java.net.URI;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens a {@link ClientExchange} for each request that is made within a protected call.
 *
 * @param enabled if false, clients are left as they are
 */
public record ClientExchangeFactory(
        boolean enabled, Supplier<Engine> engine, HostList deadlineHosts, DegradedHeader degraded) {

    /**
     * Null outside a protected call.
     *
     * @param own the application's request, if this one has come down its chain of interceptors
     */
    public @Nullable ClientExchange open(@Nullable Scope scope, @Nullable OutgoingRequest own, String method, URI uri) {
        return open(scope, own, method, uri, uri);
    }

    /** For a request to an instance of a service, which is told the deadline if either of them is listed. */
    public @Nullable ClientExchange open(
            @Nullable Scope scope, @Nullable OutgoingRequest own, String method, URI uri, URI service) {
        CallScope call = scope == null ? null : scope.call();
        if (scope == null || call == null) {
            return null;
        }
        boolean tellsDeadline = deadlineHosts.includes(uri) || deadlineHosts.includes(service);
        HostList believed = degraded.believed();
        boolean isBelieved = believed.includes(uri) || believed.includes(own == null ? service : own.uri());
        return new ClientExchange(
                scope, own, call.site().dependency(), engine.get(), method, uri, tellsDeadline, isBelieved);
    }
}
