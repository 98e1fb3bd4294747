package dev.ballast.resilience.cloud.internal;

import dev.ballast.resilience.cloud.BallastCircuitBreakerFactory;
import dev.ballast.resilience.cloud.ReactiveBallastCircuitBreakerFactory;
import dev.ballast.resilience.cloud.internal.breaker.BlockingBreakerFactory;
import dev.ballast.resilience.cloud.internal.breaker.BlockingRoutes;
import dev.ballast.resilience.cloud.internal.breaker.BreakerDeclarations;
import dev.ballast.resilience.cloud.internal.breaker.BreakerRegistry;
import dev.ballast.resilience.cloud.internal.breaker.BreakerStartup;
import dev.ballast.resilience.cloud.internal.breaker.KnownClients;
import dev.ballast.resilience.cloud.internal.breaker.ReactiveBreakerFactory;
import dev.ballast.resilience.cloud.internal.feign.FeignBreakersConfiguration;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.AnyNestedCondition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cloud.client.circuitbreaker.AbstractCircuitBreakerFactory;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.cloud.client.circuitbreaker.Customizer;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreakerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/**
 * The two factories. They exist even with {@code resilience.enabled=false}, since applications and gateways do not start
 * without them. It comes before other libraries' factories, which then back off, and before those who ask for one.
 */
@AutoConfiguration(
        after = EngineAutoConfiguration.class,
        beforeName = {
            "org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JAutoConfiguration",
            "org.springframework.cloud.circuitbreaker.resilience4j.ReactiveResilience4JAutoConfiguration",
            "org.springframework.cloud.client.CommonsClientAutoConfiguration",
            "org.springframework.cloud.openfeign.FeignAutoConfiguration"
        })
@Import(FeignBreakersConfiguration.class)
public class CloudBreakersAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    BreakerRegistry ballastBreakerRegistry(Engine engine, PropertySettings properties, ListedPolicies listed) {
        return new BreakerRegistry(engine, new BreakerDeclarations(properties, listed));
    }

    /** Nested configurations are registered first, so its condition sees their beans. */
    @Bean
    @Conditional(OnEitherFactory.class)
    BreakerStartup ballastBreakerStartup(
            BreakerRegistry registry, ListedPolicies listed, ListableBeanFactory beans, Environment environment) {
        boolean allHosts = Binder.get(environment)
                .bind("resilience.client.policies", String[].class)
                .isBound();
        return new BreakerStartup(registry, listed, allHosts, () -> {
            // With lazy initialisation, their customizers have not run yet.
            beans.getBeansOfType(AbstractCircuitBreakerFactory.class);
            SecondLibraryCheck.report(beans, environment, registry.engine().findings());
            return beans.getBeanProvider(KnownClients.class).stream()
                    .flatMap(clients -> clients.prepare().stream())
                    .toList();
        });
    }

    @Configuration(proxyBeanMethods = false)
    static class Blocking {
        @Bean
        @ConditionalOnMissingBean(CircuitBreakerFactory.class)
        BlockingBreakerFactory ballastCircuitBreakerFactory(
                BreakerRegistry registry,
                ObjectProvider<BlockingRoutes> routes,
                ObjectProvider<Customizer<BallastCircuitBreakerFactory>> customizers) {
            BlockingBreakerFactory factory =
                    new BlockingBreakerFactory(registry, routes.getIfAvailable(() -> BlockingRoutes.NONE));
            customizers.orderedStream().forEach(customizer -> customizer.customize(factory));
            return factory;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "reactor.core.publisher.Mono")
    static class Reactive {
        @Bean
        @ConditionalOnMissingBean(ReactiveCircuitBreakerFactory.class)
        ReactiveBreakerFactory ballastReactiveCircuitBreakerFactory(
                BreakerRegistry registry,
                ObjectProvider<Customizer<ReactiveBallastCircuitBreakerFactory>> customizers) {
            ReactiveBreakerFactory factory = new ReactiveBreakerFactory(registry);
            customizers.orderedStream().forEach(customizer -> customizer.customize(factory));
            return factory;
        }
    }

    static class OnEitherFactory extends AnyNestedCondition {
        OnEitherFactory() {
            super(ConfigurationPhase.REGISTER_BEAN);
        }

        @ConditionalOnBean(BlockingBreakerFactory.class)
        static class OfBlocking {}

        @ConditionalOnBean(type = "dev.ballast.resilience.cloud.internal.breaker.ReactiveBreakerFactory")
        static class OfReactive {}
    }
}
