package dev.ballast.sample;

import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.csrf.HttpSessionCsrfTokenRepository;
import org.springframework.test.context.TestPropertySource;
import org.springframework.web.servlet.function.HandlerFunction;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/** A second shop, to which tests may add routes and dependencies. It has a context path, a CSRF check, and odd names. */
@Import({OddShop.OddlyNamed.class, OddShop.Csrf.class, OddShop.MoreRoutes.class})
@TestPropertySource(
        properties = {
            "server.servlet.context-path=/shop",
            "resilience.dependencies.tax-db.owner=storage team",
            "resilience.dependencies.tax-db.runbook=/runbooks/tax-db",
            "resilience.dependencies.payment.blocked=true",
            "resilience.dependencies.reviews.runbook=javascript:document.title='ran'",
            "resilience.dependencies.reviews.user-sees=<b class=injected>less</b>",
            "resilience.dependencies.recommendations.runbook=<i class=injected>wiki</i>",
            "resilience.dependencies.personalization.runbook=http://127.0.0.1/runbook"
        })
abstract class OddShop extends RunningShop {
    static final String NAME = "<img class=injected src=x onerror=document.title='ran'>";

    @Dependency(NAME)
    static class OddlyNamed {
        @Degradable
        Optional<String> call() {
            throw new IllegalStateException("<u class=injected>down</u>");
        }
    }

    static class Csrf {
        @Bean
        CsrfFilter csrfFilter() {
            CsrfFilter filter = new CsrfFilter(new HttpSessionCsrfTokenRepository());
            filter.setRequireCsrfProtectionMatcher(request ->
                    request.getRequestURI().contains("/actuator/") && CsrfFilter.DEFAULT_CSRF_MATCHER.matches(request));
            return filter;
        }
    }

    /** Routes that a test adds while the shop runs. */
    static class MoreRoutes implements RouterFunction<ServerResponse> {
        private final Map<String, RouterFunction<ServerResponse>> routes = new ConcurrentHashMap<>();

        void get(String pattern, HandlerFunction<ServerResponse> handler) {
            routes.put(pattern, RouterFunctions.route().GET(pattern, handler).build());
        }

        void answer(String pattern, Supplier<String> body) {
            get(pattern, request -> ServerResponse.ok().body(body.get()));
        }

        @Override
        public Optional<HandlerFunction<ServerResponse>> route(ServerRequest request) {
            return routes.values().stream()
                    .flatMap(route -> route.route(request).stream())
                    .findFirst();
        }
    }
}
