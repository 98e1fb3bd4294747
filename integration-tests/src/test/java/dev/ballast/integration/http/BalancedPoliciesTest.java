package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.integration.http.Partner.Route;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.spring.internal.client.HttpClientsAutoConfiguration;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.method.MethodAutoConfiguration;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.cloud.client.loadbalancer.reactive.LoadBalancerBeanPostProcessorAutoConfiguration;
import org.springframework.cloud.client.loadbalancer.reactive.ReactorLoadBalancerClientAutoConfiguration;
import org.springframework.cloud.loadbalancer.annotation.LoadBalancerClient;
import org.springframework.cloud.loadbalancer.config.BlockingLoadBalancerClientAutoConfiguration;
import org.springframework.cloud.loadbalancer.config.LoadBalancerAutoConfiguration;
import org.springframework.cloud.loadbalancer.core.ServiceInstanceListSupplier;
import org.springframework.cloud.loadbalancer.support.ServiceInstanceListSuppliers;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.cloud.openfeign.FeignAutoConfiguration;
import org.springframework.cloud.openfeign.loadbalancer.FeignLoadBalancerAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

/** The service is called "localhost". Of its two instances at 127.0.0.1, one refuses connections. */
class BalancedPoliciesTest {

    @AutoClose
    private static final Partner PARTNER = new Partner();

    @Test
    void aRetryReachesAnotherInstanceAndTheDependencyIsTheService() {
        new ApplicationContextRunner()
                .withUserConfiguration(Clients.class)
                .withPropertyValues(
                        "spring.cloud.loadbalancer.cache.enabled=false",
                        "resilience.client.policies=time-limit,retry",
                        "resilience.defaults.budget.reserve=100",
                        "resilience.defaults.retry.max-attempts=4")
                .run(context -> {
                    Engine engine = context.getBean(Engine.class);
                    engine.skipPauses(true);
                    clientsOf(context).forEach((name, post) -> {
                        // Twice, so that one of them begins with the dead instance.
                        for (int i = 0; i < 2; i++) {
                            Route route = PARTNER.route(status(429), status(201));
                            assertThat(post.apply(
                                            "http://localhost" + route.uri().getPath()))
                                    .as(name)
                                    .isEqualTo("201");
                            assertThat(route.requests())
                                    .as(name)
                                    .hasSize(2)
                                    .allMatch(request -> request.body().equals("order"))
                                    .allMatch(request ->
                                            request.headers().getAll("X-Added").size() <= 1);
                        }
                    });
                    assertThat(engine.dependencies())
                            .extracting(DependencyState::name)
                            .containsExactly("localhost");
                });
    }

    private static Map<String, UnaryOperator<String>> clientsOf(ApplicationContext context) {
        RestClient built = context.getBean(RestClient.Builder.class).build();
        RestClient mutated = built.mutate()
                .requestInterceptor((request, body, execution) -> {
                    request.getHeaders().add("X-Added", "once");
                    return execution.execute(request, body);
                })
                .build();
        WebClient web = context.getBean(WebClient.Builder.class).build();
        return Map.of(
                "RestClient",
                url -> built.post().uri(url).body("order").retrieve().body(String.class),
                "mutated RestClient",
                url -> mutated.post().uri(url).body("order").retrieve().body(String.class),
                "RestTemplate",
                url -> context.getBean(RestTemplate.class).postForObject(url, "order", String.class),
                "WebClient",
                url -> web.post()
                        .uri(url)
                        .bodyValue("order")
                        .retrieve()
                        .bodyToMono(String.class)
                        .block(),
                "OpenFeign",
                url -> context.getBean(LoadBalancerTest.Orders.class)
                        .place(url.substring(url.lastIndexOf('/') + 1), "order"));
    }

    static class Instances {
        @Bean
        ServiceInstanceListSupplier instances() {
            return ServiceInstanceListSuppliers.from(
                    "localhost",
                    new DefaultServiceInstance("up", "localhost", "127.0.0.1", PARTNER.port(), false),
                    new DefaultServiceInstance(
                            "down", "localhost", "127.0.0.1", PARTNER.refusing().getPort(), false));
        }
    }

    @EnableFeignClients(clients = LoadBalancerTest.Orders.class)
    @LoadBalancerClient(name = "localhost", configuration = Instances.class)
    @ImportAutoConfiguration({
        EngineAutoConfiguration.class,
        MethodAutoConfiguration.class,
        HttpClientsAutoConfiguration.class,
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
        RestTemplate template() {
            return new RestTemplate();
        }

        @Bean
        @LoadBalanced
        WebClient.Builder web() {
            return WebClient.builder();
        }
    }
}
