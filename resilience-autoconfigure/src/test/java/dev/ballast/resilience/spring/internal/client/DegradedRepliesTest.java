package dev.ballast.resilience.spring.internal.client;

import static dev.ballast.resilience.spring.internal.client.Clients.get;
import static dev.ballast.resilience.spring.internal.client.ScriptedServer.reply;
import static dev.ballast.resilience.spring.internal.server.inbound.RunningServer.reasonsOf;
import static dev.ballast.resilience.spring.internal.server.inbound.RunningServer.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.ScriptedServer.Route;
import dev.ballast.resilience.spring.internal.client.ScriptedServer.Script;
import feign.Capability;
import feign.Feign;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

/** What becomes of {@code X-Degraded} in the replies to each client. */
@Tag("slow")
class DegradedRepliesTest {

    private static final String REVIEWS = "X-Degraded: reviews";

    @AutoClose
    private static final Clients CLIENTS = new Clients();

    private static final RestClient REST = CLIENTS.rest(Factory.JDK);
    private static final HttpClient UNSEEN =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ScriptedServer server = CLIENTS.server;

    @BeforeEach
    void forget() {
        CLIENTS.engine().reset();
    }

    static Stream<Named<Function<URI, Object>>> clients() {
        WebClient web = CLIENTS.context.getBean(WebClient.Builder.class).build();
        RestTemplate template =
                CLIENTS.context.getBean(RestTemplateBuilder.class).build();
        Feign.Builder feign = Feign.builder().addCapability(CLIENTS.context.getBean(Capability.class));
        RestClient unseen = RestClient.builder()
                .requestFactory(new JdkClientHttpRequestFactory(UNSEEN))
                .build();
        return Stream.concat(
                Stream.of(Factory.values())
                        .map(factory -> client(factory.name(), uri -> get(CLIENTS.rest(factory), uri))),
                Stream.of(
                        client("RestTemplate", uri -> template.getForObject(uri, String.class)),
                        client(
                                "WebClient",
                                uri -> web.get()
                                        .uri(uri)
                                        .retrieve()
                                        .bodyToMono(String.class)
                                        .block()),
                        client(
                                "Feign",
                                uri -> feign.target(FeignTest.Remote.class, uri.toString())
                                        .read()),
                        client("a returned entity", DegradedRepliesTest::entity),
                        client(
                                "an entity of an unseen client",
                                uri -> unseen.get().uri(uri).retrieve().toEntity(String.class)),
                        client("a response of the JDK's client", DegradedRepliesTest::unseen)));
    }

    @ParameterizedTest
    @MethodSource("clients")
    void everyLineIsReportedOnceUnderTheDependency(Function<URI, Object> client) {
        URI uri = server.route(reply(200, "page", "x-degraded: reviews, ads", "x-degraded: stock/depot")).uri;
        Guard<Object> guard = guard("catalog").circuitBreaker().build();

        assertThat(reasonsOf(() -> guard.call(() -> client.apply(uri))))
                .containsExactlyInAnyOrder("catalog/reviews", "catalog/ads", "catalog/stock/depot");
        assertThat(CLIENTS.engine().ledger().active())
                .extracting(Episode::count)
                .containsExactly(1L, 1L, 1L);
    }

    @ParameterizedTest
    @CsvSource({"200, 1", "206, 1", "403, 1", "404, 1", "408, 0", "429, 0", "500, 0", "503, 0"})
    void anAnswerCountsAndAFailureDoesNot(int status, int reasons) {
        URI uri = server.route(reply(status, "page", REVIEWS)).uri;
        Guard<Object> guard = guard("catalog").circuitBreaker().build();

        assertThat(reasonsOf(() -> catchThrowable(() -> guard.call(() -> get(REST, uri)))))
                .hasSize(reasons);
    }

    @Test
    void outsideAProtectedCallOrWithoutAReasonTheHeaderIsIgnored() {
        Guard<Object> guard = guard("catalog").circuitBreaker().build();

        assertThat(reasonsOf(() -> get(REST, server.route(reply(200, "page", REVIEWS)).uri)))
                .isEmpty();
        assertThat(reasonsOf(() -> guard.call(() -> get(REST, server.route(reply(200, "page", "X-Degraded: ,")).uri))))
                .isEmpty();
    }

    @Test
    void aResponseThatOuterCallsPassOnIsReportedOnlyByTheInnermost() {
        URI uri = server.route(reply(200, "page", REVIEWS)).uri;
        Guard<Object> outer = guard("page").circuitBreaker().build();
        Guard<Object> inner = guard("catalog").circuitBreaker().build();

        assertThat(reasonsOf(() -> outer.call(() -> inner.call(() -> entity(uri)))))
                .containsExactly("catalog/reviews");
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "NATURAL"})
    void anAttemptThatIsRetriedLeavesNoReasonsButThoseOfOtherCalls(Idempotency idempotency) {
        Route route = server.route(breaksOff("X-Degraded: reviews,ads"), reply(200, "whole"));
        Guard<Object> guard = guard("retried")
                .named(idempotency.name())
                .retry(retry -> retry.baseDelay(Duration.ofMillis(1)).idempotency(idempotency))
                .build();

        List<String> reasons = reasonsOf(() -> {
            guard.call(() -> get(REST, server.route(reply(200, "page", REVIEWS)).uri));
            assertThat(guard.call(() -> get(REST, route.uri))).isEqualTo("whole");
        });

        assertThat(reasons).containsExactly("retried/reviews");
    }

    @Test
    void aHedgeThatLosesLeavesNoReasons() {
        Route route = server.route(
                request -> {
                    request.write("HTTP/1.1 200 X\r\nContent-Length: 9\r\n" + REVIEWS + "\r\n\r\nhalf");
                    request.awaitHangUp();
                },
                request -> {
                    soon().until(() -> !CLIENTS.engine().ledger().active().isEmpty());
                    request.reply(200, "whole");
                });
        Guard<Object> guard = guard("hedged")
                .hedge(hedge -> hedge.after(Duration.ofMillis(20)))
                .build();

        assertThat(reasonsOf(
                        () -> assertThat(guard.call(() -> get(REST, route.uri))).isEqualTo("whole")))
                .isEmpty();
    }

    @Test
    void aFallbackReplacesTheReasonsOfItsAttemptButNotThoseOfItsOwnRequests() {
        URI spare = server.route(reply(200, "spare", "X-Degraded: ads")).uri;
        Guard<Object> guard =
                guard("covered").fallback(failure -> get(REST, spare)).build();

        assertThat(reasonsOf(() -> guard.call(() -> get(REST, server.route(breaksOff(REVIEWS)).uri))))
                .containsExactlyInAnyOrder("covered", "covered/ads");
    }

    @Test
    void callersThatShareALoadAreAllDegradedAndItIsNotKept() {
        CompletableFuture<Void> release = new CompletableFuture<>();
        Route route = server.route(
                request -> {
                    release.join();
                    request.reply(200, "reduced", REVIEWS);
                },
                reply(200, "whole"));
        Guard<Object> guard = guard("shared")
                .serveStale(stale -> stale.ifError(Duration.ofHours(1)).freshFor(Duration.ofHours(1)))
                .build();
        WebClient web = CLIENTS.context.getBean(WebClient.Builder.class).build();
        List<RequestScope> requests = List.of(new RequestScope(null), new RequestScope(null));
        List<CompletableFuture<Object>> answers = new ArrayList<>();

        requests.forEach(request -> Scope.runIn(
                request,
                () -> answers.add(guard.callAsync(
                        "sku",
                        () -> web.get()
                                .uri(route.uri)
                                .retrieve()
                                .bodyToMono(String.class)
                                .toFuture()))));
        release.complete(null);

        assertThat(answers).extracting(CompletableFuture::join).containsExactly("reduced", "reduced");
        assertThat(requests)
                .allSatisfy(request -> assertThat(request.degradations())
                        .extracting(Degradation::reason)
                        .containsExactly("shared/reviews"));
        assertThat(guard.call("sku", () -> get(REST, route.uri))).isEqualTo("whole");
    }

    @Test
    void aDegradedRefreshKeepsTheCompleteValueAndDegradesNobody() {
        Route route = server.route(reply(200, "whole"), reply(200, "reduced", REVIEWS));
        Guard<Object> guard = guard("refreshed")
                .serveStale(stale -> stale.ifError(Duration.ofHours(1))
                        .freshFor(Duration.ofMillis(1))
                        .whileRevalidating(Duration.ofSeconds(5)))
                .build();

        // A third request shows that the first refresh has ended.
        soon().until(() -> {
            assertThat(reasonsOf(() -> assertThat(guard.call("sku", () -> get(REST, route.uri)))
                            .isEqualTo("whole")))
                    .isEmpty();
            return route.requests.size() > 2;
        });
    }

    @ParameterizedTest
    @CsvSource({"'prices, 127.0.0.1', 1", "*.example.test, 0", "none, 0"})
    void onlyListedHostsAreBelieved(String hosts, int reasons) throws Exception {
        try (Clients listed = new Clients("resilience.client.degraded-hosts=" + hosts)) {
            URI uri = server.route(reply(200, "page", REVIEWS)).uri;
            Guard<Object> guard = listed.guard().circuitBreaker().build();
            RestClient client = listed.rest(Factory.URL_CONNECTION);

            assertThat(reasonsOf(() ->
                            guard.call(() -> client.get().uri(uri).retrieve().toEntity(String.class))))
                    .hasSize(reasons);
            assertThat(reasonsOf(() -> guard.call(() -> unseen(uri)))).hasSize(reasons);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://catalog", "catalog:8080", "cat*log"})
    void aHostThatIsNoneStopsTheStartUp(String host) {
        assertThatThrownBy(() -> new ApplicationContextRunner()
                        .withUserConfiguration(ClientExchangeConfiguration.class)
                        .withPropertyValues("resilience.client.degraded-hosts=" + host)
                        .run(context -> {
                            throw context.getStartupFailure();
                        }))
                .rootCause()
                .hasMessageContainingAll("resilience.client.degraded-hosts", host, "without scheme");
    }

    private static Named<Function<URI, Object>> client(String name, Function<URI, Object> client) {
        return Named.of(name, client);
    }

    private static Object entity(URI uri) {
        return REST.get().uri(uri).retrieve().toEntity(String.class);
    }

    private static Object unseen(URI uri) {
        return UNSEEN.sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private static Script breaksOff(String header) {
        return request -> {
            request.write("HTTP/1.1 200 X\r\nContent-Length: 9\r\n" + header + "\r\n\r\nhalf");
            // A client may report only the failure if both come at once.
            soon().until(() -> CLIENTS.engine().ledger().activeReasons().stream()
                    .anyMatch(reason -> header.endsWith(reason.substring(reason.indexOf('/') + 1))));
            request.socket.close();
        };
    }

    private static Guard.Builder<Object> guard(String dependency) {
        return CLIENTS.engine().ballast().guard(dependency);
    }
}
