package dev.ballast.resilience.spring.internal.client;

import static dev.ballast.resilience.spring.internal.client.Clients.get;
import static dev.ballast.resilience.spring.internal.client.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.springframework.test.web.client.match.MockRestRequestMatchers.content;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withSuccess;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.spring.RestInstrumentation;
import dev.ballast.resilience.spring.internal.client.ScriptedServer.Route;
import dev.ballast.resilience.spring.internal.config.hosts.HostList;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.springframework.boot.autoconfigure.web.client.RestClientBuilderConfigurer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.test.web.client.MockRestServiceServer;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

/** Which clients are instrumented, what they send, and what is reported about them. */
@Tag("slow")
class InstrumentationTest {

    private static final String DEADLINE = "X-Deadline-Ms";

    @AutoClose
    private static final Clients CLIENTS = new Clients();

    private final ApplicationContextRunner runner =
            new ApplicationContextRunner().withUserConfiguration(Clients.Wiring.class);
    private final Guard<String> guard = CLIENTS.limited(Duration.ofSeconds(30));
    private final Route route = CLIENTS.server.route(reply(200, "done"));

    @Test
    void everyWayOfUsingBootsBuilderIsInstrumented() {
        Supplier<RestClient.Builder> builder = () -> CLIENTS.context.getBean(RestClient.Builder.class);
        List<RestClient> clients = List.of(
                builder.get().build(),
                builder.get().build().mutate().build(),
                builder.get()
                        .clone()
                        .requestFactory(new SimpleClientHttpRequestFactory())
                        .build(),
                builder.get()
                        .apply(inner -> inner.requestFactory(new SimpleClientHttpRequestFactory()))
                        .build(),
                builder.get()
                        .requestFactory(new BufferingClientHttpRequestFactory(new SimpleClientHttpRequestFactory()))
                        .build(),
                builder.get()
                        .requestInterceptor((request, body, next) -> next.execute(request, body))
                        .build(),
                CLIENTS.context
                        .getBean(RestClientBuilderConfigurer.class)
                        .configure(RestClient.builder())
                        .build());

        clients.forEach(client -> guard.call(() -> get(client, route.uri)));

        assertThat(route.headers(DEADLINE))
                .hasSameSizeAs(clients)
                .allSatisfy(millis -> assertThat(Long.parseLong(millis)).isBetween(1L, 30_000L));
    }

    @Test
    void aTemplatesFactoryKeepsItsTypeAndItsInterceptorsRunOnce() {
        AtomicInteger intercepted = new AtomicInteger();
        RestTemplateBuilder builder = CLIENTS.context.getBean(RestTemplateBuilder.class);
        RestTemplate plain = builder.build();
        RestTemplate intercepting = builder.interceptors((request, body, next) -> {
                    intercepted.incrementAndGet();
                    return next.execute(request, body);
                })
                .build();

        ((HttpComponentsClientHttpRequestFactory) plain.getRequestFactory()).setReadTimeout(30_000);
        for (RestTemplate template : List.of(plain, intercepting)) {
            guard.call(() -> template.getForObject(route.uri, String.class));
        }

        assertThat(route.headers(DEADLINE)).hasSize(2).doesNotContainNull();
        assertThat(intercepted).hasValue(1);
    }

    @Test
    void aHandBuiltClientTakesOneLineAndTakesItOnce() {
        RestInstrumentation ballast = CLIENTS.context.getBean(RestInstrumentation.class);
        RestClient client = ballast.instrument(RestClient.create());
        RestTemplate template = ballast.instrument(new RestTemplate());
        ClientHttpRequestFactory factory = template.getRequestFactory();

        guard.call(() -> get(client, route.uri) + template.getForObject(route.uri, String.class));

        assertThat(route.headers(DEADLINE)).hasSize(2).doesNotContainNull();
        assertThat(ballast.instrument(client)).isSameAs(client);
        assertThat(ballast.instrument(template).getRequestFactory()).isSameAs(factory);
    }

    @Test
    void clientsThatAreBeansNeedNoLineAndMocksAreLeftAlone() {
        RestTemplate mock = Mockito.mock(RestTemplate.class);
        runner.withBean("rest", RestClient.class, RestClient::create)
                .withBean("own", RestClient.Builder.class, RestClient::builder)
                .withBean("template", RestTemplate.class, RestTemplate::new)
                .withBean("web", WebClient.class, WebClient::create)
                .withBean("mock", RestTemplate.class, () -> mock)
                .run(context -> {
                    guard.call(() -> get(context.getBean(RestClient.class), route.uri)
                            + get(
                                    context.getBean("own", RestClient.Builder.class)
                                            .build(),
                                    route.uri)
                            + context.getBean("template", RestTemplate.class).getForObject(route.uri, String.class)
                            + context.getBean(WebClient.class)
                                    .get()
                                    .uri(route.uri)
                                    .retrieve()
                                    .bodyToMono(String.class)
                                    .block());

                    assertThat(route.headers(DEADLINE)).hasSize(4).doesNotContainNull();
                    Mockito.verifyNoInteractions(mock);
                });
    }

    @Test
    void springsMockServerStillWorksAndSeesTheKey() {
        RestClient.Builder builder = CLIENTS.context.getBean(RestClient.Builder.class);
        MockRestServiceServer mock = MockRestServiceServer.bindTo(builder).build();
        mock.expect(content().string("order"))
                .andExpect(request -> assertThat(request.getHeaders().getFirst("Idempotency-Key"))
                        .isNotBlank())
                .andRespond(withSuccess("mocked", MediaType.TEXT_PLAIN));

        assertThat(CLIENTS.retrying(Idempotency.KEYED).call(() -> Clients.post(builder.build(), route.uri, "order")))
                .isEqualTo("mocked");
        assertThat(CLIENTS.engine().findings().all())
                .noneMatch(found -> found.place().contains("Mock"));
    }

    @Test
    void noDeadlineIsSentOutsideACallOrWithoutOne() {
        RestClient client = CLIENTS.rest(Factory.JDK);

        SlowCalls.withDeadline(Duration.ofSeconds(30), () -> get(client, route.uri));
        CLIENTS.retrying(Idempotency.AUTO).call(() -> get(client, route.uri));

        assertThat(route.headers(DEADLINE)).hasSize(2).containsOnlyNulls();
    }

    @ParameterizedTest
    @CsvSource({"7, 7, 7", "999999, 8, 30000", "soon, 8, 30000", "-1, 8, 30000", "99999999999999999999, 8, 30000"})
    void theApplicationsOwnDeadlineHeaderCanOnlyShorten(String own, long least, long most) {
        RestClient client = CLIENTS.rest(Factory.JDK);

        guard.call(() ->
                client.get().uri(route.uri).header(DEADLINE, own).retrieve().body(String.class));

        assertThat(Long.parseLong(route.headers(DEADLINE).get(0))).isBetween(least, most);
    }

    @Test
    void aRequestIsNotSentOnceTheDeadlineHasPassed() {
        RestClient client = CLIENTS.rest(Factory.JDK);
        Guard<String> retrying = CLIENTS.retrying(Idempotency.AUTO);

        Throwable failure = catchThrowable(() -> SlowCalls.withDeadline(
                Duration.ofMillis(100),
                () -> retrying.call(() -> {
                    await().pollInSameThread()
                            .until(() -> Ballast.timeLeft().orElseThrow().isZero());
                    return Clients.post(client, route.uri, "order");
                })));

        assertThat(CauseChain.chain(failure))
                .hasAtLeastOneElementOfType(TimeLimitException.class)
                .doesNotHaveAnyElementsOfTypes(UnknownOutcomeException.class);
        assertThat(route.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, true", "'prices,127.0.0.1', true", "prices, false", "none, false", "'', false"})
    void theDeadlineCanBeKeptToListedHosts(String hosts, boolean sent) {
        runner.withPropertyValues("resilience.client.deadline-hosts=" + hosts).run(context -> {
            guard.call(() -> get(context.getBean(RestClient.Builder.class).build(), route.uri));

            assertThat(route.requests.peek().headers.containsKey(DEADLINE)).isEqualTo(sent);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "*.Example.com, http://a.b.EXAMPLE.com:8080/x, true",
        "*.example.com, http://badexample.com, false",
        "*.example.com, http://example.com, false",
        "prices, http://prices.example.com, false",
        "price_list, http://user@price_list:8080/, true",
        "[::1], http://[::1]:8080/, true",
        "prices, /relative, false"
    })
    void hostsMatchByNameOrSuffix(String pattern, URI uri, boolean matches) {
        assertThat(new HostList("hosts", List.of(pattern)).includes(uri)).isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://prices", "prices:8080", "pri*ces"})
    void aHostThatCouldNeverMatchStopsTheStart(String host) {
        runner.withPropertyValues("resilience.client.deadline-hosts=" + host)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("resilience.client.deadline-hosts", host, "without scheme"));
    }

    @Test
    void switchedOffItChangesNoClientAndCanStillBeInjected() {
        runner.withPropertyValues("resilience.enabled=false").run(context -> {
            RestClient own = RestClient.create();
            guard.call(() -> get(context.getBean(RestClient.Builder.class).build(), route.uri));

            assertThat(route.headers(DEADLINE)).containsOnlyNulls();
            assertThat(context.getBean(RestInstrumentation.class).instrument(own))
                    .isSameAs(own);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "APACHE, 5, false",
        "APACHE, 6, true",
        "JETTY, 64, false",
        "JETTY, 65, true",
        "REACTOR, 100000, true",
        "JDK, 100000, false"
    })
    void aPoolSmallerThanABulkheadIsReportedAtStartUp(Factory factory, int bulkhead, boolean reported) {
        runner.withUserConfiguration(Narrow.class)
                .withBean(Factory.class, () -> factory)
                .withBean(Integer.class, () -> bulkhead)
                .run(context -> assertThat(
                                context.getBean(Engine.class).findings().all())
                        .filteredOn(found -> found.code().equals("small-pool")
                                && found.problem().contains("'reviews'"))
                        .hasSize(reported ? 1 : 0));
    }

    @Test
    void aClientThatCannotBeAbortedIsReportedAndStillObserved() {
        ClientHttpRequestFactory buffering =
                new BufferingClientHttpRequestFactory(new SimpleClientHttpRequestFactory());
        RestClient client = CLIENTS.on((uri, method) -> buffering.createRequest(uri, method))
                .build();

        CLIENTS.retrying(Idempotency.KEYED).call(() -> Clients.post(client, route.uri, "order"));

        assertThat(route.bodies()).containsExactly("order");
        assertThat(route.headers("Idempotency-Key")).doesNotContainNull();
        assertThat(CLIENTS.engine().findings().all())
                .anyMatch(found -> found.code().equals("client-not-abortable"));
    }

    @Test
    void anApacheClientWhoseRetriesAreOutOfReachIsReported() {
        CLIENTS.on(new HttpComponentsClientHttpRequestFactory(
                        Mockito.mock(org.apache.hc.client5.http.classic.HttpClient.class)))
                .build();

        assertThat(CLIENTS.engine().findings().all())
                .anyMatch(found ->
                        found.code().equals("client-retries") && found.place().startsWith("Apache"));
    }

    static class Narrow {
        @Bean
        RestClient reviews(RestClient.Builder builder, Factory factory) {
            return builder.requestFactory(factory.create()).build();
        }

        @Bean
        Guard<String> guard(Engine engine, Integer size) {
            return engine.ballast()
                    .<String>guard("reviews")
                    .bulkhead(bulkhead -> bulkhead.maxConcurrent(size))
                    .build();
        }
    }
}
