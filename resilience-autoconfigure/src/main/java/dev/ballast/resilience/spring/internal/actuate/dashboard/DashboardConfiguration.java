package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.spring.internal.actuate.drill.Drills;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;

/** The page exists only where Boot's rules expose it over HTTP. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@ConditionalOnAvailableEndpoint(endpoint = DashboardEndpoint.class, exposure = EndpointExposure.WEB)
@ImportRuntimeHints(DashboardAssets.Hints.class)
public class DashboardConfiguration {

    @Bean
    DashboardEndpoint ballastDashboardEndpoint(
            Engine engine,
            Drills drills,
            Environment environment,
            ObjectProvider<Shedder> shedders,
            ObjectProvider<PathMappedEndpoints> endpoints,
            ObjectProvider<EndpointAccessResolver> resolvers) {
        DashboardLinks links = new DashboardLinks(endpoints, resolvers);
        String application = environment.getProperty("spring.application.name");
        return new DashboardEndpoint(
                links,
                new DashboardState(engine, drills, shedders.getIfUnique(), links, application),
                new DependencyDetails(engine),
                new RouteMap(engine));
    }
}
