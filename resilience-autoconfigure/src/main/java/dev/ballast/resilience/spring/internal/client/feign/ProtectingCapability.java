package dev.ballast.resilience.spring.internal.client.feign;

import dev.ballast.resilience.internal.scope.RepeatableScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.ClientExchangeFactory;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import feign.AsyncClient;
import feign.Capability;
import feign.Client;
import feign.RequestInterceptor;
import feign.Retryer;
import feign.codec.ErrorDecoder;
import org.springframework.core.Ordered;

/**
 * Gives Feign's requests their deadline and key, and notes their effects. Feign cannot abort an exchange, so the
 * deadline only shortens its connect and read timeouts. Public because Feign calls it by reflection.
 */
public record ProtectingCapability(ClientExchangeFactory exchanges, ClientFindings findings, HostPolicies policies)
        implements Capability, Ordered {

    /** First, since the wrapper of another capability may hide the client. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Client enrich(Client client) {
        Client protectedClient = ProtectedFeignClient.install(client, exchanges, findings);
        return policies.any() ? new PolicyFeignClient(protectedClient, policies) : protectedClient;
    }

    @Override
    public AsyncClient<Object> enrich(AsyncClient<Object> client) {
        findings.notInstrumented(
                "AsyncFeign",
                "Its requests are not observed, so a POST may be retried.",
                "Use a blocking Feign client or an HTTP interface, or give the method idempotency = NONE.");
        return client;
    }

    /** An interceptor only prepares the request, so what it sends itself is no write of the call. */
    @Override
    public RequestInterceptor enrich(RequestInterceptor interceptor) {
        return template -> {
            Scope scope = Scope.current();
            Scope.runIn(scope == null ? null : new RepeatableScope(scope), () -> interceptor.apply(template));
        };
    }

    /** Nor is the login with which a decoder renews a token after a 401. */
    public ErrorDecoder enrich(ErrorDecoder decoder) {
        return (method, response) -> {
            Scope scope = Scope.current();
            Scope before = Scope.swap(scope == null ? null : new RepeatableScope(scope));
            try {
                return decoder.decode(method, response);
            } finally {
                Scope.swap(before);
            }
        };
    }

    /** Feign's default sends any request five times, a POST too. */
    @Override
    public Retryer enrich(Retryer retryer) {
        return new FeignRetryer(retryer, policies, 0);
    }
}
