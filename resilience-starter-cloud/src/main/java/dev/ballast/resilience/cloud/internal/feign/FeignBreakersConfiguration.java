package dev.ballast.resilience.cloud.internal.feign;

import dev.ballast.resilience.cloud.internal.breaker.BlockingBreakerFactory;
import dev.ballast.resilience.cloud.internal.breaker.BreakerRegistry;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.cloud.openfeign.CircuitBreakerNameResolver;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** For OpenFeign's breakers, if the factory is Ballast's. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.cloud.openfeign.CircuitBreakerNameResolver")
@ConditionalOnBean(BlockingBreakerFactory.class)
public class FeignBreakersConfiguration {

    @Bean
    @ConditionalOnProperty(name = "spring.cloud.openfeign.circuitbreaker.enabled", havingValue = "true")
    @ConditionalOnMissingBean(CircuitBreakerNameResolver.class)
    FeignBreakerNames ballastFeignBreakerNames(BreakerRegistry registry) {
        return new FeignBreakerNames(registry);
    }

    @Bean
    FeignClientScan ballastFeignClientScan(ListableBeanFactory beans, Environment environment) {
        return new FeignClientScan(beans, environment);
    }
}
