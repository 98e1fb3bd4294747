package dev.ballast.resilience.spring.internal.server.idempotency;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Findings;
import dev.ballast.resilience.internal.scope.CallerIdentity;
import dev.ballast.resilience.spring.internal.server.idempotency.store.JdbcSchema;
import dev.ballast.resilience.spring.internal.server.idempotency.store.pool.SeparatePool;
import dev.ballast.resilience.spring.internal.server.inbound.OutcomeHeaders;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** The beans that the auto-configurations of both web stacks import. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(IdempotencyProperties.class)
@Import(IdempotencyConfiguration.Proxies.class)
@ImportRuntimeHints(IdempotencyConfiguration.Hints.class)
public class IdempotencyConfiguration {

    @Bean
    static IdempotentHandlers ballastIdempotentHandlers(Environment environment) {
        return new IdempotentHandlers(environment);
    }

    @Bean
    KeyClaims ballastIdempotencyClaims(
            IdempotencyProperties properties,
            BeanFactory beans,
            Environment environment,
            ObjectProvider<Engine> engines) {
        Engine engine = engines.getIfUnique();
        String namespace = properties.namespace();
        return new KeyClaims(
                IdempotencyStoreFactory.create(properties, beans),
                namespace != null ? namespace : environment.getProperty("spring.application.name", ""),
                properties.lease(),
                properties.storeTimeout(),
                engine != null ? engine.findings() : new Findings(),
                System::nanoTime);
    }

    @Bean
    KeyCheck ballastIdempotencyKeyCheck(
            IdempotentHandlers handlers,
            KeyClaims claims,
            IdempotencyProperties properties,
            ObjectProvider<CallerIdentity> caller,
            ObjectProvider<OutcomeHeaders> outcomeHeaders) {
        return new KeyCheck(handlers, claims, properties, caller, outcomeHeaders.getIfAvailable());
    }

    @Bean
    StoreLifecycle ballastIdempotencyHousekeeping(
            ListableBeanFactory beans,
            IdempotentHandlers handlers,
            KeyClaims claims,
            IdempotencyProperties properties) {
        return new StoreLifecycle(beans, handlers, claims, properties);
    }

    /** Handlers stay protected where Boot's own AOP set-up is switched off. */
    static final class Proxies implements ImportBeanDefinitionRegistrar {
        @Override
        public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
            AopConfigUtils.registerAutoProxyCreatorIfNecessary(registry);
        }
    }

    static final class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            hints.resources().registerPattern(JdbcSchema.SCRIPT).registerPattern(JdbcSchema.MYSQL_SCRIPT);
            SeparatePool.registerHints(hints, classLoader);
        }
    }
}
