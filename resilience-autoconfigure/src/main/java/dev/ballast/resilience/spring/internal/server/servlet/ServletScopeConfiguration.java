package dev.ballast.resilience.spring.internal.server.servlet;

import dev.ballast.resilience.spring.internal.ConditionalOnSwitch;
import dev.ballast.resilience.spring.internal.server.inbound.HttpServerSupport;
import dev.ballast.resilience.spring.internal.server.shedding.ConditionalOnSheddingEnabled;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoutes;
import dev.ballast.resilience.spring.internal.server.shedding.PriorityHeader;
import dev.ballast.resilience.spring.internal.server.shedding.RequestSlots;
import jakarta.servlet.DispatcherType;
import java.util.List;
import java.util.Set;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.support.DefaultHandlerExceptionResolver;
import org.springframework.web.util.DisconnectedClientHelper;

/** The request scope, load shedding and problem responses on a servlet container. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public class ServletScopeConfiguration {

    /** Inside Boot's observation filter, so that its metrics see our answers, and outside security and sessions. */
    static final int ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

    private static final String DISPATCHER = "org.springframework.web.servlet.DispatcherServlet";

    @Bean
    HandlerRoutes ballastRoutes(ApplicationContext application, ObjectProvider<RequestSlots> slots) {
        return new HandlerRoutes(
                () -> hasMvc(application) ? MvcRoutes.in(application, slots.getIfAvailable() != null) : List.of());
    }

    @Bean
    RequestRoutes ballastRequestRoutes(ApplicationContext application, HandlerRoutes annotated) {
        return new RequestRoutes(annotated, () -> hasMvc(application) ? MvcRoutes.mappedUrls(application) : Set.of());
    }

    @Bean
    FilterRegistrationBean<RequestScopeFilter> ballastRequestScopeFilter(
            HttpServerSupport support, RequestRoutes routes) {
        FilterRegistrationBean<RequestScopeFilter> registration =
                new FilterRegistrationBean<>(new RequestScopeFilter(support, routes));
        registration.setDispatcherTypes(
                DispatcherType.REQUEST, DispatcherType.FORWARD, DispatcherType.ASYNC, DispatcherType.ERROR);
        registration.setOrder(ORDER);
        return registration;
    }

    private static boolean hasMvc(ApplicationContext application) {
        return ClassUtils.isPresent(DISPATCHER, application.getClassLoader());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnSheddingEnabled
    static class Shedding {

        @Bean
        FilterRegistrationBean<SheddingFilter> ballastShedFilter(RequestSlots slots, PriorityHeader header) {
            FilterRegistrationBean<SheddingFilter> registration =
                    new FilterRegistrationBean<>(new SheddingFilter(slots, header));
            registration.setDispatcherTypes(DispatcherType.REQUEST);
            registration.setOrder(ORDER + 1);
            return registration;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = DISPATCHER)
    static class Mvc implements WebMvcConfigurer {

        private final ObjectProvider<ProblemExceptionResolver> problems;

        Mvc(ObjectProvider<ProblemExceptionResolver> problems) {
            this.problems = problems;
        }

        @Bean
        HandlerFailureWatcher ballastHandlerFailureWatcher() {
            return new HandlerFailureWatcher();
        }

        @Bean
        ProblemExceptionResolver ballastProblemResolver(HttpServerSupport support) {
            return new ProblemExceptionResolver(support.problems());
        }

        /** Spring's last resolver takes any broken pipe for the client's, even a dependency's, and leaves an empty 200. */
        @Override
        public void extendHandlerExceptionResolvers(List<HandlerExceptionResolver> resolvers) {
            for (int i = 0; i < resolvers.size(); i++) {
                if (resolvers.get(i) instanceof DefaultHandlerExceptionResolver) {
                    resolvers.add(
                            i,
                            (request, response, handler, failure) ->
                                    DisconnectedClientHelper.isClientDisconnectedException(failure)
                                            ? problems.getObject().resolveException(request, response, handler, failure)
                                            : null);
                    return;
                }
            }
        }

        @Override
        public void configureAsyncSupport(AsyncSupportConfigurer configurer) {
            configurer.registerCallableInterceptors(new CallableScopeInterceptor());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "reactor.core.scheduler.Schedulers")
    @ConditionalOnSwitch(name = "resilience.hooks.reactor-schedulers", byDefault = true)
    static class Reactor {

        @Bean
        SchedulerScopeHook ballastSchedulerScope() {
            return new SchedulerScopeHook();
        }
    }
}
