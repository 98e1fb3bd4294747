package dev.ballast.resilience.spring.internal.client.reactive;

import dev.ballast.resilience.internal.scope.RepeatableScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.OutgoingRequest;
import dev.ballast.resilience.spring.internal.client.policy.HostPipeline;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import reactor.core.publisher.Mono;

/**
 * The first filter of a client. It runs the others in the scope of an {@link OutgoingRequest}. Outside a protected
 * call it first applies the policies of the host, if there are any.
 *
 * <p>Spring composes filters by calling {@link #andThen} on the first. That lets this one keep the {@link ProtectingFilter}
 * next to the connector, even below filters that were added later by {@code mutate()}.
 */
record EntryFilter(
        HostPolicies policies,
        ExchangeFilterFunction others,
        @Nullable ProtectingFilter last) implements ExchangeFilterFunction {

    EntryFilter(HostPolicies policies) {
        this(policies, (request, next) -> next.exchange(request), null);
    }

    @Override
    public ExchangeFilterFunction andThen(ExchangeFilterFunction after) {
        return after instanceof ProtectingFilter protecting
                ? new EntryFilter(policies, others, protecting)
                : new EntryFilter(policies, others.andThen(after), last);
    }

    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        ExchangeFunction sender = last == null ? next : last.apply(next);
        return Mono.deferContextual(context -> {
            Scope carried = ProtectingFilter.scopeOf(context);
            Scope scope = carried == null ? AssemblyScope.of(request) : carried;
            HostPipeline host = policies.applyIn(scope) ? policies.of(request.url()) : null;
            if (host != null) {
                return ReactiveRequest.send(host, request, scope, attempt -> filterInCall(request, sender, attempt));
            }
            return scope == null || scope.call() == null
                    ? others.filter(request, sender)
                    : filterInCall(request, sender, scope);
        });
    }

    private Mono<ClientResponse> filterInCall(ClientRequest request, ExchangeFunction sender, Scope scope) {
        OutgoingRequest outgoing = new OutgoingRequest(scope, request.method().name(), request.url(), null);
        RepeatableScope filters = outgoing.interceptorScope();
        // Closed before the signal goes on, as what follows may run on this thread and be a write of the call.
        return ScopedMono.scope(filters, () -> others.filter(request, sender))
                .doOnEach(signal -> filters.close())
                .doOnCancel(filters::close)
                .contextWrite(inner -> inner.put(OutgoingRequest.class, outgoing));
    }
}
