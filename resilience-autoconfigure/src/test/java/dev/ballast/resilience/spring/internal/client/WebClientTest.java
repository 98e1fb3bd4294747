package dev.ballast.resilience.spring.internal.client;

import static dev.ballast.resilience.spring.internal.client.Clients.stopNote;
import static dev.ballast.resilience.spring.internal.client.ScriptedServer.drop;
import static dev.ballast.resilience.spring.internal.client.ScriptedServer.hang;
import static dev.ballast.resilience.spring.internal.client.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.effects.CallEffects;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.spring.GuardOperators;
import dev.ballast.resilience.spring.WebClientInstrumentation;
import dev.ballast.resilience.spring.internal.client.ScriptedServer.Route;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

@Tag("slow")
class WebClientTest {

    private static final String KEY = "Idempotency-Key";

    @AutoClose
    private static final Clients CLIENTS = new Clients();

    private static final WebClient WEB = builder().build();

    private final ScriptedServer server = CLIENTS.server;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSlowResponseEndsAtTheDeadlineAndItsConnectionIsReleasedOrReported(boolean jdk) throws Exception {
        WebClient client =
                jdk ? builder().clientConnector(new JdkClientHttpConnector()).build() : WEB;
        Guard<String> guard = CLIENTS.<String>guard().circuitBreaker().build();
        guard.call(() -> get(client, server.route(reply(200, "warm")).uri).block());
        Map<String, Supplier<?>> calls = new HashMap<>();
        Map<String, Route> routes = new HashMap<>();
        SlowCalls.slowResponses().forEach((name, script) -> {
            Route route = server.route(script);
            routes.put(name, route);
            calls.put(
                    name,
                    () -> SlowCalls.withDeadline(
                            Duration.ofMillis(300),
                            () -> guard.call(() -> get(client, route.uri).block())));
        });

        SlowCalls.assertAllTimeOut("WebClient " + (jdk ? "JDK" : "Reactor"), calls);

        if (jdk) {
            assertThat(CLIENTS.engine().findings().all())
                    .anyMatch(found -> found.place().equals("JdkClientHttpConnector"));
        } else {
            routes.forEach((name, route) -> await(name).pollDelay(Duration.ZERO).until(route::allHungUp));
        }
    }

    @Test
    void theCallIsFoundInTheSubscribersContext() {
        Route route = server.route(reply(200, "done"));
        CallScope call = new CallScope(
                null,
                Deadline.after(Clock.system(), Duration.ofSeconds(30), false),
                new CallSite("remote", "order", Idempotency.KEYED),
                "");

        post(WEB, route.uri)
                .contextWrite(context -> context.put(Scope.KEY, call))
                .block();

        assertThat(Long.parseLong(route.headers("X-Deadline-Ms").get(0))).isBetween(1L, 30_000L);
        assertThat(CallEffects.of(call).possibleKeys()).isEqualTo(route.headers(KEY));
        assertThat(CallEffects.of(call).anyOpen()).isFalse();
    }

    @Test
    void aGuardsOperatorRepeatsAReadButNotAWrite() {
        Route read = server.route(reply(502, "down"), reply(200, "up"));
        Route write = server.route(reply(502, "down"), reply(200, "twice"));
        Guard<String> guard = CLIENTS.retrying(Idempotency.AUTO);

        assertThat(get(WEB, read.uri).transform(GuardOperators.mono(guard)).block())
                .isEqualTo("up");
        assertThatThrownBy(post(WEB, write.uri).transform(GuardOperators.mono(guard))::block)
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(write.requests).hasSize(1);
    }

    @Test
    void outsideAProtectedCallNothingIsAdded() {
        Route route = server.route(reply(200, "done"));

        SlowCalls.withDeadline(
                Duration.ofSeconds(30), () -> post(WEB, route.uri).block());

        assertThat(route.requests.peek().headers).doesNotContainKeys(KEY, "X-Deadline-Ms");
    }

    @Test
    void cancellingTheCallClosesTheConnection() {
        Route route = server.route(hang());
        CompletableFuture<String> call = CLIENTS.retrying(Idempotency.AUTO)
                .callAsync(() -> get(WEB, route.uri).toFuture().thenApply(body -> body));
        await().pollDelay(Duration.ZERO).until(() -> !route.requests.isEmpty());

        call.cancel(true);

        await().pollDelay(Duration.ZERO).until(route::allHungUp);
        assertThat(route.requests).hasSize(1);
    }

    @Test
    void waitingForAPooledConnectionEndsAtTheLimitAndLosesNone() throws Exception {
        WebClient client = builder()
                .clientConnector(new ReactorClientHttpConnector(HttpClient.create(ConnectionProvider.create("one", 1))))
                .build();
        CountDownLatch release = new CountDownLatch(1);
        Route route = server.route(request -> {
            release.await();
            request.reply(200, "done");
        });
        CompletableFuture<String> holder = get(client, route.uri).toFuture();
        await().pollDelay(Duration.ZERO).until(() -> !route.requests.isEmpty());

        SlowCalls.assertAllTimeOut(
                "WebClient pool",
                Map.of(
                        "wait",
                        () -> CLIENTS.limited(SlowCalls.LIMIT)
                                .call(() -> post(client, route.uri).block())));
        release.countDown();

        assertThat(holder.get()).isEqualTo("done");
        assertThat(get(client, route.uri).block(Duration.ofSeconds(20))).isEqualTo("done");
        assertThat(route.bodies()).doesNotContain("order");
    }

    @Test
    void aGetIsRetriedAndAPostIsNot() {
        Route reads = server.route(reply(503, ""), drop(), reply(200, "done"));
        Route writes = server.route(drop());
        Guard<String> guard = CLIENTS.retrying(Idempotency.AUTO);

        assertThat(guard.callAsync(() -> get(WEB, reads.uri).toFuture()).join()).isEqualTo("done");
        assertThatThrownBy(guard.callAsync(() -> post(WEB, writes.uri).toFuture())::join)
                .hasCauseInstanceOf(UnknownOutcomeException.class);
        assertThat(writes.requests).hasSize(1);
    }

    @Test
    void aPostThatFindsNoConnectionIsRetried() throws IOException {
        URI refusing = Clients.refusing();
        Route route = server.route(reply(200, "done"));
        AtomicInteger attempts = new AtomicInteger();

        assertThat(CLIENTS.retrying(Idempotency.AUTO)
                        .call(() -> post(WEB, attempts.incrementAndGet() == 1 ? refusing : route.uri)
                                .block()))
                .isEqualTo("done");
    }

    @Test
    void aPostWhoseRedirectFindsNoConnectionIsNotSentAgain() throws IOException {
        Route route = server.route(reply(302, "", "Location: " + Clients.refusing()));
        WebClient following = builder()
                .clientConnector(
                        new ReactorClientHttpConnector(HttpClient.create().followRedirect(true)))
                .build();

        assertThatThrownBy(() -> CLIENTS.retrying(Idempotency.AUTO)
                        .call(() -> post(following, route.uri).block()))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(route.requests).hasSize(1);
    }

    @Test
    void keyedRequestsGetStableAndDistinctKeys() {
        Route route = server.route(reply(200, "a"), drop(), reply(200, "b"));

        CLIENTS.retrying(Idempotency.KEYED)
                .call(() -> post(WEB, route.uri).block() + post(WEB, route.uri).block());

        List<String> keys = route.headers(KEY);
        assertThat(keys.subList(0, 2))
                .doesNotContainNull()
                .doesNotHaveDuplicates()
                .isEqualTo(keys.subList(2, 4));
    }

    @Test
    void aKeyThatTheApplicationsFilterSetsIsKeptStable() {
        AtomicInteger keys = new AtomicInteger();
        WebClient client = builder()
                .filter((request, next) -> next.exchange(ClientRequest.from(request)
                        .header(KEY, "own-" + keys.incrementAndGet())
                        .build()))
                .build();
        Route route = server.route(reply(503, ""), reply(200, "done"));

        CLIENTS.retrying(Idempotency.KEYED).call(() -> post(client, route.uri).block());

        assertThat(route.headers(KEY)).containsExactly("own-1", "own-1");
    }

    @ParameterizedTest
    @CsvSource({"Retry-After: 3600, retry-after-too-long", "X-No-Retry: 1, retried-below"})
    void theServersAdviceIsObeyed(String header, String reason) {
        Route route = server.route(reply(503, "", header));

        Throwable failure = catchThrowable(() -> CLIENTS.retrying(Idempotency.AUTO)
                .call(() -> get(WEB, route.uri).block()));

        assertThat(failure).isInstanceOf(WebClientResponseException.ServiceUnavailable.class);
        assertThat(stopNote(failure)).contains(reason);
        assertThat(route.requests).hasSize(1);
    }

    @Test
    void aHandBuiltClientIsInstrumentedOnce() {
        WebClientInstrumentation ballast = CLIENTS.context.getBean(WebClientInstrumentation.class);
        WebClient client = ballast.instrument(WebClient.create());
        Route route = server.route(reply(200, "done"));

        CLIENTS.retrying(Idempotency.KEYED).call(() -> post(client, route.uri).block());

        assertThat(route.headers(KEY)).hasSize(1).doesNotContainNull();
        assertThat(ballast.instrument(client)).isSameAs(client);
    }

    private static WebClient.Builder builder() {
        return CLIENTS.context.getBean(WebClient.Builder.class);
    }

    private static Mono<String> get(WebClient client, URI uri) {
        return client.get().uri(uri).retrieve().bodyToMono(String.class);
    }

    private static Mono<String> post(WebClient client, URI uri) {
        return client.post().uri(uri).bodyValue("order").retrieve().bodyToMono(String.class);
    }
}
