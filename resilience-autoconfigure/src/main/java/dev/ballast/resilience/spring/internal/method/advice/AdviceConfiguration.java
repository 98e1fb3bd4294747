package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import dev.ballast.resilience.spring.internal.method.adapter.ReturnAdapter;
import dev.ballast.resilience.spring.internal.method.adapter.ReturnAdapters;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Makes the annotations work. */
@Configuration(proxyBeanMethods = false)
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
public class AdviceConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ProtectedMethods ballastProtectedMethods(
            ObjectProvider<Engine> engine,
            ObjectProvider<ReturnAdapter> adapters,
            ConfigurableEnvironment environment,
            ConfigurableListableBeanFactory beans,
            ApplicationContext application) {
        // The bean of these properties would be too early here, before the post-processors.
        ListedPolicies listed = new ListedPolicies(new PropertySettings(environment, beans.getBeanClassLoader()));
        return new ProtectedMethods(
                new ListedBeans(listed, beans),
                () -> new PipelineCollaborators(
                        engine.getObject(),
                        new ReturnAdapters(adapters.orderedStream()),
                        environment,
                        beans,
                        application));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnBallastEnabled
    static ProtectingPostProcessor ballastProtectingPostProcessor(
            ConfigurableListableBeanFactory beans, Environment environment, ProtectedMethods methods) {
        return new ProtectingPostProcessor(beans, environment, methods);
    }
}
