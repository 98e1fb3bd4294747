package dev.ballast.resilience.spring.internal.client;

import static dev.ballast.resilience.spring.internal.client.ScriptedServer.drop;
import static dev.ballast.resilience.spring.internal.client.ScriptedServer.hang;
import static dev.ballast.resilience.spring.internal.client.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.spring.internal.client.ScriptedServer.Route;
import dev.ballast.resilience.spring.internal.client.response.ResponseRulesConfiguration;
import dev.ballast.resilience.spring.internal.client.rest.RestClientsConfiguration;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.method.MethodAutoConfiguration;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.web.client.RestClientAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

@Tag("slow")
class AnnotatedClientsTest {

    @Dependency("reviews")
    public interface Reviews {
        @GetExchange
        @Retryable
        @Degradable(fallback = "none")
        String of(URI product);

        default String none() {
            return "No reviews";
        }
    }

    @Dependency("orders")
    interface Orders {
        @PostExchange
        @Retryable
        @TimeLimit(attempt = "300ms")
        String place(URI uri, @RequestBody String order);

        @GetExchange
        @Retryable
        ResponseEntity<String> status(URI uri);
    }

    @Dependency("payments")
    static class Payments {
        private final RestClient http;

        Payments(RestClient.Builder builder) {
            http = builder.build();
        }

        @Retryable(idempotency = Idempotency.KEYED)
        String charge(URI charges, String order) {
            return http.post().uri(charges).body(order).retrieve().body(String.class);
        }
    }

    @AutoClose
    private static final ScriptedServer SERVER = new ScriptedServer();

    @AutoClose
    private static final AnnotationConfigApplicationContext APP =
            new AnnotationConfigApplicationContext(Interfaces.class, Payments.class);

    @Test
    void anHttpInterfaceRetriesAndFallsBackOnItsDefaultMethod() {
        Route recovering = SERVER.route(reply(503, ""), drop(), reply(200, "Five stars"));
        Route down = SERVER.route(reply(503, ""));

        assertThat(APP.getBean(Reviews.class).of(recovering.uri)).isEqualTo("Five stars");
        assertThat(APP.getBean(Reviews.class).of(down.uri)).isEqualTo("No reviews");
        assertThat(down.requests).hasSize(3);
    }

    @Test
    void anHttpInterfaceSendsItsDeadlineAndAHangingPostOnce() {
        APP.getBean(Orders.class).status(SERVER.route(reply(200, "warm")).uri);
        Route route = SERVER.route(hang());

        assertThatThrownBy(() -> APP.getBean(Orders.class).place(route.uri, "order"))
                .isInstanceOf(UnknownOutcomeException.class)
                .hasCauseInstanceOf(TimeLimitException.class);

        await().pollDelay(Duration.ZERO).until(() -> !route.requests.isEmpty());
        assertThat(route.headers("X-Deadline-Ms"))
                .singleElement()
                .satisfies(millis -> assertThat(Long.parseLong(millis)).isBetween(1L, 300L));
    }

    @ParameterizedTest
    @CsvSource({
        "-1, 2",
        "soon, 2",
        "0, 2",
        "'', 2",
        "'Sun, 06 Nov 1994 08:49:37 GMT', 2",
        "99999999999999999999, 1",
        "'1, 3600', 1",
        "'Fri, 31 Dec 9999 23:59:59 GMT', 1"
    })
    void anOddRetryAfterIsIgnoredOrStopsTheRetries(String value, int requests) {
        Route route = SERVER.route(reply(503, "", "Retry-After: " + value), reply(200, "done"));

        Throwable failure = catchThrowable(() -> APP.getBean(Orders.class).status(route.uri));

        assertThat(route.requests).hasSize(requests);
        assertThat(failure instanceof HttpServerErrorException).isEqualTo(requests == 1);
    }

    @Test
    void anUnknownOutcomeNamesTheKeyToReconcileBy() {
        Route route = SERVER.route(drop());
        Payments payments = APP.getBean(Payments.class);
        List<String> toReconcile = new ArrayList<>();

        try {
            payments.charge(route.uri, "order-17");
        } catch (UnknownOutcomeException e) {
            toReconcile.addAll(e.idempotencyKeys());
        }

        assertThat(toReconcile).hasSize(1);
        assertThat(route.headers("Idempotency-Key")).hasSize(3).containsOnly(toReconcile.get(0));
    }

    @ImportAutoConfiguration({
        AopAutoConfiguration.class,
        EngineAutoConfiguration.class,
        MethodAutoConfiguration.class,
        RestClientAutoConfiguration.class,
        ClientExchangeConfiguration.class,
        RestClientsConfiguration.class,
        ResponseRulesConfiguration.class
    })
    static class Interfaces {
        @Bean
        Reviews reviews(RestClient.Builder builder) {
            return proxies(builder).createClient(Reviews.class);
        }

        @Bean
        Orders orders(RestClient.Builder builder) {
            return proxies(builder).createClient(Orders.class);
        }

        private static HttpServiceProxyFactory proxies(RestClient.Builder builder) {
            return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(builder.build()))
                    .build();
        }
    }
}
