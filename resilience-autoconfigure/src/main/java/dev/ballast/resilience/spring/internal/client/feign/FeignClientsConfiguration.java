package dev.ballast.resilience.spring.internal.client.feign;

import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.client.ApacheClients;
import dev.ballast.resilience.spring.internal.client.ClientExchangeFactory;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.ClientTypes;
import dev.ballast.resilience.spring.internal.client.LambdaProxies;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import dev.ballast.resilience.spring.internal.client.policy.HostPoliciesConfiguration;
import feign.Capability;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.util.ClassUtils;

/** Publishes a {@link Capability}, which Spring Cloud OpenFeign adds to every client. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "feign.Capability")
@Import(HostPoliciesConfiguration.class)
public final class FeignClientsConfiguration {

    @Bean
    Capability ballastFeignCapability(ClientExchangeFactory exchanges, ClientFindings findings, HostPolicies policies) {
        return exchanges.enabled() ? new ProtectingCapability(exchanges, findings, policies) : new Idle();
    }

    /** Spring Cloud passes the builder of its Apache client to these beans. */
    @Bean
    @ConditionalOnClass(name = {ClientTypes.FEIGN_APACHE_CUSTOMIZER, "feign.hc5.ApacheHttp5Client"})
    @ConditionalOnBallastEnabled
    static FactoryBean<Object> ballastFeignApacheCustomizer() {
        Class<?> type = ClassUtils.resolveClassName(ClientTypes.FEIGN_APACHE_CUSTOMIZER, null);
        return LambdaProxies.bean(type, arguments -> {
            ApacheClients.prepareForFeign((HttpClientBuilder) arguments[0]);
            return null;
        });
    }

    /** Public because Feign calls it by reflection. */
    public static final class Idle implements Capability {}
}
