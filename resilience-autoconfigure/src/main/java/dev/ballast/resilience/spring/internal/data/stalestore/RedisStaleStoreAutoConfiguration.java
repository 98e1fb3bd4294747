package dev.ballast.resilience.spring.internal.data.stalestore;

import dev.ballast.resilience.internal.policy.stale.StaleStore;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Offers Redis as a store of stale values. Nothing connects to it unless a method asks for it. */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.data.redis.connection.RedisConnectionFactory")
@ConditionalOnBallastEnabled
@EnableConfigurationProperties(StaleStoreProperties.class)
public class RedisStaleStoreAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean(StaleStore.class)
    RedisStaleStore ballastRedisStaleStore(
            BeanFactory beans, StaleStoreProperties properties, Environment environment, Platform platform) {
        String namespace = properties.namespace();
        return new RedisStaleStore(
                () -> beans.getBeanProvider(RedisConnectionFactory.class).getIfUnique(),
                () -> JsonCodec.of(beans),
                namespace != null ? namespace : environment.getProperty("spring.application.name", ""),
                properties.timeout(),
                WriteBehindQueue.defaultBytes(),
                platform.clock()::now);
    }
}
