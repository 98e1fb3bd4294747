package dev.ballast.resilience.spring.internal.actuate.drill;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.actuate.event.EventQueue;
import dev.ballast.resilience.spring.internal.actuate.report.UnknownFields;
import dev.ballast.resilience.spring.internal.actuate.report.UnreadableBodies;
import dev.ballast.resilience.spring.internal.actuate.report.WriteAccess;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** The endpoint is read-only until the application says otherwise. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(DrillProperties.class)
public class DrillsConfiguration {

    @Bean
    Drills ballastDrills(Engine engine, ObjectProvider<EventQueue> events, DrillProperties properties) {
        EventQueue queue = events.getIfAvailable();
        Drills drills = new Drills(engine, queue == null ? event -> {} : queue::offer, properties.longest());
        engine.listeners().add(drills);
        engine.ledger().listen(drills);
        return drills;
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    DrillsEndpoint ballastDrillsEndpoint(Drills drills) {
        return new DrillsEndpoint(drills);
    }

    @Bean
    @ConditionalOnAvailableEndpoint(endpoint = DrillsEndpoint.class, exposure = EndpointExposure.WEB)
    DrillsWebExtension ballastDrillsWebExtension(Drills drills) {
        return new DrillsWebExtension(drills);
    }

    @Bean
    @ConditionalOnAvailableEndpoint(endpoint = DrillsEndpoint.class, exposure = EndpointExposure.WEB)
    OperationInvokerAdvisor ballastUnknownDrillFields() {
        return new UnknownFields(DrillsEndpoint.ID, "fault", "share", "delay", "duration", "marked", "stopAfter");
    }

    @Bean
    @ConditionalOnAvailableEndpoint(endpoint = DrillsEndpoint.class)
    SmartInitializingSingleton ballastDrillAccessCheck(
            Engine engine, ObjectProvider<EndpointAccessResolver> resolvers, Environment environment) {
        return () -> WriteAccess.check(DrillsEndpoint.ID, resolvers, environment, engine.findings());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication
    @ConditionalOnAvailableEndpoint(endpoint = DrillsEndpoint.class, exposure = EndpointExposure.WEB)
    static class Web {
        @Bean
        @ConditionalOnMissingBean
        UnreadableBodies ballastUnreadableDrills() {
            return new UnreadableBodies();
        }
    }
}
