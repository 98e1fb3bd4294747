package dev.ballast.resilience.spring.internal.method.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Hedged;
import dev.ballast.resilience.annotation.Restartable;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.breaker.BreakerState;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.stale.UnkeptStream;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.util.context.Context;

/** Annotated beans on virtual time. Each method is its own dependency, and returns what the test has scripted. */
class AnnotatedPublishersTest {
    private static final VirtualTime TIME = new VirtualTime();
    private static final Deque<Publisher<String>> SCRIPT = new ArrayDeque<>();
    private static final AtomicInteger CALLS = new AtomicInteger();
    private static AnnotationConfigApplicationContext context;
    private static Engine engine;
    private static Feeds feeds;

    @BeforeAll
    static void start() {
        context = new AnnotationConfigApplicationContext();
        context.registerBean(Platform.class, () -> TIME.platform(1));
        context.register(Feeds.class, ReactiveApplication.class);
        context.refresh();
        engine = context.getBean(Engine.class);
        feeds = context.getBean(Feeds.class);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @AfterEach
    void nothingIsLeftBehind() {
        assertThat(Scope.swap(null)).isNull();
        assertThat(BulkheadPolicy.STATE.of(engine.dependency("narrow")).inUse()).isZero();
        engine.reset();
        CALLS.set(0);
    }

    @SafeVarargs
    private static void will(Publisher<String>... sources) {
        SCRIPT.clear();
        for (Publisher<String> source : sources) {
            SCRIPT.add(source);
        }
    }

    private static Flux<String> next() {
        CALLS.incrementAndGet();
        return Flux.from(SCRIPT.size() > 1 ? SCRIPT.remove() : SCRIPT.element());
    }

    private static Flux<String> downAfter(String... items) {
        return Flux.just(items).concatWith(Flux.error(() -> new IOException("down")));
    }

    private static void pass(long millis) {
        TIME.advance(Duration.ofMillis(millis));
    }

    /** The items, and then the name of the failure if there is one. */
    private static List<String> watch(Publisher<String> call) {
        List<String> seen = new ArrayList<>();
        Flux.from(call)
                .subscribe(seen::add, failure -> seen.add(failure.getClass().getSimpleName()));
        return seen;
    }

    private static List<String> run(Publisher<String> call) {
        List<String> seen = watch(call);
        pass(1000);
        return seen;
    }

    @Test
    void aStreamLendsItsProbeAndItsPermitToTheCallsInsideItOnAnyThread() {
        Flux<String> call = feeds.service(feeds.client());
        will(downAfter());
        StepVerifier.create(call).verifyError(IOException.class);
        StepVerifier.create(call).verifyErrorMessage("Call to 'layered' rejected: breaker-open");
        pass(10_000);
        will(Flux.just("fresh"));

        StepVerifier.create(call).expectNext("fresh", "fresh").verifyComplete();

        assertThat(BreakerPolicy.STATE.of(engine.dependency("layered")).state()).isEqualTo(BreakerState.CLOSED);
        assertThat(BulkheadPolicy.STATE.of(engine.dependency("layered")).inUse())
                .isZero();
    }

    @Test
    void nothingHappensBeforeASubscriptionAndEachIsItsOwnCall() {
        will(downAfter());
        Mono<String> call = feeds.one();
        assertThat(CALLS).hasValue(0);

        assertThat(run(call)).containsExactly("instead of IOException");
        assertThat(CALLS).hasValue(3);
        will(downAfter(), Flux.just("a"));
        assertThat(run(call)).containsExactly("a");
        assertThat(CALLS).hasValue(5);
    }

    @Test
    void aFluxIsRetriedAndReplacedWhileItHasNotEmitted() {
        will(downAfter(), Flux.just("a", "b"));
        assertThat(run(feeds.many())).containsExactly("a", "b");

        will(downAfter());
        assertThat(run(feeds.many())).containsExactly("spare 1", "spare 2");
    }

    @Test
    void aFluxThatHasEmittedIsNeitherRetriedNorReplaced() {
        will(downAfter("a"), Flux.just("b"));

        assertThat(run(feeds.many())).containsExactly("a", "IOException");
        assertThat(CALLS).hasValue(1);
    }

    @Test
    void aRestartableFluxStartsOverWithinTheDemandThatIsLeft() {
        TestPublisher<String> second = TestPublisher.create();
        will(downAfter("a"), second, downAfter());

        StepVerifier.create(feeds.prices(), 3)
                .expectNext("a")
                .then(() -> pass(100))
                .then(() -> second.assertMinRequested(2)
                        .assertMaxRequested(2)
                        .next("b")
                        .error(new IOException()))
                .then(() -> pass(200))
                .expectNext("b", "spare 1")
                .thenRequest(1)
                .expectNext("spare 2")
                .verifyComplete();
    }

    @Test
    void withoutAFallbackTheAnswerIsEmptyAndCountsAsDegraded() {
        will(downAfter());
        RequestScope request = new RequestScope(null);

        assertThat(run(Flux.from(feeds.optional())
                        .contextWrite(Context.of(Scope.KEY, request))
                        .defaultIfEmpty("empty")))
                .containsExactly("empty");
        assertThat(request.degradations()).extracting(Degradation::reason).containsExactly("optional");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mono", "flux", "flux after an item"})
    void aCancellationReachesTheSourceReturnsThePermitAndIsNoFailure(String kind) {
        for (int i = 0; i < 5; i++) {
            TestPublisher<String> source = TestPublisher.create();
            will(source);
            Disposable subscription = Flux.from("mono".equals(kind) ? feeds.narrowOne() : feeds.narrow())
                    .subscribe();
            if (kind.endsWith("item")) {
                source.next("a");
            }
            assertThat(BulkheadPolicy.STATE.of(engine.dependency("narrow")).inUse())
                    .isOne();

            subscription.dispose();
            source.assertWasCancelled();
            pass(1000);
        }
        will(Flux.just("a"));
        assertThat(run(feeds.narrow())).as("the breaker is closed").containsExactly("a");
    }

    @Test
    void anEndlessSynchronousSourceStopsWhenTheSubscriberHasEnough() {
        will(Flux.just("a").repeat());

        assertThat(run(feeds.narrow().take(2, false))).containsExactly("a", "a");
    }

    @Test
    void aSubscriberWaitsForAPermitWithoutAThreadAndMayLeaveTheQueue() {
        TestPublisher<String> first = TestPublisher.create();
        will(first, Flux.just("b"));
        watch(feeds.narrow());

        feeds.narrow().subscribe().dispose();
        List<String> waiting = watch(feeds.narrow());
        assertThat(waiting).isEmpty();
        first.complete();

        assertThat(waiting).containsExactly("b");
        assertThat(CALLS).hasValue(2);
    }

    @Test
    void aTimeLimitCoversTheWholeStreamAndCancelsIt() {
        TestPublisher<String> source = TestPublisher.create();
        will(source);
        List<String> seen = watch(feeds.limited());
        source.next("a");

        pass(100);
        assertThat(seen).containsExactly("a", "TimeLimitException");
        source.assertWasCancelled();
    }

    @Test
    void theFirstHedgeToEmitHasTheSubscriberToItself() {
        TestPublisher<String> slow = TestPublisher.create();
        TestPublisher<String> quick = TestPublisher.create();
        will(slow, quick, Flux.just("never"));
        List<String> seen = watch(feeds.hedged().concatWithValues("end"));
        pass(50);

        quick.next("a");
        slow.assertWasCancelled();
        pass(1000);
        quick.emit("b");
        assertThat(seen).containsExactly("a", "b", "end");
        assertThat(CALLS).hasValue(2);
    }

    @Test
    void onlyAWholeStreamOfModestLengthBecomesAStaleValue() {
        will(
                Flux.just("a", "b"),
                downAfter("c"),
                Flux.just("d", "e"),
                Flux.just("f").repeat(UnkeptStream.MAX_ITEMS),
                downAfter());

        assertThat(run(feeds.stale())).containsExactly("a", "b");
        assertThat(run(feeds.stale())).containsExactly("c", "IOException");
        assertThat(run(feeds.stale().take(1))).containsExactly("d");
        assertThat(run(feeds.stale())).hasSize(UnkeptStream.MAX_ITEMS + 1);
        StepVerifier.create(feeds.stale(), 1)
                .expectNext("a")
                .thenRequest(1)
                .expectNext("b")
                .verifyComplete();
    }

    @Test
    void aBackgroundRefreshSendsNothingToTheSubscriber() {
        will(Flux.just("old"), Flux.just("new"));
        run(feeds.refreshed());

        assertThat(watch(feeds.refreshed())).containsExactly("old");
        assertThat(watch(feeds.refreshed())).containsExactly("new");
        assertThat(CALLS).hasValue(2);
    }

    @Test
    void aStaleValueBelongsToThePrincipalInTheSubscribersContext() {
        will(Flux.just("for alice"), downAfter());
        run(feeds.personal().contextWrite(as("alice")));

        assertThat(run(feeds.personal().contextWrite(as("bob")))).containsExactly("IOException");
        assertThat(run(feeds.personal())).containsExactly("IOException");
        assertThat(run(feeds.personal().contextWrite(as("alice")))).containsExactly("for alice");
        assertThat(SecurityContextHolder.getContext().getAuthentication()).isNull();
    }

    private static Context as(String name) {
        return ReactiveSecurityContextHolder.withAuthentication(new TestingAuthenticationToken(name, "", "user"));
    }

    @Test
    void anInnerLayerFindsTheOuterOneAfterAChangeOfThread() {
        will(downAfter());
        engine.skipPauses(true);
        CompletableFuture<String> result = feeds.outer(() -> feeds.inner().subscribeOn(Schedulers.single()))
                .toFuture();

        await().pollInterval(Duration.ofMillis(1)).until(() -> !TIME.step() && result.isDone());
        engine.skipPauses(false);
        assertThat(result).isCompletedExceptionally();
        assertThat(CALLS).hasValue(3);
    }

    @Test
    void theCallersDeadlineSurvivesSubscribeOnAndEndsWithItsRequest() {
        will(Flux.just("a"));
        RequestScope request = new RequestScope(Deadline.after(TIME, Duration.ZERO, true));
        Scope.swap(request);
        Mono<String> call = feeds.inner().subscribeOn(Schedulers.single());
        Scope.swap(null);

        StepVerifier.create(call).verifyError(TimeLimitException.class);
        request.close();
        StepVerifier.create(call).expectNext("a").verifyComplete();
    }

    @Test
    void withAutomaticPropagationAnOperatorSeesTheDeadlineAndTheSubscriberDoesNot() {
        will(Mono.just("left")
                .publishOn(Schedulers.single())
                .map(text -> text + " " + Ballast.timeLeft().orElseThrow().toMillis()));
        Hooks.enableAutomaticContextPropagation();
        try {
            StepVerifier.create(feeds.limited()
                            .map(text -> text + " " + Ballast.timeLeft().isPresent()))
                    .expectNext("left 100 false")
                    .verifyComplete();
        } finally {
            Hooks.disableAutomaticContextPropagation();
        }
    }

    @Test
    void aRetrySeesTheSubscribersContext() {
        will(downAfter(), Mono.deferContextual(subscriber -> Mono.just(subscriber.get("trace"))));

        assertThat(run(feeds.one().contextWrite(Context.of("trace", "t-1")))).containsExactly("t-1");
    }

    static class Feeds {
        @Dependency("layered")
        @CircuitBreaker(minimumCalls = 1, probes = 1)
        @Bulkhead(maxConcurrent = 1)
        Flux<String> service(Mono<String> client) {
            return Flux.range(0, 2).publishOn(Schedulers.parallel()).concatMap(page -> client);
        }

        @Dependency("layered")
        @CircuitBreaker
        @Bulkhead
        Mono<String> client() {
            return next().next();
        }

        @Dependency("one")
        @Retryable
        @Degradable(fallback = "instead")
        Mono<String> one() {
            return next().next();
        }

        Mono<String> instead(IOException failure) {
            return Mono.just("instead of " + failure.getClass().getSimpleName());
        }

        @Dependency("many")
        @Retryable
        @Degradable(fallback = "spare")
        Flux<String> many() {
            return next();
        }

        @Dependency("restartable")
        @Retryable
        @Degradable(fallback = "spare")
        @Restartable
        Flux<String> prices() {
            return next();
        }

        Flux<String> spare() {
            return Flux.just("spare 1", "spare 2");
        }

        @Dependency("optional")
        @Degradable
        Publisher<String> optional() {
            return next();
        }

        @Dependency("narrow")
        @Bulkhead(maxConcurrent = 1, maxWait = "1s")
        @CircuitBreaker(minimumCalls = 2)
        Flux<String> narrow() {
            return next();
        }

        @Dependency("narrow")
        @Bulkhead
        @CircuitBreaker
        Mono<String> narrowOne() {
            return next().next();
        }

        @Dependency("limited")
        @TimeLimit(attempt = "100ms")
        @Retryable
        Flux<String> limited() {
            return next();
        }

        @Dependency("hedged")
        @Hedged(after = "50ms", maxHedges = 2)
        Flux<String> hedged() {
            return next();
        }

        @Dependency("stale")
        @ServeStale(ifError = "1h", shared = true)
        Flux<String> stale() {
            return next();
        }

        @Dependency("refreshed")
        @ServeStale(ifError = "1h", freshFor = "500ms", whileRevalidating = "1m", shared = true)
        Flux<String> refreshed() {
            return next();
        }

        @Dependency("personal")
        @ServeStale(ifError = "1h")
        Mono<String> personal() {
            return next().next();
        }

        @Dependency("outer")
        @Retryable
        Mono<String> outer(Supplier<Mono<String>> inner) {
            return Mono.just("hop").publishOn(Schedulers.parallel()).flatMap(hop -> inner.get());
        }

        @Dependency("inner")
        @Retryable
        Mono<String> inner() {
            return next().next();
        }
    }
}
