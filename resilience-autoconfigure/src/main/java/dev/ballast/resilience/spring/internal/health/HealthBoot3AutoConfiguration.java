package dev.ballast.resilience.spring.internal.health;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.idempotency.Claims;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** The contributor for Boot 3. */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
@ConditionalOnProperty(name = "resilience.enabled", matchIfMissing = true)
@Conditional(HealthSwitch.class)
public class HealthBoot3AutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "resilienceHealthIndicator")
    HealthIndicator resilienceHealthIndicator(Engine engine, ObjectProvider<Claims> claims) {
        return () -> Health.up()
                .withDetails(HealthDetails.of(engine, claims.getIfUnique()))
                .build();
    }
}
