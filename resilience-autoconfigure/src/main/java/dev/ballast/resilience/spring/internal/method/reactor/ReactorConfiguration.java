package dev.ballast.resilience.spring.internal.method.reactor;

import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.config.engine.EngineCustomizer;
import dev.ballast.resilience.spring.internal.method.adapter.ReturnAdapter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;

/** The annotations on methods that return a {@code Mono} or {@code Flux}, and on Kotlin's suspending functions. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "reactor.core.publisher.Mono")
@ConditionalOnBallastEnabled
public class ReactorConfiguration {
    @Bean
    ReturnAdapter ballastPublisherAdapter(ObjectProvider<SubscriberIdentity> identity) {
        return new PublisherAdapter(identity.getIfAvailable(() -> SubscriberIdentity.ON_THE_THREAD));
    }

    @Bean
    EngineCustomizer ballastSubscriberIdentityForGuards(ObjectProvider<SubscriberIdentity> identity) {
        return engine -> engine.addIntegration(SubscriberIdentity.class, identity::getIfAvailable);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"kotlinx.coroutines.reactor.MonoKt", "kotlin.reflect.full.KClasses"})
    static class Kotlin {
        @Bean
        ReturnAdapter ballastCoroutineAdapter(ObjectProvider<SubscriberIdentity> identity) {
            return new CoroutineAdapter(identity.getIfAvailable(() -> SubscriberIdentity.ON_THE_THREAD));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.security.core.context.ReactiveSecurityContextHolder")
    static class Security {
        @Bean
        SubscriberIdentity ballastReactiveCallers(ObjectProvider<SecurityContextHolderStrategy> holder) {
            return new SecuredSubscriberIdentity(
                    () -> holder.getIfUnique(SecurityContextHolder::getContextHolderStrategy));
        }
    }
}
