package dev.ballast.resilience.spring.internal.client.rest;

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
import org.springframework.web.client.RestClient;

/** Instruments {@code RestClient} and {@code RestTemplate}, and with them the HTTP interfaces that they serve. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.web.client.RestClient")
@Import(HostPoliciesConfiguration.class)
public final class RestClientsConfiguration {

    @Bean
    RestClientInstrumenter ballastRestInstrumentation(
            ClientExchangeFactory exchanges, ClientFindings findings, HostPolicies policies) {
        return new RestClientInstrumenter(exchanges, findings, policies);
    }

    @Bean
    @ConditionalOnBallastEnabled
    static RestBeans ballastRestBeans(
            ObjectProvider<RestClientInstrumenter> clients, ObjectProvider<ClientFindings> findings) {
        return new RestBeans(clients, new ClientBeans<>(RestClient.class, RestClient.Builder.class, clients, findings));
    }

    @Bean
    @ConditionalOnClass(name = ServiceGroupConfigurers.FOR_REST_CLIENT)
    @ConditionalOnBallastEnabled
    static FactoryBean<Object> ballastRestClientGroupConfigurer(ObjectProvider<RestClientInstrumenter> clients) {
        return ServiceGroupConfigurers.of(
                ServiceGroupConfigurers.FOR_REST_CLIENT,
                RestClient.Builder.class,
                builder -> clients.getObject().beforeBuild(builder));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.web.client.RestClientCustomizer")
    static class Boot3Customizers {

        @Bean
        org.springframework.boot.web.client.RestClientCustomizer ballastBoot3RestClientCustomizer(
                RestClientInstrumenter clients) {
            return clients::customize;
        }

        @Bean
        org.springframework.boot.web.client.RestTemplateCustomizer ballastBoot3RestTemplateCustomizer(
                RestClientInstrumenter clients) {
            return clients::instrument;
        }

        @Bean
        static BeanPostProcessor ballastBoot3TemplateBuilders(ObjectProvider<RestClientInstrumenter> clients) {
            return new TemplateBuilders<>(
                    org.springframework.boot.web.client.RestTemplateBuilder.class,
                    clients,
                    (builder, last) -> builder.additionalCustomizers(last::instrument));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.restclient.RestClientCustomizer")
    static class Boot4Customizers {

        @Bean
        org.springframework.boot.restclient.RestClientCustomizer ballastBoot4RestClientCustomizer(
                RestClientInstrumenter clients) {
            return clients::customize;
        }

        @Bean
        org.springframework.boot.restclient.RestTemplateCustomizer ballastBoot4RestTemplateCustomizer(
                RestClientInstrumenter clients) {
            return clients::instrument;
        }

        @Bean
        static BeanPostProcessor ballastBoot4TemplateBuilders(ObjectProvider<RestClientInstrumenter> clients) {
            return new TemplateBuilders<>(
                    org.springframework.boot.restclient.RestTemplateBuilder.class,
                    clients,
                    (builder, last) -> builder.additionalCustomizers(last::instrument));
        }
    }
}
