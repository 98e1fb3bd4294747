package dev.ballast.resilience.spring.internal.client.reactive;

import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.client.ClientBeans;
import dev.ballast.resilience.spring.internal.client.ClientExchangeFactory;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.ServiceGroupConfigurers;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import dev.ballast.resilience.spring.internal.client.policy.HostPoliciesConfiguration;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.web.reactive.function.client.WebClient;

/** Instruments {@code WebClient}, and with it the HTTP interfaces that it serves. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.web.reactive.function.client.WebClient")
@Import(HostPoliciesConfiguration.class)
public final class WebClientsConfiguration {

    @Bean
    WebClientInstrumenter ballastWebClientInstrumentation(
            ClientExchangeFactory exchanges, ClientFindings findings, HostPolicies policies) {
        return new WebClientInstrumenter(exchanges, findings, policies);
    }

    @Bean
    @ConditionalOnBallastEnabled
    static BeanPostProcessor ballastWebClientBeans(
            ObjectProvider<WebClientInstrumenter> clients, ObjectProvider<ClientFindings> findings) {
        return new ClientBeans<>(WebClient.class, WebClient.Builder.class, clients, findings);
    }

    @Bean
    @ConditionalOnClass(name = ServiceGroupConfigurers.FOR_WEB_CLIENT)
    @ConditionalOnBallastEnabled
    static FactoryBean<Object> ballastWebClientGroupConfigurer(ObjectProvider<WebClientInstrumenter> clients) {
        return ServiceGroupConfigurers.of(
                ServiceGroupConfigurers.FOR_WEB_CLIENT,
                WebClient.Builder.class,
                builder -> clients.getObject().beforeBuild(builder));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.web.reactive.function.client.WebClientCustomizer")
    static class Boot3Customizer {

        @Bean
        org.springframework.boot.web.reactive.function.client.WebClientCustomizer ballastBoot3WebClientCustomizer(
                WebClientInstrumenter clients) {
            return clients::customize;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.webclient.WebClientCustomizer")
    static class Boot4Customizer {

        @Bean
        org.springframework.boot.webclient.WebClientCustomizer ballastBoot4WebClientCustomizer(
                WebClientInstrumenter clients) {
            return clients::customize;
        }
    }
}
