package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.integration.app.Scenario;
import dev.ballast.integration.http.Partner.Route;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import java.net.URI;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.client.support.RestClientHttpServiceGroupConfigurer;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.support.WebClientHttpServiceGroupConfigurer;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.registry.HttpServiceGroup;
import org.springframework.web.service.registry.ImportHttpServices;
import reactor.core.publisher.Mono;

/** HTTP service groups whose configurers replace what Boot has set up. */
@Scenario
class ServiceGroupsTest {

    @AutoClose
    private static final Partner PARTNER = new Partner();

    @Autowired
    HttpGroupOrders blocking;

    @Autowired
    HttpGroupReactiveOrders reactive;

    @Test
    void aGroupWithARequestFactoryOfItsOwnIsInstrumented() {
        assertInstrumented(uri -> blocking.place(uri, "order"));
    }

    @Test
    void aGroupWithAConnectorAndAFilterOfItsOwnIsInstrumented() {
        assertInstrumented(uri -> reactive.place(uri, "order").block());
    }

    private static void assertInstrumented(Function<URI, String> place) {
        Route unavailable = PARTNER.route(status(503));
        Route busy = PARTNER.route(status(429), status(201));

        assertThatThrownBy(() -> place.apply(unavailable.uri())).isInstanceOf(UnknownOutcomeException.class);
        assertThat(place.apply(busy.uri())).isEqualTo("201");

        assertThat(unavailable.requests())
                .hasSize(1)
                .allMatch(request -> request.headers().contains("X-Deadline-Ms")
                        && request.headers().contains("X-Configured"));
    }
}

interface HttpGroupOrders {
    @PostExchange
    @Retryable(baseDelay = "1ms")
    @TimeLimit(attempt = "30s")
    String place(URI orders, @RequestBody String order);
}

interface HttpGroupReactiveOrders {
    @PostExchange
    @Retryable(baseDelay = "1ms")
    @TimeLimit(attempt = "30s")
    Mono<String> place(URI orders, @RequestBody String order);
}

@Configuration
@ImportHttpServices(group = "http-orders", types = HttpGroupOrders.class)
@ImportHttpServices(
        group = "http-reactive-orders",
        types = HttpGroupReactiveOrders.class,
        clientType = HttpServiceGroup.ClientType.WEB_CLIENT)
class HttpGroups {

    @Bean
    RestClientHttpServiceGroupConfigurer httpOwnRequestFactory() {
        return groups -> groups.filterByName("http-orders")
                .forEachClient((group, builder) -> builder.requestFactory(new JdkClientHttpRequestFactory())
                        .defaultHeader("X-Configured", "yes"));
    }

    @Bean
    WebClientHttpServiceGroupConfigurer httpOwnConnector() {
        ExchangeFilterFunction marking = (request, next) -> next.exchange(
                ClientRequest.from(request).header("X-Configured", "yes").build());
        return groups -> groups.filterByName("http-reactive-orders")
                .forEachClient((group, builder) -> builder.clientConnector(new JdkClientHttpConnector())
                        .filters(filters -> filters.add(0, marking)));
    }
}
