package dev.ballast.resilience.spring.internal.config.engine;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.scope.CallerIdentity;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.config.properties.AnnotationPlaceholders;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Follows the refreshes of an application that has Spring Cloud's context. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBallastEnabled
@ConditionalOnClass(EnvironmentChangeEvent.class)
public class RefreshConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnMissingBean
    static AnnotationPlaceholders ballastAnnotationPlaceholders(Environment environment) {
        return new AnnotationPlaceholders(environment);
    }

    /** A child context shares its parent's engine, whose settings come from the parent's environment. */
    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean
    SettingsRefresh ballastSettingsRefresh(
            Engine engine,
            PropertySettings settings,
            EngineCheck check,
            AnnotationPlaceholders placeholders,
            ConfigurableEnvironment environment,
            ObjectProvider<CallerIdentity> identity) {
        return new SettingsRefresh(
                engine, settings, check, placeholders, environment, identity.getIfAvailable(() -> CallerIdentity.NONE));
    }
}
