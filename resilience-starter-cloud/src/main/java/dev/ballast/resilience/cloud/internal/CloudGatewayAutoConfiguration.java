package dev.ballast.resilience.cloud.internal;

import dev.ballast.resilience.cloud.internal.breaker.BlockingBreakerFactory;
import dev.ballast.resilience.cloud.internal.breaker.BreakerRegistry;
import dev.ballast.resilience.cloud.internal.breaker.ReactiveBreakerFactory;
import dev.ballast.resilience.cloud.internal.gateway.BreakerFilterFactory;
import dev.ballast.resilience.cloud.internal.gateway.RouteScan;
import dev.ballast.resilience.cloud.internal.gateway.ServletRoutes;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeaderConfiguration;
import dev.ballast.resilience.spring.internal.server.inbound.HttpServerSupport;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreakerFactory;
import org.springframework.cloud.gateway.config.GatewayProperties;
import org.springframework.cloud.gateway.config.conditional.ConditionalOnEnabledFilter;
import org.springframework.cloud.gateway.filter.factory.FallbackHeadersGatewayFilterFactory;
import org.springframework.cloud.gateway.filter.factory.SpringCloudCircuitBreakerFilterFactory;
import org.springframework.cloud.gateway.server.mvc.config.GatewayMvcProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.web.reactive.DispatcherHandler;

/** The breaker's filter in each gateway. It comes after Resilience4j's, which serves an application's own factory of that library. */
@AutoConfiguration(
        after = CloudBreakersAutoConfiguration.class,
        afterName = {
            "org.springframework.cloud.gateway.config.GatewayAutoConfiguration",
            "org.springframework.cloud.gateway.config.GatewayResilience4JCircuitBreakerAutoConfiguration"
        })
@Import(DegradedHeaderConfiguration.class)
public class CloudGatewayAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = "org.springframework.cloud.gateway.filter.factory.SpringCloudCircuitBreakerFilterFactory")
    @ConditionalOnBean(type = "org.springframework.cloud.gateway.config.GatewayProperties")
    static class WebFlux {
        @Bean
        @ConditionalOnMissingBean(SpringCloudCircuitBreakerFilterFactory.class)
        @ConditionalOnEnabledFilter
        BreakerFilterFactory ballastCircuitBreakerFilterFactory(
                ReactiveCircuitBreakerFactory<?, ?> breakers,
                ObjectProvider<DispatcherHandler> dispatcher,
                ObjectProvider<HttpServerSupport> server,
                DegradedHeader degraded) {
            return new BreakerFilterFactory(breakers, dispatcher, server::getIfAvailable, degraded.believed());
        }

        @Bean
        @ConditionalOnBean(ReactiveBreakerFactory.class)
        RouteScan ballastWebFluxRouteScan(BreakerRegistry registry, GatewayProperties gateway) {
            return RouteScan.WebFlux.of(registry, gateway);
        }

        /** The gateway declares this filter only beside Resilience4j's. */
        @Bean
        @ConditionalOnMissingBean
        @ConditionalOnEnabledFilter
        FallbackHeadersGatewayFilterFactory ballastFallbackHeadersFilterFactory() {
            return new FallbackHeadersGatewayFilterFactory();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.cloud.gateway.server.mvc.filter.CircuitBreakerFilterFunctions")
    @ConditionalOnBean(BlockingBreakerFactory.class)
    static class Mvc {
        @Bean
        ServletRoutes ballastServletRoutes(Engine engine, DegradedHeader degraded) {
            return new ServletRoutes(engine, degraded.believed());
        }

        @Bean
        RouteScan ballastMvcRouteScan(BreakerRegistry registry, ObjectProvider<GatewayMvcProperties> gateway) {
            return RouteScan.Mvc.of(registry, gateway);
        }
    }
}
