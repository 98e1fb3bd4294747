package dev.ballast.resilience.spring.internal.server.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.spring.internal.findings.route.RouteFindingsConfiguration;
import dev.ballast.resilience.spring.internal.server.inbound.RunningServer;
import io.micrometer.observation.ObservationRegistry;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.HttpStatusEntryPoint;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.filter.ServerHttpObservationFilter;
import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import org.springframework.web.servlet.handler.SimpleUrlHandlerMapping;

@Tag("slow")
class ServletRoutesTest extends RoutesSuite {

    @Override
    RunningServer startWith(String... properties) {
        mount = "/api";
        return new RunningServer(WebApplicationType.SERVLET, Application.class, properties);
    }

    @ParameterizedTest
    @CsvSource({
        "/legacy/7,200,GET /legacy/*",
        "/legacy/forward,200,GET /legacy/*",
        "/legacy/observed,200,GET /legacy/{id}",
        "/legacy/absent,404,unmatched",
        "/api/about,204,GET /about"
    })
    void otherServletsAndHandlersHaveRoutesToo(String path, int status, String route) {
        assertThat(server.get(path).statusCode()).isEqualTo(status);

        assertRoutes(Map.of(route, 1L));
    }

    @Test
    void aHandlerForEveryPathIsOneRoute() {
        for (String path : List.of("/a", "/b", "/c/d")) {
            assertThat(server.get("/api" + path, "X-Default", "yes").statusCode())
                    .isEqualTo(202);
        }

        assertRoutes(Map.of("GET /*", 3L));
    }

    @Import(Storefront.class)
    @EnableWebSecurity
    @ImportAutoConfiguration({RouteFindingsConfiguration.class, PropertyPlaceholderAutoConfiguration.class})
    static class Application implements WebMvcConfigurer {

        @Bean
        SecurityFilterChain security(HttpSecurity http) throws Exception {
            return http.securityMatcher(request -> request.getRequestURI().contains("/admin/"))
                    .authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .exceptionHandling(refusal ->
                            refusal.authenticationEntryPoint(new HttpStatusEntryPoint(HttpStatus.UNAUTHORIZED)))
                    .build();
        }

        @Bean
        HttpFirewall lettingEveryMethodThrough() {
            StrictHttpFirewall firewall = new StrictHttpFirewall();
            firewall.setUnsafeAllowAnyHttpMethod(true);
            return firewall;
        }

        @Bean
        FilterRegistrationBean<ServerHttpObservationFilter> observation() {
            ObservationRegistry registry = ObservationRegistry.create();
            registry.observationConfig().observationHandler(context -> true);
            var filter = new FilterRegistrationBean<>(new ServerHttpObservationFilter(registry));
            filter.setOrder(Ordered.HIGHEST_PRECEDENCE + 1);
            return filter;
        }

        @Bean
        RouterFunction<ServerResponse> functions(Storefront shop) {
            return RouterFunctions.route()
                    .GET("/function/{id}", request -> ServerResponse.ok().build())
                    .GET("/function-down", request -> ServerResponse.ok().body(shop.translated()))
                    .GET("/old/{id}", request -> ServerResponse.ok().render("forward:/api/products/1"))
                    .route(
                            request -> request.headers().firstHeader("X-Pathless") != null,
                            request -> ServerResponse.ok().build())
                    .build();
        }

        @Override
        public void addViewControllers(ViewControllerRegistry registry) {
            registry.addStatusController("/about", HttpStatus.NO_CONTENT);
        }

        /** Spring makes a handler at "/*" the default for every path. The header keeps it from the other tests. */
        @Bean
        SimpleUrlHandlerMapping everyPath() {
            HttpRequestHandler accept = (request, response) -> response.setStatus(202);
            return new SimpleUrlHandlerMapping(Map.of("/*", accept), 5) {
                @Override
                public Object getDefaultHandler() {
                    var current = (ServletRequestAttributes) RequestContextHolder.getRequestAttributes();
                    return current == null || current.getRequest().getHeader("X-Default") == null
                            ? null
                            : super.getDefaultHandler();
                }
            };
        }

        @Bean
        ServletRegistrationBean<HttpServlet> legacy() {
            return new ServletRegistrationBean<>(new Legacy(), "/legacy/*");
        }
    }

    private static final class Legacy extends HttpServlet {

        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response)
                throws IOException, ServletException {
            switch (request.getPathInfo()) {
                case "/forward" ->
                    request.getRequestDispatcher("/api/products/1").forward(request, response);
                case "/observed" ->
                    ServerHttpObservationFilter.findObservationContext(request)
                            .orElseThrow()
                            .setPathPattern("/legacy/{id}");
                case "/absent" -> response.sendError(404);
                default -> response.setStatus(200);
            }
        }
    }
}
