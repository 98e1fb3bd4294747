package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.actuate.report.UnknownFields;
import dev.ballast.resilience.spring.internal.actuate.report.UnreadableBodies;
import dev.ballast.resilience.spring.internal.actuate.report.WriteAccess;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Each endpoint exists only where Boot's rules expose it. */
@Configuration(proxyBeanMethods = false)
public class StatusConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint
    DegradationsEndpoint ballastDegradationsEndpoint(Engine engine) {
        return new DegradationsEndpoint(engine);
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    CompletenessEndpoint ballastCompletenessEndpoint(Engine engine) {
        return new CompletenessEndpoint(engine.ledger());
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    ResilienceEndpoint ballastResilienceEndpoint(Engine engine, ConfigurableListableBeanFactory beans) {
        return new ResilienceEndpoint(engine, beans.getBeanClassLoader());
    }

    @Bean
    @ConditionalOnAvailableEndpoint(endpoint = ResilienceEndpoint.class, exposure = EndpointExposure.WEB)
    ResilienceWebExtension ballastResilienceWebExtension(ResilienceEndpoint endpoint) {
        return new ResilienceWebExtension(endpoint);
    }

    @Bean
    @ConditionalOnAvailableEndpoint(endpoint = ResilienceEndpoint.class)
    SmartInitializingSingleton ballastResetAccessCheck(
            Engine engine, ObjectProvider<EndpointAccessResolver> resolvers, Environment environment) {
        return () -> WriteAccess.check(ResilienceEndpoint.ID, resolvers, environment, engine.findings());
    }

    @Bean
    @ConditionalOnAvailableEndpoint(endpoint = ResilienceEndpoint.class, exposure = EndpointExposure.WEB)
    OperationInvokerAdvisor ballastUnknownOverrideFields() {
        return new UnknownFields(ResilienceEndpoint.ID, "setting", "value", "duration");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication
    @ConditionalOnAvailableEndpoint(endpoint = ResilienceEndpoint.class, exposure = EndpointExposure.WEB)
    static class Web {

        @Bean
        @ConditionalOnMissingBean
        UnreadableBodies ballastUnreadableOverrides() {
            return new UnreadableBodies();
        }
    }
}
