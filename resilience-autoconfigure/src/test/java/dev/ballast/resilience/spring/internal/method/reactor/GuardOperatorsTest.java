package dev.ballast.resilience.spring.internal.method.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.VirtualTime;
import dev.ballast.resilience.spring.GuardOperators;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.util.context.Context;

/** Each test has a dependency of its own. */
class GuardOperatorsTest {
    private static final VirtualTime TIME = new VirtualTime();

    @AutoClose
    private static final AnnotationConfigApplicationContext CONTEXT = start();

    private final Ballast ballast = CONTEXT.getBean(Ballast.class);
    private final AtomicInteger subscriptions = new AtomicInteger();

    private static AnnotationConfigApplicationContext start() {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.registerBean(Platform.class, () -> TIME.platform(1));
        context.register(ReactiveApplication.class);
        context.refresh();
        return context;
    }

    @Test
    void eachAttemptSubscribesAgainAndTheFallbackAnswersTheLast() {
        Guard<String> price = ballast.<String>guard("prices")
                .retry()
                .fallback(failure -> "on request")
                .build();
        Guard<List<String>> offers = ballast.<List<String>>guard("offers")
                .fallback(failure -> List.of("free shipping", "gift wrap"))
                .build();

        Mono<String> one = fetchPrice().transform(GuardOperators.mono(price));
        Flux<String> many = fetchOffers().transform(GuardOperators.flux(offers));

        assertThat(subscriptions).hasValue(0);
        assertThat(finish(one)).isCompletedWithValue("on request");
        assertThat(subscriptions).hasValue(3);
        assertThat(finish(many.collectList())).isCompletedWithValue(List.of("free shipping", "gift wrap"));
        assertThat(ballast.activeDegradations()).contains("prices", "offers");
    }

    @Test
    void aFallbackOfNullIsEmptyAndAListIsOneValueOfAMono() {
        Guard<List<String>> nothing =
                ballast.<List<String>>guard("nothing").fallback(failure -> null).build();
        Guard<List<String>> two = ballast.<List<String>>guard("two")
                .fallback(failure -> List.of("a", "b"))
                .build();

        StepVerifier.create(fetchOffers().transform(GuardOperators.flux(nothing)))
                .verifyComplete();
        StepVerifier.create(fetchOffers().collectList().transform(GuardOperators.mono(nothing)))
                .verifyComplete();
        StepVerifier.create(fetchOffers().collectList().transform(GuardOperators.mono(two)))
                .expectNext(List.of("a", "b"))
                .verifyComplete();
    }

    @Test
    void aStreamThatHasEmittedIsNeitherRepeatedNorReplaced() {
        Guard<List<String>> guard = ballast.<List<String>>guard("begun")
                .retry()
                .fallback(failure -> List.of("spare"))
                .build();

        StepVerifier.create(Flux.just("first").concatWith(fetchOffers()).transform(GuardOperators.flux(guard)))
                .expectNext("first")
                .verifyError(IOException.class);
        assertThat(subscriptions).hasValue(1);
    }

    @Test
    void theTimeLimitCancelsTheSource() {
        Guard<String> guard = ballast.<String>guard("slow")
                .timeLimit(limit -> limit.attempt(Duration.ofSeconds(1)))
                .build();
        TestPublisher<String> source = TestPublisher.create();

        assertThatThrownBy(finish(source.mono().transform(GuardOperators.mono(guard)))::join)
                .hasCauseInstanceOf(TimeLimitException.class);
        source.assertCancelled();
    }

    @Test
    void aSubscriptionHoldsAPermitThatBlockingCallsShare() {
        Guard<String> guard = ballast.<String>guard("narrow")
                .bulkhead(bulkhead -> bulkhead.maxConcurrent(1))
                .build();

        Disposable running =
                Mono.<String>never().transform(GuardOperators.mono(guard)).subscribe();
        assertThatThrownBy(() -> guard.call(() -> "second")).isInstanceOf(CallRejectedException.class);
        running.dispose();

        assertThat(guard.call(() -> "third")).isEqualTo("third");
        assertThat(CONTEXT.getBean(Engine.class).pipelines("narrow")).hasSize(1);
    }

    @Test
    void aStaleValueBelongsToItsKeyAndItsSubscriberUntilItIsEvicted() {
        Guard<List<String>> guard = ballast.<List<String>>guard("personal")
                .serveStale(stale -> stale.ifError(Duration.ofHours(1)))
                .build();
        Flux.just("a", "b")
                .transform(GuardOperators.flux(guard, "sku-1"))
                .contextWrite(as("first"))
                .blockLast();
        Flux<String> sameKey = fetchOffers().transform(GuardOperators.flux(guard, "sku-1"));
        Flux<String> otherKey = fetchOffers().transform(GuardOperators.flux(guard, "sku-2"));

        StepVerifier.create(sameKey.contextWrite(as("first")))
                .expectNext("a", "b")
                .verifyComplete();
        StepVerifier.create(sameKey.contextWrite(as("second"))).verifyError(IOException.class);
        StepVerifier.create(otherKey.contextWrite(as("first"))).verifyError(IOException.class);

        ballast.evictAll("personal");
        StepVerifier.create(sameKey.contextWrite(as("first"))).verifyError(IOException.class);
    }

    private Mono<String> fetchPrice() {
        return fetchOffers().next();
    }

    private Flux<String> fetchOffers() {
        return Flux.defer(() -> {
            subscriptions.incrementAndGet();
            return Flux.error(new IOException("down"));
        });
    }

    private static <T> CompletableFuture<T> finish(Mono<T> call) {
        CompletableFuture<T> result = call.toFuture();
        TIME.advance(Duration.ofSeconds(5));
        return result;
    }

    private static Context as(String name) {
        return ReactiveSecurityContextHolder.withAuthentication(new TestingAuthenticationToken(name, "", "user"));
    }
}
