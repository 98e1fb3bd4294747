package dev.ballast.cloud.servlet;

import static dev.ballast.cloud.Upstream.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.cloud.Upstream.Service;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cloud.client.circuitbreaker.NoFallbackAvailableException;
import org.springframework.cloud.client.circuitbreaker.httpservice.HttpServiceFallback;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.registry.HttpServiceGroup.ClientType;
import org.springframework.web.service.registry.ImportHttpServices;
import reactor.core.publisher.Mono;

/** From train 2025.1 on, Spring Cloud puts a breaker around every group of HTTP services. */
@SpringBootTest(
        properties = {
            "resilience.client.policies=retry",
            "resilience.dependencies.reviews.policies=retry, breaker",
            "resilience.dependencies.prices.policies=retry, breaker"
        })
@BallastTest
class ServiceGroupsTest {

    @Autowired
    BallastKit ballast;

    @Autowired
    Engine engine;

    @Autowired
    Reviews reviews;

    @Autowired
    Prices prices;

    @Autowired
    Stock stock;

    @Autowired
    Feed feed;

    @DynamicPropertySource
    static void upstream(DynamicPropertyRegistry properties) {
        for (String group : List.of("reviews", "prices", "stock", "feed")) {
            properties.add("spring.http.serviceclient." + group + ".base-url", SERVER::url);
        }
    }

    @Test
    void aGroupIsADependencyAndItsFallbackADegradation() {
        Service upstream = SERVER.script("reviews", status(503, "Busy"));

        assertThat(reviews.all()).isEqualTo("None");
        assertThat(upstream.requests).hasSize(3);
        assertThat(ballast).isDegradedOnlyFor("reviews");
    }

    @Test
    void aGroupOfWebClientsIsOneDependencyToo() {
        Service upstream = SERVER.script("prices", status(503, "Busy"));

        assertThatThrownBy(prices.now()::block).isInstanceOf(NoFallbackAvailableException.class);

        assertThat(upstream.requests).hasSize(3);
        assertThat(ballast).hasAttempts("prices", 3).isNotDegraded();
        assertThat(engine.dependency("prices-reactive")).isNull();
    }

    @Test
    void anAnnotatedInterfaceHasOnlyItsAnnotationsAndItsUsualExceptions() {
        Service blocking = SERVER.script("stock", status(503, "Busy"));
        Service reactive = SERVER.script("feed", status(503, "Busy"));

        assertThatThrownBy(stock::count).isInstanceOf(HttpServerErrorException.class);
        assertThatThrownBy(feed.latest()::block).isInstanceOf(WebClientResponseException.class);

        assertThat(blocking.requests).hasSize(3);
        assertThat(reactive.requests).hasSize(3);
        assertThat(ballast).hasAttempts("stock", 3).hasAttempts("feed", 3);
        assertThat(engine.pipelines("stock")).hasSize(1);
    }

    public interface Reviews {
        @GetExchange("/reviews")
        String all();
    }

    public static class NoReviews {
        public String all() {
            return "None";
        }
    }

    public interface Prices {
        @GetExchange("/prices")
        Mono<String> now();
    }

    @Dependency("stock")
    public interface Stock {
        @GetExchange("/stock")
        @Retryable
        String count();
    }

    @Dependency("feed")
    public interface Feed {
        @GetExchange("/feed")
        @Retryable
        Mono<String> latest();
    }

    @Configuration
    @EnableAutoConfiguration
    @ImportHttpServices(group = "reviews", types = Reviews.class)
    @ImportHttpServices(group = "stock", types = Stock.class)
    @ImportHttpServices(group = "prices", types = Prices.class, clientType = ClientType.WEB_CLIENT)
    @ImportHttpServices(group = "feed", types = Feed.class, clientType = ClientType.WEB_CLIENT)
    @HttpServiceFallback(value = NoReviews.class, group = "reviews")
    static class Shop {}
}
