package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.integration.http.Partner.Route;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.ClassifierRule;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.SystemThreads;
import dev.ballast.resilience.spring.internal.client.ClientExchangeConfiguration;
import dev.ballast.resilience.spring.internal.client.feign.FeignClientsConfiguration;
import dev.ballast.resilience.spring.internal.client.reactive.WebClientsConfiguration;
import dev.ballast.resilience.spring.internal.client.response.ResponseRulesConfiguration;
import dev.ballast.resilience.spring.internal.client.rest.RestClientsConfiguration;
import feign.codec.Decoder;
import feign.codec.Encoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.cloud.client.loadbalancer.reactive.LoadBalancerBeanPostProcessorAutoConfiguration;
import org.springframework.cloud.client.loadbalancer.reactive.ReactorLoadBalancerClientAutoConfiguration;
import org.springframework.cloud.loadbalancer.annotation.LoadBalancerClient;
import org.springframework.cloud.loadbalancer.config.BlockingLoadBalancerClientAutoConfiguration;
import org.springframework.cloud.loadbalancer.config.LoadBalancerAutoConfiguration;
import org.springframework.cloud.loadbalancer.core.ServiceInstanceListSupplier;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.cloud.openfeign.FeignAutoConfiguration;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.cloud.openfeign.loadbalancer.FeignLoadBalancerAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;

/** Clients behind Spring Cloud LoadBalancer. The service is called "localhost", and its instances are at 127.0.0.1. */
class LoadBalancerTest {

    private static final List<ServiceInstance> INSTANCES = new CopyOnWriteArrayList<>();

    @AutoClose
    private static final Partner PARTNER = new Partner();

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withUserConfiguration(Clients.class)
            .withPropertyValues("spring.cloud.loadbalancer.cache.enabled=false");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBalancerThatRetriesWritesIsReported(boolean retries) {
        runner.withPropertyValues("spring.cloud.loadbalancer.retry.retry-on-all-operations=" + retries)
                .run(context -> assertThat(
                                context.getBean(Engine.class).findings().all())
                        .filteredOn(finding -> finding.toString().contains("Spring Cloud LoadBalancer"))
                        .hasSize(retries ? 1 : 0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withoutAnInstanceNothingWasSentAndWithOneItWas(boolean feignOnApache) {
        runner.withPropertyValues("spring.cloud.openfeign.httpclient.hc5.enabled=" + feignOnApache)
                .run(context -> {
                    Guard<String> guard = guard(context);
                    for (Function<Route, String> post : List.of(feign(context), rest(context), web(context))) {
                        Route unavailable = PARTNER.route(status(503));
                        Route busy = PARTNER.route(status(429), status(201));

                        INSTANCES.clear();
                        assertThatThrownBy(() -> guard.call(() -> post.apply(unavailable)))
                                .isNotInstanceOf(UnknownOutcomeException.class);
                        assertThat(unavailable.requests()).isEmpty();

                        addInstance();
                        assertThatThrownBy(() -> guard.call(() -> post.apply(unavailable)))
                                .isInstanceOf(UnknownOutcomeException.class);
                        assertThat(unavailable.requests()).hasSize(1);
                        assertThat(guard.call(() -> post.apply(busy))).isEqualTo("201");
                    }

                    Route orders = PARTNER.route(status(201));
                    AtomicInteger attempts = new AtomicInteger();
                    INSTANCES.clear();
                    assertThat(guard.call(() -> {
                                if (attempts.incrementAndGet() == 2) {
                                    addInstance();
                                }
                                return feign(context).apply(orders);
                            }))
                            .isEqualTo("201");
                    assertThat(context.getBean(Engine.class).findings().all()).isEmpty();
                });
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, true, true", "localhost, true, false", "prices, false, false"})
    void theDeadlineGoesToAListedInstanceAndWithFeignToAListedService(
            String listed, boolean byFeign, boolean byOthers) {
        runner.withPropertyValues("resilience.client.deadline-hosts=" + listed).run(context -> {
            Route orders = PARTNER.route(status(201));
            Guard<String> guard = guard(context);
            addInstance();

            for (Function<Route, String> post : List.of(feign(context), rest(context), web(context))) {
                guard.call(() -> post.apply(orders));
            }

            assertThat(orders.requests())
                    .extracting(request -> request.headers().contains("X-Deadline-Ms"))
                    .containsExactly(byFeign, byOthers, byOthers);
        });
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, true", "localhost, true", "prices, false"})
    void aDegradedReplyIsBelievedOfAListedInstanceOrService(String listed, boolean believed) {
        runner.withPropertyValues("resilience.client.degraded-hosts=" + listed).run(context -> {
            Route orders = PARTNER.route(status(201, "X-Degraded", "reviews"));
            Guard<String> guard = guard(context);
            addInstance();

            for (Function<Route, String> post : List.of(feign(context), rest(context), web(context))) {
                RequestScope request = new RequestScope(null);
                Scope.runIn(request, () -> guard.call(() -> post.apply(orders)));
                assertThat(request.degradations()).hasSize(believed ? 1 : 0);
            }
        });
    }

    @Nested
    class WhereFinalFieldsCannotBeWritten {

        @RegisterExtension
        final RefusedFinalWrites finalWrites = new RefusedFinalWrites();

        /** Spring Cloud 5 no longer builds a client on OkHttp, and takes its default client instead. */
        @ParameterizedTest
        @CsvSource({"true, false", "false, true", "false, false"})
        void springCloudsFeignClientsKeepTheirGuarantees(boolean apache, boolean okHttp) {
            runner.withPropertyValues(
                            "spring.cloud.openfeign.httpclient.hc5.enabled=" + apache,
                            "spring.cloud.openfeign.okhttp.enabled=" + okHttp)
                    .run(context -> {
                        Guard<String> guard = guard(context);
                        Function<Route, String> post = feign(context);
                        Route unavailable = PARTNER.route(status(503, "Retry-After", "0"));
                        Route lost = PARTNER.route(Partner.hangUp());
                        Route busy = PARTNER.route(status(429), status(201));
                        INSTANCES.clear();
                        addInstance();

                        assertThat(guard.call(() -> post.apply(busy))).isEqualTo("201");
                        for (Route route : List.of(lost, unavailable)) {
                            assertThatThrownBy(() -> guard.call(() -> post.apply(route)))
                                    .isInstanceOf(UnknownOutcomeException.class);
                            assertThat(route.requests()).hasSize(1);
                        }
                        assertThat(context.getBean(Engine.class).findings().all())
                                .isEmpty();
                    });
            assertThat(finalWrites.tried).isEmpty();
        }
    }

    private static void addInstance() {
        INSTANCES.add(new DefaultServiceInstance("one", "localhost", "127.0.0.1", PARTNER.port(), false));
    }

    private static Guard<String> guard(ApplicationContext context) {
        return context.getBean(Engine.class)
                .ballast()
                .<String>guard("orders")
                .retry(retry -> retry.baseDelay(Duration.ofMillis(1)).budgetReserve(100))
                .timeLimit(time -> time.attempt(Duration.ofSeconds(30)))
                .build();
    }

    private static Function<Route, String> feign(ApplicationContext context) {
        return route ->
                context.getBean(Orders.class).place(route.uri().getPath().substring(1), "order");
    }

    private static Function<Route, String> rest(ApplicationContext context) {
        RestClient client = context.getBean(RestClient.Builder.class).build();
        return route -> client.post()
                .uri("http://localhost" + route.uri().getPath())
                .body("order")
                .retrieve()
                .body(String.class);
    }

    private static Function<Route, String> web(ApplicationContext context) {
        WebClient client = context.getBean(WebClient.Builder.class).build();
        return route -> client.post()
                .uri("http://localhost" + route.uri().getPath())
                .bodyValue("order")
                .retrieve()
                .bodyToMono(String.class)
                .block();
    }

    @FeignClient(name = "localhost", configuration = PlainText.class)
    interface Orders {
        @PostMapping("/{path}")
        String place(@PathVariable("path") String path, @RequestBody String order);
    }

    static class PlainText {
        @Bean
        Encoder encoder() {
            return new Encoder.Default();
        }

        @Bean
        Decoder decoder() {
            return new Decoder.Default();
        }
    }

    static class Instances {
        @Bean
        ServiceInstanceListSupplier instances() {
            return new ServiceInstanceListSupplier() {
                @Override
                public String getServiceId() {
                    return "localhost";
                }

                @Override
                public Flux<List<ServiceInstance>> get() {
                    return Flux.just(List.copyOf(INSTANCES));
                }
            };
        }
    }

    @EnableFeignClients(clients = Orders.class)
    @LoadBalancerClient(name = "localhost", configuration = Instances.class)
    @ImportAutoConfiguration({
        ClientExchangeConfiguration.class,
        RestClientsConfiguration.class,
        WebClientsConfiguration.class,
        FeignClientsConfiguration.class,
        ResponseRulesConfiguration.class,
        FeignAutoConfiguration.class,
        FeignLoadBalancerAutoConfiguration.class,
        LoadBalancerAutoConfiguration.class,
        BlockingLoadBalancerClientAutoConfiguration.class,
        org.springframework.cloud.client.loadbalancer.LoadBalancerAutoConfiguration.class,
        ReactorLoadBalancerClientAutoConfiguration.class,
        LoadBalancerBeanPostProcessorAutoConfiguration.class
    })
    static class Clients {
        @Bean
        @LoadBalanced
        RestClient.Builder rest() {
            return RestClient.builder();
        }

        @Bean
        @LoadBalanced
        WebClient.Builder web() {
            return WebClient.builder();
        }

        @Bean
        Engine engine(List<ClassifierRule> rules, List<ClassifierRule.ForResults> resultRules) {
            return Engine.builder(new SystemThreads().platform())
                    .classifier(new Classifier(null, rules, resultRules))
                    .build();
        }
    }
}
