package dev.ballast.resilience.spring.internal.server.webflux;

import dev.ballast.resilience.spring.internal.server.inbound.HttpServerSupport;
import dev.ballast.resilience.spring.internal.server.shedding.ConditionalOnSheddingEnabled;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoutes;
import dev.ballast.resilience.spring.internal.server.shedding.PriorityHeader;
import dev.ballast.resilience.spring.internal.server.shedding.RequestSlots;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The request scope, load shedding and problem responses on WebFlux. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
public class WebFluxScopeConfiguration {

    @Bean
    HandlerRoutes ballastRoutes(ApplicationContext application) {
        return new HandlerRoutes(() -> WebFluxRoutes.in(application));
    }

    @Bean
    DispatchWatcher ballastDispatchWatcher() {
        return new DispatchWatcher();
    }

    @Bean
    RequestScopeWebFilter ballastRequestScopeWebFilter(
            HttpServerSupport support, HandlerRoutes annotated, ApplicationContext application) {
        return new RequestScopeWebFilter(support, annotated, application);
    }

    @Bean
    ProblemExceptionHandler ballastProblemHandler(HttpServerSupport support) {
        return new ProblemExceptionHandler(support.problems());
    }

    @Bean
    @ConditionalOnProperty(name = "spring.reactor.context-propagation", havingValue = "auto", matchIfMissing = true)
    AutomaticPropagation ballastAutomaticPropagation() {
        return new AutomaticPropagation();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnSheddingEnabled
    static class Shedding {

        @Bean
        SheddingWebFilter ballastShedWebFilter(RequestSlots slots, PriorityHeader header) {
            return new SheddingWebFilter(slots, header);
        }
    }
}
