package dev.ballast.resilience.spring.internal.actuate.criticality;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.actuate.drill.Drills;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The properties are checked whether or not the endpoint is exposed. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(CriticalityProperties.class)
public class CriticalityConfiguration {

    @Bean
    InitializingBean ballastCriticality(CriticalityProperties properties) {
        return properties::availabilities;
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    CriticalityEndpoint ballastCriticalityEndpoint(Engine engine, Drills drills, CriticalityProperties properties) {
        return new CriticalityEndpoint(
                () -> CriticalityTable.of(engine, drills::lastExercised, properties.availabilities()));
    }
}
