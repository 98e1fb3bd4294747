package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.hangUp;
import static dev.ballast.integration.http.Partner.status;
import static dev.ballast.integration.http.Partner.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ballast.integration.http.Partner.Route;
import dev.ballast.integration.http.Partner.Script;
import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.io.InputStreamResource;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** What becomes of responses, permits and connections while a body is still coming. The tests move the clock. */
@Tag("once")
class OpenResponsesTest {

    @AutoClose
    private static final Partner PARTNER = new Partner();

    private final VirtualTime time = new VirtualTime();
    private final Sinks.Many<String> parts = Sinks.many().replay().all();
    private final AtomicInteger hungUp = new AtomicInteger();

    @AutoClose
    private AnnotationConfigApplicationContext context;

    @Test
    void aStreamedBodyHoldsItsPermitUntilItEndsAndAShortOneHoldsNone() throws IOException {
        start("bulkhead", "bulkhead.max-concurrent=1");
        URI quick = PARTNER.route(text(200, "quick")).uri();

        ClientHttpResponse neverClosed = open(quick);
        ClientHttpResponse download = open(stream("application/octet-stream"));
        parts.tryEmitNext("first");
        assertThat(download.getBody().readNBytes(6)).asString().isEqualTo(" first");
        assertThatThrownBy(() -> open(quick)).hasRootCauseInstanceOf(CallRejectedException.class);

        parts.tryEmitComplete();
        assertThat(download.getBody().read()).isEqualTo(-1);
        assertThat(open(quick).getBody()).hasContent("quick");
        assertThat(neverClosed.getBody()).hasContent("quick");
    }

    @Test
    void soDoesOneOfAWebClientUntilItIsCancelled() {
        start("bulkhead", "bulkhead.max-concurrent=1");
        Mono<String> quick = get(PARTNER.route(text(200, "quick")).uri()).bodyToMono(String.class);

        Flux<String> body =
                get(stream("text/plain")).toEntityFlux(String.class).block().getBody();
        assertThatThrownBy(quick::block).hasCauseInstanceOf(CallRejectedException.class);
        parts.tryEmitNext("line\n");
        assertThat(body.blockFirst()).isEqualTo(" line");

        await().until(() -> hungUp.get() == 1);
        assertThat(quick.block()).isEqualTo("quick");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aResponseThatNobodyReadsEndsAtTheLimitAndIsNoFaultOfTheHost(boolean reactive) {
        start("time-limit,breaker,bulkhead", "bulkhead.max-concurrent=1", "breaker.minimum-calls=1");
        URI download = stream("text/plain");
        assertThat(reactive ? get(download).toEntityFlux(String.class).block() : open(download))
                .isNotNull();

        time.advance(Duration.ofSeconds(11));

        await().until(() -> hungUp.get() == 1);
        assertThat(open(PARTNER.route(status(200)).uri())).isNotNull();
    }

    @Test
    void withoutALimitItsPermitComesBackAfterAMinute() throws IOException {
        start("bulkhead", "bulkhead.max-concurrent=1");
        ClientHttpResponse download = open(stream("text/plain"));

        time.advance(Duration.ofSeconds(61));

        assertThat(open(PARTNER.route(status(200)).uri())).isNotNull();
        parts.tryEmitNext("on");
        assertThat(download.getBody().readNBytes(3)).asString().isEqualTo(" on");
    }

    @Test
    void aBodyThatStallsWhileItIsAwaitedOpensTheBreaker() {
        start("time-limit,breaker", "breaker.minimum-calls=1");
        Flux<String> body =
                get(stream("text/plain")).toEntityFlux(String.class).block().getBody();
        CompletableFuture<List<String>> lines = body.collectList().toFuture();

        time.advance(Duration.ofSeconds(11));

        assertThatThrownBy(lines::join).hasRootCauseInstanceOf(TimeLimitException.class);
        assertThatThrownBy(() -> open(PARTNER.route(status(200)).uri()))
                .hasRootCauseInstanceOf(CallRejectedException.class);
    }

    @Test
    void eventsOutlastTheLimitAndHoldNoPermit() throws IOException {
        start("time-limit,bulkhead", "bulkhead.max-concurrent=1");
        ClientHttpResponse blocking = open(stream("text/event-stream"));
        Flux<String> reactive = get(stream("application/x-ndjson"))
                .toEntityFlux(String.class)
                .block()
                .getBody();

        time.advance(Duration.ofHours(1));
        parts.tryEmitNext("late\n");

        assertThat(blocking.getBody().readNBytes(5)).asString().isEqualTo(" late");
        assertThat(reactive.blockFirst()).isEqualTo(" late");
    }

    @ParameterizedTest
    @EnumSource(names = {"REST_APACHE", "TEMPLATE", "WEB_REACTOR"})
    void aHedgeOvertakesABodyThatStallsAndItsConnectionIsClosed(ClientKind kind) {
        context = UnannotatedClients.start(
                "resilience.client.policies=time-limit,hedge", "resilience.defaults.hedge.after=50ms");
        CompletableFuture<Boolean> stalled = new CompletableFuture<>();
        AtomicInteger requests = new AtomicInteger();
        Route route = PARTNER.route((request, response) -> requests.incrementAndGet() == 1
                ? response.header("Content-Length", "100")
                        .sendString(Flux.just("part").concatWith(Flux.never()))
                        .then()
                        .doOnCancel(() -> stalled.complete(true))
                : text(200, "hedged").answer(request, response));

        assertThat(kind.create(context).get(route.uri())).isEqualTo("hedged");
        assertThat(stalled).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void discardedResponsesGiveTheirConnectionsBack() {
        start("time-limit,retry", "budget.reserve=100");
        ClientKind.Sender fiveConnections = ClientKind.REST_APACHE.create(context);
        for (int i = 0; i < 6; i++) {
            Route route = PARTNER.route(text(503, "x".repeat(300_000)), status(503), status(200));
            assertThat(fiveConnections.get(route.uri())).isEqualTo("200");
        }
    }

    @Test
    void anUploadFromAStreamIsSentOnceAndTheCallerGetsItsAnswer() {
        context = UnannotatedClients.start("resilience.client.policies=retry");
        Route blocking = PARTNER.route(status(503));
        Route reactive = PARTNER.route(status(503));
        Iterator<String> once = List.of("a", "b").iterator();

        assertThatThrownBy(() -> rest().put()
                        .uri(blocking.uri())
                        .body(new InputStreamResource(new ByteArrayInputStream(new byte[] {'a', 'b'})))
                        .retrieve()
                        .toBodilessEntity())
                .isInstanceOf(HttpServerErrorException.ServiceUnavailable.class);
        assertThatThrownBy(() -> web().put()
                        .uri(reactive.uri())
                        .body(Flux.fromIterable(() -> once), String.class)
                        .retrieve()
                        .toBodilessEntity()
                        .block())
                .isInstanceOf(WebClientResponseException.ServiceUnavailable.class);

        assertThat(blocking.requests()).extracting(Partner.Received::body).containsExactly("ab");
        assertThat(reactive.requests()).extracting(Partner.Received::body).containsExactly("ab");
    }

    @Test
    void aKeyedPostKeepsItsKeyAndALaterRefusalDoesNotHideTheFirstAttempt() {
        start("retry", "retry.idempotency=keyed");
        ClientKind.Sender sender = ClientKind.TEMPLATE.create(context);
        Route recovers = PARTNER.route(hangUp(), status(201));
        Route refuses = PARTNER.route(hangUp(), status(400));

        assertThat(sender.post(recovers.uri(), "order")).isEqualTo("201");
        assertThat(recovers.keys())
                .hasSize(2)
                .doesNotContainNull()
                .containsOnly(recovers.keys().get(0));
        assertThatThrownBy(() -> sender.post(refuses.uri(), "order"))
                .cause()
                .hasCauseInstanceOf(UnknownOutcomeException.class);
    }

    @Test
    void theCallerGetsTheLastAnswerIfTheBreakerRejectsTheRetry() {
        start("retry,breaker", "breaker.minimum-calls=1");
        Route down = PARTNER.route(text(503, "down"));

        assertThat(rest().get()
                        .uri(down.uri())
                        .<HttpStatusCode>exchange((request, response) -> response.getStatusCode())
                        .value())
                .isEqualTo(503);
        assertThat(down.requests()).hasSize(1);
    }

    @Test
    void aStreamedBodyIsTimedUntilItEnds() throws IOException {
        start("bulkhead");
        ClientHttpResponse download = open(stream("application/octet-stream"));
        List<String> timed = timedAttempts();

        time.advance(Duration.ofSeconds(3));
        assertThat(timed).isEmpty();
        parts.tryEmitComplete();
        download.getBody().readAllBytes();
        download.close();

        assertThat(timed).containsExactly("success 3");
    }

    @ParameterizedTest
    @EnumSource(names = {"REST_JDK", "REST_APACHE", "WEB_REACTOR", "FEIGN_OKHTTP"})
    void eachRequestToAHostIsOneTimedAttempt(ClientKind client) {
        start("bulkhead");
        parts.tryEmitComplete();
        ClientKind.Sender sender = client.create(context);

        URI recovering = PARTNER.route(status(503), status(504), status(200)).uri();
        assertThatThrownBy(() -> sender.get(recovering)).hasMessageContaining("503");
        assertThatThrownBy(() -> sender.get(recovering)).hasMessageContaining("504");
        sender.get(recovering);
        sender.get(stream("text/plain"));

        List<String> timed = timedAttempts();
        await().untilAsserted(
                        () -> assertThat(timed).containsExactly("failure 0", "timeout 0", "success 0", "success 0"));
    }

    /** The outcome and the seconds of the host's attempts, so far and from now on. */
    private List<String> timedAttempts() {
        List<String> timed = new CopyOnWriteArrayList<>();
        context.getBean(Engine.class)
                .dependencies()
                .get(0)
                .counters()
                .times()
                .addSink(timed, (outcome, nanos) -> timed.add(outcome.tag() + " " + nanos / Nanos.SECOND));
        return timed;
    }

    private void start(String policies, String... defaults) {
        context = new AnnotationConfigApplicationContext();
        TestPropertyValues.of(Stream.of(defaults).map(setting -> "resilience.defaults." + setting))
                .and("resilience.client.policies=" + policies)
                .applyTo(context);
        context.registerBean(Platform.class, () -> time.platform(1));
        context.register(UnannotatedClients.class);
        context.refresh();
        context.getBean(Engine.class).skipPauses(true);
    }

    /** It begins with a space, and goes on with what the test emits. */
    private URI stream(String type) {
        Script script = (request, response) -> response.header("Content-Type", type)
                .sendString(parts.asFlux().startWith(" "))
                .then()
                .doOnCancel(hungUp::incrementAndGet);
        return PARTNER.route(script).uri();
    }

    private ClientHttpResponse open(URI uri) {
        return rest().get().uri(uri).exchange((request, response) -> response, false);
    }

    private WebClient.ResponseSpec get(URI uri) {
        return web().get().uri(uri).retrieve();
    }

    private RestClient rest() {
        return context.getBean(RestClient.Builder.class).build();
    }

    private WebClient web() {
        return context.getBean(WebClient.Builder.class).build();
    }
}
