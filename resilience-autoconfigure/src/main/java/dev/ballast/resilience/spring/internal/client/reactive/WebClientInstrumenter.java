package dev.ballast.resilience.spring.internal.client.reactive;

import dev.ballast.resilience.internal.effects.RandomKeys;
import dev.ballast.resilience.spring.WebClientInstrumentation;
import dev.ballast.resilience.spring.internal.client.ApacheClients;
import dev.ballast.resilience.spring.internal.client.ClientExchangeFactory;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.ClientInstrumenter;
import dev.ballast.resilience.spring.internal.client.ClientTypes;
import dev.ballast.resilience.spring.internal.client.PrivateFields;
import dev.ballast.resilience.spring.internal.client.ReactorPools;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.web.reactive.function.client.WebClient;

/** Makes a {@link ProtectingFilter} the last filter of a client, where it sees the request as it is sent. */
record WebClientInstrumenter(ClientExchangeFactory exchanges, ClientFindings findings, HostPolicies policies)
        implements WebClientInstrumentation, ClientInstrumenter<WebClient, WebClient.Builder> {

    @Override
    public WebClient instrument(WebClient client) {
        WebClient.Builder builder = client.mutate();
        AtomicBoolean done = new AtomicBoolean(!exchanges.enabled());
        builder.filters(all -> done.compareAndSet(
                false,
                !all.isEmpty()
                        && all.get(0) instanceof EntryFilter
                        && all.get(all.size() - 1) instanceof ProtectingFilter));
        if (done.get()) {
            return client;
        }
        beforeBuild(builder);
        return builder.build();
    }

    void customize(WebClient.Builder builder) {
        if (exchanges.enabled()) {
            RandomKeys.seed();
            builder.defaultRequest(AssemblyScope::note);
            builder.filters(all -> {
                all.removeIf(filter -> filter instanceof EntryFilter || filter instanceof ProtectingFilter);
                all.add(0, new EntryFilter(policies));
                all.add(new ProtectingFilter(exchanges, findings));
            });
        }
    }

    @Override
    public void beforeBuild(WebClient.Builder builder) {
        customize(builder);
        Object connector = PrivateFields.read(builder, "connector", Object.class);
        String type = connector == null ? "" : connector.getClass().getName();
        if (type.equals(ClientTypes.REACTIVE + "ReactorClientHttpConnector")) {
            ReactorPools.report(PrivateFields.read(connector, "httpClient", Object.class), findings);
        } else if (type.equals(ClientTypes.REACTIVE + "JdkClientHttpConnector")) {
            findings.report(
                    "client-not-abortable",
                    "JdkClientHttpConnector",
                    "A call ends at its time limit, but this connector goes on reading the body and keeps the connection.",
                    "Add reactor-netty-http, which Boot then chooses for WebClient.");
        } else if (type.equals(ClientTypes.REACTIVE + "HttpComponentsClientHttpConnector")) {
            ApacheClients.stopRetries(PrivateFields.read(connector, "client", Object.class), findings);
        }
    }
}
