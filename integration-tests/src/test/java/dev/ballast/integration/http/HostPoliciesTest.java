package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.brokenOff;
import static dev.ballast.integration.http.Partner.hangUp;
import static dev.ballast.integration.http.Partner.raw;
import static dev.ballast.integration.http.Partner.redirect;
import static dev.ballast.integration.http.Partner.status;
import static dev.ballast.integration.http.Partner.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.integration.http.ClientKind.Sender;
import dev.ballast.integration.http.Partner.Route;
import dev.ballast.integration.http.Partner.Script;
import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.CauseChain;
import feign.FeignException;
import feign.RetryableException;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.io.InputStreamResource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.reactive.function.client.ExchangeFilterFunctions;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Every client on every transport, with policies from properties. Requests to "localhost" have a short time limit. */
class HostPoliciesTest {

    private static final String HOST = "127.0.0.1";
    private static final Map<ClientKind, Sender> SENDERS = new EnumMap<>(ClientKind.class);

    @AutoClose
    private static final Partner PARTNER = new Partner();

    @AutoClose
    private static final AnnotationConfigApplicationContext CONTEXT = UnannotatedClients.start(
            "resilience.client.policies=time-limit,retry,breaker",
            "resilience.defaults.budget.reserve=1000",
            "resilience.dependencies.hasty.hosts=localhost",
            "resilience.dependencies.hasty.policies=time-limit",
            "resilience.dependencies.hasty.time-limit.attempt=400ms");

    private final Engine engine = CONTEXT.getBean(Engine.class);

    @BeforeEach
    void reset() {
        engine.reset();
    }

    @ParameterizedTest
    @EnumSource
    void aReadIsRetriedAndTheLastAnswerIsTheUsualOne(ClientKind kind) {
        Route recovers = PARTNER.route(status(503), brokenOff(), text(200, "done"));
        Route down = PARTNER.route(text(503, "come back later"));
        Route missing = PARTNER.route(status(404));

        assertThat(sender(kind).get(recovers.uri())).isEqualTo("done");
        assertThat(answerIn(catchThrowable(() -> sender(kind).get(down.uri())))).isEqualTo("503 come back later");
        assertThat(answerIn(catchThrowable(() -> sender(kind).get(missing.uri()))))
                .isEqualTo("404 404");
        assertThat(List.of(recovers, down, missing))
                .extracting(route -> route.requests().size())
                .containsExactly(3, 3, 1);
        assertThat(recovers.requests().get(0).headers().getInt("X-Deadline-Ms")).isBetween(1, 10_000);
    }

    @ParameterizedTest
    @EnumSource
    void aPostIsRepeatedOnlyIfItDidNothing(ClientKind kind) {
        Route unavailable = PARTNER.route(status(503));
        Route lost = PARTNER.route(hangUp());
        Route halfAnswered = PARTNER.route(brokenOff());
        Route busy = PARTNER.route(status(429), status(201));
        Route replaced = PARTNER.route(status(503), status(200));

        assertThat(answerIn(catchThrowable(() -> sender(kind).post(unavailable.uri(), "order"))))
                .isEqualTo("503 503");
        assertIoFailure(kind, () -> sender(kind).post(lost.uri(), "order"), UnknownOutcomeException.class);
        assertIoFailure(kind, () -> sender(kind).post(halfAnswered.uri(), "order"), UnknownOutcomeException.class);
        assertThat(sender(kind).post(busy.uri(), "order")).isEqualTo("201");
        assertThat(sender(kind).send(HttpMethod.PUT, replaced.uri(), "state")).isEqualTo("200");

        assertThat(List.of(unavailable, lost, halfAnswered))
                .allSatisfy(route -> assertThat(route.requests()).hasSize(1));
        assertThat(busy.requests()).extracting(Partner.Received::body).containsExactly("order", "order");
        assertThat(replaced.requests()).extracting(Partner.Received::body).containsExactly("state", "state");
    }

    @ParameterizedTest
    @EnumSource(names = {"REST_JDK", "REST_APACHE", "WEB_REACTOR", "FEIGN_APACHE"})
    @Tag("once")
    void aRedirectIsPartOfItsAttempt(ClientKind kind) {
        Route target = PARTNER.route(status(503), status(200));
        Route moved = PARTNER.route(redirect(302, target.uri()));
        Route receipt = PARTNER.route(status(429));
        Route orders = PARTNER.route(redirect(303, receipt.uri()));

        assertThat(sender(kind).get(moved.uri())).isEqualTo("200");
        assertThat(moved.requests()).hasSize(2);
        assertThat(answerIn(catchThrowable(() -> sender(kind).post(orders.uri(), "order"))))
                .startsWith("429");
        assertThat(orders.requests()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("once")
    void bodiesThatBreakOffAfterTheCallerHasThemOpenTheBreaker(ClientKind kind) {
        Route broken = PARTNER.route(raw("HTTP/1.1 200 OK\r\nContent-Length: 9000000\r\n\r\nthe first part"));
        Throwable failure = null;
        for (int i = 0; i < 30 && causeOf(failure, CallRejectedException.class) == null; i++) {
            failure = catchThrowable(() -> sender(kind).get(broken.uri()));
            assertThat(failure).isNotNull();
        }
        int sent = broken.requests().size();

        assertIoFailure(kind, () -> sender(kind).get(broken.uri()), CallRejectedException.class);
        assertThat(broken.requests()).hasSize(sent);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("once")
    void aRequestInsideAProtectedCallIsLeftToItButOneInItsFallbackIsNot(ClientKind kind) {
        Route down = PARTNER.route(status(503));
        Route spare = PARTNER.route(status(503), status(200));
        Guard<String> guard = engine.ballast()
                .<String>guard("own")
                .retry(retry -> retry.maxAttempts(2))
                .fallback(failure -> sender(kind).get(spare.uri()))
                .build();

        assertThat(guard.call(() -> sender(kind).get(down.uri()))).isEqualTo("200");
        assertThat(down.requests()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExceptionThatAnInterceptorMakesOfAResponseIsJudgedByItsStatus(boolean reactive) {
        BiConsumer<HttpMethod, Route> client = mappingStatuses(reactive);
        Route missing = PARTNER.route(status(404));
        Route recovers = PARTNER.route(status(503), status(200));
        Route failed = PARTNER.route(status(500));

        for (int i = 0; i < 30; i++) {
            assertThatThrownBy(() -> client.accept(HttpMethod.GET, missing)).isInstanceOf(NoSuchElementException.class);
        }
        client.accept(HttpMethod.GET, recovers);
        assertThatThrownBy(() -> client.accept(HttpMethod.POST, failed)).isInstanceOf(NoSuchElementException.class);

        assertThat(List.of(missing, recovers, failed))
                .extracting(route -> route.requests().size())
                .containsExactly(30, 2, 1);
    }

    @Test
    void whatAnInterceptorThrowsBeforeAnyRequestSaysNothingOfTheHost() {
        Route healthy = PARTNER.route(status(200));
        RestClient withoutToken = CONTEXT.getBean(RestClient.Builder.class)
                .requestInterceptor((request, body, next) -> {
                    throw new IllegalStateException("No token");
                })
                .build();

        for (int i = 0; i < 30; i++) {
            assertThatThrownBy(withoutToken.get().uri(healthy.uri()).retrieve()::toBodilessEntity)
                    .hasMessage("No token");
        }
        assertThat(sender(ClientKind.REST_JDK).get(healthy.uri())).isEqualTo("200");
    }

    @ParameterizedTest
    @CsvSource({"POST, 429", "PUT, 503"})
    void aStreamThatWasSentIsNotTriedAgainAndTheCallerKeepsItsAnswer(String method, int answer) {
        Route route = PARTNER.route(status(answer), status(200));

        Mono<String> upload = CONTEXT.getBean(WebClient.Builder.class)
                .build()
                .method(HttpMethod.valueOf(method))
                .uri(route.uri())
                .bodyValue(new InputStreamResource(new ByteArrayInputStream(new byte[1000])))
                .retrieve()
                .bodyToMono(String.class);

        assertThat(answerIn(catchThrowable(upload::block))).isEqualTo(answer + " " + answer);
        assertThat(route.requests()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"REST_JDK", "WEB_REACTOR", "FEIGN_APACHE"})
    void aWriteKeepsAnErrorPageThatIsLarge(ClientKind kind) {
        Route route = PARTNER.route(text(500, "x".repeat(600_000)));

        assertThat(answerIn(catchThrowable(() -> sender(kind).post(route.uri(), "order"))))
                .startsWith("500 ");
    }

    @Test
    @Tag("once")
    void aLargeDocumentArrivesWhole() {
        String document = "0123456789".repeat(60_000);
        Route route = PARTNER.route((request, response) ->
                response.header("Content-Type", "application/xml").sendString(Flux.just(document, "!")));

        for (ClientKind kind : ClientKind.values()) {
            if (!kind.name().startsWith("WEB")) {
                assertThat(sender(kind).get(route.uri())).as(kind.name()).isEqualTo(document + "!");
            }
        }
        Flux<DataBuffer> body = CONTEXT.getBean(WebClient.Builder.class)
                .build()
                .get()
                .uri(route.uri())
                .retrieve()
                .bodyToFlux(DataBuffer.class)
                .limitRate(1);
        DataBuffer joined = DataBufferUtils.join(body).block();
        assertThat(joined.toString(StandardCharsets.UTF_8)).isEqualTo(document + "!");
        DataBufferUtils.release(joined);
    }

    @Test
    void theLimitCoversTheHeadAndEveryKindOfBody() throws Exception {
        Map<String, Script> faults = Map.of(
                "no head",
                (request, response) -> Mono.never(),
                "a short body that stalls",
                (request, response) -> response.header("Content-Length", "100")
                        .sendString(Flux.just("part").concatWith(Flux.never())),
                "a document that drips",
                dripping("application/xml"),
                "a stream that drips",
                dripping("text/plain"));
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            Map<String, Future<Throwable>> failures = new LinkedHashMap<>();
            for (ClientKind kind : ClientKind.values()) {
                Sender sender = sender(kind);
                faults.forEach((name, fault) -> {
                    URI uri = URI.create(PARTNER.route(fault).uri().toString().replace(HOST, "localhost"));
                    failures.put(kind + ", " + name, threads.submit(() -> catchThrowable(() -> sender.get(uri))));
                });
            }
            for (Map.Entry<String, Future<Throwable>> each : failures.entrySet()) {
                Throwable failure = each.getValue().get(30, TimeUnit.SECONDS);
                assertThat(failure).as(each.getKey()).isNotInstanceOf(ResilienceException.class);
                assertThat(causeOf(failure, TimeLimitException.class))
                        .as("%s: %s", each.getKey(), failure)
                        .isNotNull();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private static BiConsumer<HttpMethod, Route> mappingStatuses(boolean reactive) {
        if (reactive) {
            WebClient web = CONTEXT.getBean(WebClient.Builder.class)
                    .filter(ExchangeFilterFunctions.statusError(
                            HttpStatusCode::isError, response -> new NoSuchElementException()))
                    .build();
            return (method, route) -> web.method(method)
                    .uri(route.uri())
                    .retrieve()
                    .toBodilessEntity()
                    .block();
        }
        RestClient rest = CONTEXT.getBean(RestClient.Builder.class)
                .requestInterceptor((request, body, next) -> {
                    ClientHttpResponse response = next.execute(request, body);
                    if (response.getStatusCode().isError()) {
                        response.close();
                        throw new NoSuchElementException();
                    }
                    return response;
                })
                .build();
        return (method, route) ->
                rest.method(method).uri(route.uri()).retrieve().toBodilessEntity();
    }

    private static Script dripping(String type) {
        return (request, response) -> response.header("Content-Type", type)
                .sendString(Flux.interval(Duration.ofMillis(50))
                        .onBackpressureDrop()
                        .map(tick -> "."));
    }

    private static Sender sender(ClientKind kind) {
        return SENDERS.computeIfAbsent(kind, missing -> missing.create(CONTEXT));
    }

    private static void assertIoFailure(ClientKind kind, Runnable request, Class<? extends Throwable> cause) {
        Throwable failure = catchThrowable(request::run);
        assertThat(failure)
                .isInstanceOf(
                        kind.name().startsWith("WEB")
                                ? WebClientRequestException.class
                                : kind.name().startsWith("FEIGN")
                                        ? RetryableException.class
                                        : ResourceAccessException.class);
        assertThat(causeOf(failure, cause)).as("%s", failure).isNotNull();
    }

    private static Throwable causeOf(Throwable failure, Class<? extends Throwable> type) {
        return failure == null ? null : CauseChain.find(failure, type);
    }

    /** The status and body in the client's usual exception. */
    private static String answerIn(Throwable failure) {
        if (failure instanceof RestClientResponseException rest) {
            assertThat(rest instanceof HttpServerErrorException)
                    .isEqualTo(rest.getStatusCode().is5xxServerError());
            return rest.getStatusCode().value() + " " + rest.getResponseBodyAsString();
        }
        if (failure instanceof WebClientResponseException web) {
            return web.getStatusCode().value() + " " + web.getResponseBodyAsString();
        }
        return failure instanceof FeignException feign
                ? feign.status() + " " + feign.contentUTF8()
                : String.valueOf(failure);
    }
}
