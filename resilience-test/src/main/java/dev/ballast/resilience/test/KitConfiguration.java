package dev.ballast.resilience.test;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.spring.internal.config.engine.LateDependencies;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;

/** The kit, and the clock that it can move. */
@TestConfiguration(proxyBeanMethods = false)
class KitConfiguration {

    @Bean
    static BeanPostProcessor ballastMovableClock() {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                return bean instanceof Platform platform ? MovableClock.installIn(platform) : bean;
            }
        };
    }

    @Bean
    BallastKit ballastKit(Engine engine, ObjectProvider<LateDependencies> late, ListedPolicies listed) {
        return new BallastKit(
                engine, (MovableClock) engine.platform().clock(), late.stream().toList(), listed);
    }
}
