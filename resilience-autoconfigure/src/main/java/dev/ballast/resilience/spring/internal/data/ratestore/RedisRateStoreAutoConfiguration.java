package dev.ballast.resilience.spring.internal.data.ratestore;

import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Offers Redis as a store of rates. Nothing connects to it unless a rate limit asks for it. */
@AutoConfiguration
@ConditionalOnClass(
        name = {
            "org.springframework.data.redis.connection.RedisConnectionFactory",
            "io.lettuce.core.RedisClient",
            "io.github.bucket4j.Bucket",
            "io.github.bucket4j.redis.lettuce.Bucket4jLettuce"
        })
@ConditionalOnBallastEnabled
@EnableConfigurationProperties(RateStoreProperties.class)
public class RedisRateStoreAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean(RateStore.class)
    RedisRateStore ballastRedisRateStore(BeanFactory beans, RateStoreProperties properties, Environment environment) {
        String namespace = properties.namespace();
        return new RedisRateStore(
                () -> beans.getBeanProvider(RedisConnectionFactory.class).getIfUnique(),
                namespace != null ? namespace : environment.getProperty("spring.application.name", ""));
    }
}
