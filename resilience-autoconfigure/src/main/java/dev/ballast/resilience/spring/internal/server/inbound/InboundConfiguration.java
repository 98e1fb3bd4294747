package dev.ballast.resilience.spring.internal.server.inbound;

import dev.ballast.resilience.internal.engine.Engine;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** What the servlet, WebFlux and gRPC servers share. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({DeadlineProperties.class, DegradedHeaderProperties.class, ServerProperties.class})
public class InboundConfiguration {

    @Bean
    RequestDeadlines ballastDeadlines(Engine engine, DeadlineProperties properties) {
        return new RequestDeadlines(engine.platform().clock(), properties);
    }

    @Bean
    ResponseCounter ballastTally(Engine engine) {
        return new ResponseCounter(engine.ledger());
    }

    @Bean
    OutcomeHeaders ballastResponseMarks(DegradedHeaderProperties properties) {
        return new OutcomeHeaders(properties.header());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication
    @ConditionalOnClass(name = "org.springframework.web.util.pattern.PathPattern")
    static class Http {

        @Bean
        ExcludedPaths ballastExcludedPaths(
                ServerProperties properties, ObjectProvider<PathMappedEndpoints> endpoints, Environment environment) {
            return new ExcludedPaths(
                    properties.excludePaths(), () -> ActuatorRoots.of(endpoints.getIfUnique(), environment));
        }

        @Bean
        HttpServerSupport ballastHttpEntry(
                ExcludedPaths excluded,
                RequestDeadlines deadlines,
                ResponseCounter counter,
                OutcomeHeaders outcomeHeaders,
                ServerProperties properties,
                Engine engine) {
            return new HttpServerSupport(
                    excluded,
                    deadlines,
                    engine.markedDrills(),
                    counter,
                    outcomeHeaders,
                    new ProblemMapper(properties.nameDependencies()),
                    new ErrorPages(engine.platform().clock()));
        }
    }
}
