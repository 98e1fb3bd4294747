package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.time.SystemThreads;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeaderConfiguration;
import dev.ballast.resilience.spring.internal.config.hosts.HostList;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** What the instrumentation of all clients shares. It exists when Ballast is off too, so that it can be injected. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(ClientProperties.class)
@Import(DegradedHeaderConfiguration.class)
@ImportRuntimeHints(ClientHints.class)
public final class ClientExchangeConfiguration {

    private static final String BALANCER_RETRIES_WRITES = "spring.cloud.loadbalancer.retry.retry-on-all-operations";

    /** The engine is looked up late, since beans that it needs may themselves build clients. */
    @Bean
    ClientExchangeFactory ballastOutbound(
            Environment environment,
            ObjectProvider<Engine> engine,
            ClientProperties properties,
            DegradedHeader degraded) {
        return new ClientExchangeFactory(
                environment.getProperty("resilience.enabled", Boolean.class, true),
                SingletonSupplier.of(() -> engine.getIfAvailable(
                        () -> Engine.builder(new SystemThreads().platform()).build()))::obtain,
                new HostList("resilience.client.deadline-hosts", properties.deadlineHosts()),
                degraded);
    }

    @Bean
    ClientFindings ballastClientFindings(ClientExchangeFactory exchanges, ApplicationContext context) {
        ClientFindings findings = new ClientFindings(exchanges, context);
        if (Boolean.parseBoolean(context.getEnvironment().getProperty(BALANCER_RETRIES_WRITES))) {
            findings.report(
                    "client-retries",
                    "Spring Cloud LoadBalancer",
                    "It sends a POST again by itself, also one that may have taken effect.",
                    "Remove " + BALANCER_RETRIES_WRITES + ", or send each write with Idempotency.KEYED.");
        }
        return findings;
    }
}
