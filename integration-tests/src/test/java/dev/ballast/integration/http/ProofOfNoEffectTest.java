package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.hangUp;
import static dev.ballast.integration.http.Partner.redirect;
import static dev.ballast.integration.http.Partner.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.integration.app.Scenario;
import dev.ballast.integration.http.ClientKind.Sender;
import dev.ballast.integration.http.Partner.Route;
import dev.ballast.integration.proxy.FaultProxy;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.UnknownOutcomeException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.HttpMethod;
import reactor.core.publisher.Mono;

/** What does, and what does not, show that a POST did nothing, with every client. */
@Scenario
class ProofOfNoEffectTest {

    private static final List<String> WITH_AND_WITHOUT_BODY = Arrays.asList("order", null);

    @AutoClose
    private static final Partner PARTNER = new Partner();

    @Autowired
    HttpCallers callers;

    @ParameterizedTest
    @EnumSource
    void aRefusalByTheTargetOfARedirectSaysNothingOfThePost(ClientKind kind) {
        for (String body : WITH_AND_WITHOUT_BODY) {
            for (int redirect : List.of(302, 303, 307)) {
                for (int refusal : List.of(404, 429)) {
                    Route receipt = PARTNER.route(status(refusal));
                    Route orders = PARTNER.route(redirect(redirect, receipt.uri()));

                    Throwable failure = catchThrowable(
                            () -> callers.auto(() -> callers.sender(kind).post(orders.uri(), body)));

                    assertThat(orders.requests())
                            .as("%s, %d, %d", body, redirect, refusal)
                            .hasSize(1);
                    // Not every client follows every redirect, and those that do not may return it.
                    if (failure != null || !receipt.requests().isEmpty()) {
                        assertThat(failure).isInstanceOf(UnknownOutcomeException.class);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRedirectToAHostThatIsDownSaysNothingOfThePost(ClientKind kind) {
        for (String body : WITH_AND_WITHOUT_BODY) {
            for (Idempotency mode : List.of(Idempotency.AUTO, Idempotency.NONE)) {
                Route orders = PARTNER.route(redirect(303, PARTNER.refusing()));

                Throwable failure = catchThrowable(() ->
                        callers.retrying(mode).call(() -> callers.sender(kind).post(orders.uri(), body)));

                assertThat(orders.requests()).as("%s, %s", body, mode).hasSize(1);
                if (failure != null) {
                    assertThat(failure).isInstanceOf(UnknownOutcomeException.class);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPostThatIsRefusedItselfIsRetriedOrFailsPlainly(ClientKind kind) {
        for (String body : WITH_AND_WITHOUT_BODY) {
            Route busy = PARTNER.route(status(429), status(201));
            Route invalid = PARTNER.route(status(400));

            assertThat(callers.auto(() -> callers.sender(kind).post(busy.uri(), body)))
                    .isEqualTo("201");
            assertThatThrownBy(() -> callers.auto(() -> callers.sender(kind).post(invalid.uri(), body)))
                    .isNotInstanceOf(UnknownOutcomeException.class)
                    .hasMessageContaining("400");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPostThatFindsNoConnectionIsRetriedEvenUnderNone(ClientKind kind) {
        URI down = PARTNER.refusing();
        for (String body : WITH_AND_WITHOUT_BODY) {
            Route orders = PARTNER.route(status(201));
            AtomicInteger attempts = new AtomicInteger();

            assertThat(callers.retrying(Idempotency.NONE)
                            .call(() -> callers.sender(kind)
                                    .post(attempts.incrementAndGet() == 1 ? down : orders.uri(), body)))
                    .isEqualTo("201");
        }
    }

    @ParameterizedTest
    @EnumSource
    void underNoneAFailureToConnectDoesNotRepeatAPutThatWasSent(ClientKind kind) {
        URI down = PARTNER.refusing();
        Sender sender = callers.sender(kind);
        Route redirected = PARTNER.route(redirect(303, down));
        Route followedByAnother = PARTNER.route(status(200));
        Guard<String> none = callers.retrying(Idempotency.NONE);

        catchThrowable(() -> none.call(() -> sender.send(HttpMethod.PUT, redirected.uri(), "stock")));
        assertThatThrownBy(() -> none.call(
                        () -> sender.send(HttpMethod.PUT, followedByAnother.uri(), "stock") + sender.get(down)))
                .hasStackTraceContaining("after 1 attempt");

        assertThat(redirected.requests()).hasSize(1);
        assertThat(followedByAnother.requests()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void noClientResendsAPostByItself(ClientKind kind) {
        Sender sender = callers.sender(kind);
        for (String body : kind.resendsEmptyPosts() ? List.of("order") : WITH_AND_WITHOUT_BODY) {
            for (Partner.Script mishap : List.of(hangUp(), status(503, "Retry-After", "0"))) {
                // Some resend only on a connection that they have used before.
                sender.get(PARTNER.route(status(200)).uri());
                Route orders = PARTNER.route(mishap, status(429));

                assertThatThrownBy(() -> callers.auto(() -> sender.post(orders.uri(), body)))
                        .isInstanceOf(UnknownOutcomeException.class);
                assertThat(orders.requests()).hasSize(1);
            }
        }
    }

    @Test
    void aServerThatDiesOverAPostDoesNotPassForOneThatWasNeverReached() {
        FaultProxy proxy = new FaultProxy(PARTNER.port());
        Route orders = PARTNER.route((request, response) -> Mono.<Void>fromRunnable(proxy::close));

        // The client sends it again by itself, and that is what finds no connection.
        assertThatThrownBy(() -> callers.auto(
                        () -> callers.sender(ClientKind.FEIGN_URL_CONNECTION).post(orders.at(proxy.port()), null)))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(callers.findings()).contains("client-retries Feign on HttpURLConnection");
    }

    @ParameterizedTest
    @EnumSource
    void anErrorForAKeyThatMayBeTakenIsAnAnswerOnlyIfItIsAReplay(ClientKind kind) {
        Sender sender = callers.sender(kind);
        Route taken = PARTNER.route(status(504), status(400));
        Route replayed = PARTNER.route(status(504), status(402, "Idempotent-Replayed", "true"));

        assertThatThrownBy(() -> callers.keyed(() -> sender.post(taken.uri(), "charge")))
                .isInstanceOfSatisfying(
                        UnknownOutcomeException.class,
                        unknown -> assertThat(taken.keys())
                                .hasSize(2)
                                .containsOnly(unknown.idempotencyKey().orElseThrow()));
        assertThatThrownBy(() -> callers.keyed(() -> sender.post(replayed.uri(), "charge")))
                .isNotInstanceOf(UnknownOutcomeException.class)
                .hasMessageContaining("402");
    }

    @ParameterizedTest
    @EnumSource(names = {"REST_JDK", "WEB_REACTOR", "FEIGN_APACHE", "FEIGN_OKHTTP"})
    void aSuccessWhoseBodyBreaksOffLeavesAKeyedWriteInDoubt(ClientKind kind) {
        Route orders = PARTNER.route(Partner.brokenOff());

        assertThatThrownBy(() -> callers.keyed(() -> callers.sender(kind).post(orders.uri(), "charge")))
                .isInstanceOf(UnknownOutcomeException.class);
    }
}
