package dev.ballast.resilience.spring.internal.client.outlier;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.overload.outlier.OutlierDetector;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.VirtualTime;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.cloud.client.loadbalancer.LoadBalancerClient;
import org.springframework.cloud.client.loadbalancer.LoadBalancerInterceptor;
import org.springframework.cloud.client.loadbalancer.reactive.ReactorLoadBalancerExchangeFilterFunction;
import org.springframework.cloud.loadbalancer.annotation.LoadBalancerClients;
import org.springframework.cloud.loadbalancer.blocking.client.BlockingLoadBalancerClient;
import org.springframework.cloud.loadbalancer.config.LoadBalancerAutoConfiguration;
import org.springframework.cloud.loadbalancer.core.RetryAwareServiceInstanceListSupplier;
import org.springframework.cloud.loadbalancer.core.ServiceInstanceListSupplier;
import org.springframework.cloud.loadbalancer.support.LoadBalancerClientFactory;
import org.springframework.cloud.loadbalancer.support.ServiceInstanceListSuppliers;
import org.springframework.context.ApplicationContext;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Spring Cloud's own round robin over five servers on loopback. */
class OutlierEjectionTest {

    private static final int HANGS_UP = 0;
    private static final List<Instance> INSTANCES = new ArrayList<>();

    private final VirtualTime time = new VirtualTime();
    private final ApplicationContextRunner off = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(OutlierConfiguration.class, LoadBalancerAutoConfiguration.class))
            .withBean(Engine.class, () -> Engine.builder(time.platform(1)).build())
            .withBean(MeterRegistry.class, SimpleMeterRegistry::new)
            .withBean(DiscoveryClient.class, Discovery::new);
    private final ApplicationContextRunner on = off.withPropertyValues("resilience.outlier-ejection.enabled=true");

    @BeforeAll
    static void start() throws IOException {
        for (int i = 0; i < 5; i++) {
            INSTANCES.add(new Instance());
        }
    }

    @AfterAll
    static void stop() {
        INSTANCES.forEach(instance -> instance.server.stop(0));
    }

    @BeforeEach
    void heal() {
        INSTANCES.forEach(instance -> instance.status = 200);
    }

    @ParameterizedTest
    @CsvSource({"false, 503", "false, 500", "false, 0", "true, 503"})
    void oneBadInstanceOfFiveIsEjectedAndComesBack(boolean reactive, int status) {
        on.run(context -> {
            IntSupplier client = reactive ? reactive(context) : blocking(context);
            INSTANCES.get(2).status = status;
            send(client, 30);

            assertThat(send(client, 20)).containsOnly(200);
            assertThat(requests()).containsExactly(5, 5, 0, 5, 5);
            assertThat(context.getBean(MeterRegistry.class)
                            .counter("resilience.ejections", "service", "stock")
                            .count())
                    .isOne();

            heal();
            time.advance(ofSeconds(30));
            assertThat(send(client, 10)).containsOnly(200);
            assertThat(requests()).containsOnly(2);
        });
    }

    @Test
    void neverEjectsMoreThanHalf() {
        on.run(context -> {
            IntSupplier client = blocking(context);
            INSTANCES.subList(1, 5).forEach(instance -> instance.status = 503);
            send(client, 45);

            send(client, 9);
            assertThat(requests()).containsExactly(3, 0, 0, 3, 3);
        });
    }

    @Test
    void anInstanceThatAnswers404IsHealthy() {
        on.run(context -> {
            INSTANCES.get(2).status = 404;
            send(blocking(context), 50);
            assertThat(requests()).containsOnly(10);
        });
    }

    @ParameterizedTest
    @CsvSource({"true, 5, 10", "false, 5, 5", "true, 30000, 5"})
    void aTimeoutEjectsUnlessARemoteCallersDeadlineMayHaveCausedIt(boolean callerSet, int millis, int reached) {
        on.run(context -> {
            INSTANCES.get(2).status = 504;
            IntSupplier client = blocking(context);
            Scope before = Scope.swap(new RequestScope(Deadline.after(time, ofMillis(millis), callerSet)));
            try {
                send(client, 50);
            } finally {
                Scope.swap(before);
            }
            assertThat(requests().get(2)).isBetween(reached, reached + 1);
        });
    }

    @Test
    void isOffUnlessAskedFor() {
        off.run(context -> {
            INSTANCES.get(2).status = 503;
            send(blocking(context), 50);
            assertThat(requests()).containsOnly(10);
        });
        on.withPropertyValues("resilience.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(OutlierDetectorFactory.class));
        on.withClassLoader(new FilteredClassLoader(LoadBalancerClients.class))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(OutlierDetectorFactory.class));
    }

    @ParameterizedTest
    @CsvSource({"off, 0", "no, 0", "0, 0", "on, 1"})
    void theSwitchIsReadAsPeopleWriteIt(String written, int beans) {
        off.withPropertyValues("resilience.outlier-ejection.enabled=" + written)
                .run(context -> assertThat(context.getBeansOfType(OutlierDetectorFactory.class))
                        .hasSize(beans));
    }

    @ParameterizedTest
    @CsvSource({"failures, 0", "duration, 0s", "duration, -1s", "max-duration, 29s"})
    void anImpossibleValueFailsAtStartUp(String name, String value) {
        on.withPropertyValues("resilience.outlier-ejection." + name + "=" + value)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .isInstanceOf(InvalidConfigurationPropertyValueException.class)
                        .hasMessageContaining("resilience.outlier-ejection." + name + " with value"));
    }

    @Test
    void aSupplierAroundAFilteredOneIsNotFilteredAgain() {
        OutlierDetector outliers = new OutlierDetector(1, ofSeconds(1), ofSeconds(1), time, (instance, duration) -> {});
        ServiceInstanceListSupplier outer = new RetryAwareServiceInstanceListSupplier(
                EjectingInstanceSupplier.around(ServiceInstanceListSuppliers.from("stock"), outliers));

        assertThat(EjectingInstanceSupplier.around(outer, outliers)).isSameAs(outer);
    }

    private static List<Integer> send(IntSupplier client, int requests) {
        INSTANCES.forEach(instance -> instance.requests.set(0));
        return IntStream.generate(client).limit(requests).boxed().toList();
    }

    private static List<Integer> requests() {
        return INSTANCES.stream().map(instance -> instance.requests.get()).toList();
    }

    private static IntSupplier blocking(ApplicationContext context) {
        LoadBalancerClient balancer = new BlockingLoadBalancerClient(context.getBean(LoadBalancerClientFactory.class));
        RestClient client = RestClient.builder()
                .requestFactory(new SimpleClientHttpRequestFactory())
                .requestInterceptor(new LoadBalancerInterceptor(balancer))
                .build();
        return () -> {
            try {
                return client.get()
                        .uri("http://stock/")
                        .exchange(
                                (request, response) -> response.getStatusCode().value());
            } catch (ResourceAccessException e) {
                return HANGS_UP;
            }
        };
    }

    private static IntSupplier reactive(ApplicationContext context) {
        WebClient client = WebClient.builder()
                .clientConnector(new JdkClientHttpConnector())
                .filter(new ReactorLoadBalancerExchangeFilterFunction(
                        context.getBean(LoadBalancerClientFactory.class), List.of()))
                .build();
        return () -> client.get()
                .uri("http://stock/")
                .exchangeToMono(response -> Mono.just(response.statusCode().value()))
                .block();
    }

    private static final class Instance {

        final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        final AtomicInteger requests = new AtomicInteger();
        volatile int status;

        Instance() throws IOException {
            server.createContext("/", exchange -> {
                requests.incrementAndGet();
                if (status != HANGS_UP) {
                    exchange.sendResponseHeaders(status, -1);
                }
                exchange.close();
            });
            server.start();
        }
    }

    private static final class Discovery implements DiscoveryClient {

        @Override
        public String description() {
            return "five servers on loopback";
        }

        @Override
        public List<ServiceInstance> getInstances(String service) {
            return INSTANCES.stream()
                    .map(instance -> instance.server.getAddress())
                    .<ServiceInstance>map(address -> new DefaultServiceInstance(
                            null, service, address.getHostString(), address.getPort(), false))
                    .toList();
        }

        @Override
        public List<String> getServices() {
            return List.of("stock");
        }
    }
}
