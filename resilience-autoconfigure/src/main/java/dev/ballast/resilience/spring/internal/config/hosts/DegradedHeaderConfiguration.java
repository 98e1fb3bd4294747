package dev.ballast.resilience.spring.internal.config.hosts;

import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What HTTP clients, gRPC channels and gateways share. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(DegradedHostsProperties.class)
public final class DegradedHeaderConfiguration {

    @Bean
    DegradedHeader ballastDegradedHeader(DegradedHostsProperties properties) {
        return new DegradedHeader(new HostList("resilience.client.degraded-hosts", properties.degradedHosts()));
    }
}
