package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.hangUp;
import static dev.ballast.integration.http.Partner.status;
import static dev.ballast.integration.http.Partner.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.integration.http.ClientKind.Sender;
import dev.ballast.integration.http.Partner.Route;
import dev.ballast.integration.http.Partner.Script;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.settings.DependencySettings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.http.HttpMethod;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;

/** Requests to 127.0.0.1 have observed policies. Those to "localhost", which is the same server, have none. */
@Tag("once")
class ObservedHostsTest {

    @AutoClose
    private static final Partner PARTNER = new Partner();

    @AutoClose
    private static final AnnotationConfigApplicationContext CONTEXT = UnannotatedClients.start(
            "resilience.dependencies.partner.hosts=127.0.0.1",
            "resilience.dependencies.partner.policies=time-limit,retry,breaker,bulkhead",
            "resilience.dependencies.partner.observe=all",
            "resilience.dependencies.partner.time-limit.attempt=10s",
            "resilience.dependencies.partner.retry.idempotency=keyed",
            "resilience.dependencies.partner.breaker.minimum-calls=2");

    private final Engine engine = CONTEXT.getBean(Engine.class);

    @BeforeEach
    void reset() {
        engine.reset();
    }

    @ParameterizedTest
    @EnumSource
    void callersAndTheServerSeeWhatTheySeeWithoutPolicies(ClientKind kind) {
        Sender sender = kind.create(CONTEXT);
        long rejections = observed("breaker-open");

        for (HttpMethod method : List.of(HttpMethod.GET, HttpMethod.POST)) {
            for (Script script : List.of(status(500), status(500), text(404, "gone"), text(200, "done"))) {
                assertThat(seen(sender, method, script, "127.0.0.1"))
                        .isEqualTo(seen(sender, method, script, "localhost"));
            }
        }

        assertThat(observed("breaker-open")).isGreaterThan(rejections);
    }

    @ParameterizedTest
    @EnumSource(names = {"REST_APACHE", "WEB_APACHE", "FEIGN_APACHE"})
    void aClientKeepsItsOwnRetries(ClientKind kind) {
        Sender sender = kind.create(CONTEXT);
        Script busy = status(503, "Retry-After", "1");

        assertThat(seen(sender, HttpMethod.GET, busy, "127.0.0.1")).startsWith("second try");
    }

    @ParameterizedTest
    @EnumSource(names = {"REST_JDK", "WEB_REACTOR"})
    void aLostWriteGetsNoKeyButCountsAsTheRetryThatAKeyWouldAllow(ClientKind kind) {
        Sender sender = kind.create(CONTEXT);
        long retries = observed("retry");

        assertThat(seen(sender, HttpMethod.POST, hangUp(), "127.0.0.1"))
                .doesNotContain("UnknownOutcome", "idempotency-key", "second try");
        assertThat(observed("retry")).isEqualTo(retries + 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"REST_JDK", "WEB_REACTOR", "FEIGN_APACHE"})
    void theHostsPoliciesDoNotTakeOverFromAMethodThatOnlyObserves(ClientKind kind) {
        engine.runtimeSettings()
                .override("partner", DependencySettings.OBSERVE, List.of("none"), Duration.ofHours(1), "test");
        Route recovers = PARTNER.route(status(502), text(200, "done"));
        Guard<String> guard = engine.ballast()
                .<String>guard("own")
                .circuitBreaker()
                .observe("all")
                .build();

        assertThatThrownBy(() -> guard.call(() -> kind.create(CONTEXT).get(recovers.uri())))
                .hasStackTraceContaining("502");
    }

    @Test
    void aResponseIsNotHeldBackUntilItsBodyHasCome() {
        Route stalls = PARTNER.route((request, response) -> response.header("Content-Length", "100")
                .sendString(Flux.just("first line\n").concatWith(Flux.never())));

        String start = CONTEXT.getBean(WebClient.Builder.class)
                .build()
                .get()
                .uri(stalls.uri())
                .retrieve()
                .bodyToFlux(String.class)
                .blockFirst(Duration.ofSeconds(20));

        assertThat(start).isEqualTo("first line");
    }

    private long observed(String action) {
        return engine.dependency("partner").observed().count(action).sum();
    }

    /** The result or the types of the failure, and the names of the headers of each request that arrived. */
    private static String seen(Sender sender, HttpMethod method, Script first, String host) {
        Route route = PARTNER.route(first, text(200, "second try"));
        URI uri = URI.create(route.uri().toString().replace("127.0.0.1", host));
        String outcome;
        try {
            outcome = sender.send(method, uri, method == HttpMethod.POST ? "order" : null);
        } catch (RuntimeException failure) {
            outcome = CauseChain.chain(failure).stream()
                    .map(each -> each.getClass().getSimpleName())
                    .toList()
                    .toString();
        }
        return outcome
                + route.requests().stream()
                        .map(request -> request.headers().names().stream()
                                .map(name -> name.toLowerCase(Locale.ROOT))
                                .sorted()
                                .toList())
                        .toList();
    }
}
