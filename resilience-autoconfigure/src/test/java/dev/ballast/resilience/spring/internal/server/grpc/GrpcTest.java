package dev.ballast.resilience.spring.internal.server.grpc;

import static dev.ballast.resilience.spring.internal.server.grpc.Loopback.HEALTH;
import static dev.ballast.resilience.spring.internal.server.grpc.Loopback.READ;
import static dev.ballast.resilience.spring.internal.server.grpc.Loopback.WATCH;
import static dev.ballast.resilience.spring.internal.server.grpc.Loopback.WRITE;
import static dev.ballast.resilience.spring.internal.server.inbound.RunningServer.reasonsOf;
import static dev.ballast.resilience.spring.internal.server.inbound.RunningServer.soon;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.ClassifierRule;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.SystemThreads;
import dev.ballast.resilience.spring.BallastGrpc;
import dev.ballast.resilience.spring.internal.config.hosts.HostList;
import dev.ballast.resilience.spring.internal.server.ServerAutoConfiguration;
import dev.ballast.resilience.spring.internal.server.inbound.InboundConfiguration;
import dev.ballast.resilience.spring.internal.server.inbound.RunningServer;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** The caller and the server have an engine each, as two processes would. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class GrpcTest {

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final Engine serving = engine();
    private Ballast caller;
    private Loopback loopback;

    @BeforeAll
    void start() throws IOException {
        TestPropertyValues.of("resilience.degradation.header=true", "resilience.deadline.default=1h")
                .applyTo(context);
        context.registerBean(Engine.class, () -> serving);
        context.register(InboundConfiguration.class, GrpcAutoConfiguration.class);
        context.refresh();
        loopback = new Loopback(context.getBean(BallastGrpc.class));
        loopback.answer(() -> "warm");
        loopback.call(READ);
    }

    @AfterAll
    void stop() {
        loopback.close();
        context.close();
    }

    @BeforeEach
    void forget() {
        serving.reset();
        loopback.requests.set(0);
        loopback.headers.clear();
        caller = engine().ballast();
    }

    @Test
    void theEarliestDeadlineReachesTheHandler() {
        loopback.answer(() -> "" + Ballast.timeLeft().orElseThrow().toSeconds());
        Guard<String> limited = limitedTo(ofSeconds(100)).build();
        CallOptions sooner = CallOptions.DEFAULT.withDeadlineAfter(50, TimeUnit.SECONDS);
        CallOptions later = CallOptions.DEFAULT.withDeadlineAfter(2, TimeUnit.HOURS);

        assertThat(Long.valueOf(limited.call(() -> loopback.call(READ, later)))).isBetween(80L, 100L);
        assertThat(Long.valueOf(limited.call(() -> loopback.call(READ, sooner))))
                .isBetween(30L, 50L);
        assertThat(Long.valueOf(loopback.call(READ, later))).isBetween(3580L, 3600L);
        assertCounted(3, 0, 0, 0);
    }

    @Test
    void aTimeLimitEndsAHungRpcAndBurnsNoneOfTheServersBudget() {
        loopback.handler = response -> {};

        assertThat(limitedTo(ofMillis(1500)).fallback(failure -> "late").build().call(() -> loopback.call(READ)))
                .isEqualTo("late");
        assertCounted(0, 0, 0, 1);
    }

    @Test
    void aMarkedDrillStrikesOnlyTheRpcThatShowsItsToken() {
        Guard<String> prices = serving.ballast()
                .<String>guard("prices")
                .fallback(failure -> "none")
                .build();
        loopback.answer(() -> prices.call(() -> "9"));
        Drill drill = new Drill(Drill.Fault.OFF, 1, 0, System.nanoTime() + 3600 * Nanos.SECOND, null);
        Metadata marked = new Metadata();
        marked.put(
                key("x-drill"),
                serving.markedDrills()
                        .start(serving.dependency("prices"), drill)
                        .token());
        Channel tester =
                ClientInterceptors.intercept(loopback.channel, MetadataUtils.newAttachHeadersInterceptor(marked));

        assertThat(ClientCalls.blockingUnaryCall(tester, READ, CallOptions.DEFAULT, "sku-1"))
                .isEqualTo("none");
        assertThat(loopback.call(READ)).isEqualTo("9");
        assertCounted(1, 0, 0, 0);
    }

    @Test
    void cancellingTheCallCancelsItsRpc() {
        loopback.handler = response -> {};
        CompletableFuture<String> call = retrying().callAsync(() -> {
            ClientCalls.futureUnaryCall(loopback.channel.newCall(READ, CallOptions.DEFAULT), "sku-1");
            return new CompletableFuture<>();
        });
        soon().until(() -> loopback.requests.get() == 1);

        call.cancel(true);

        assertCounted(0, 0, 0, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "true,UNAVAILABLE,,3,false",
        "true,UNAVAILABLE,5,3,false",
        "true,UNAVAILABLE,-1,1,false",
        "true,UNAVAILABLE,3600000,1,false",
        "true,NOT_FOUND,,1,false",
        "false,UNAVAILABLE,,1,true",
        "false,RESOURCE_EXHAUSTED,5,3,false",
        "true,RESOURCE_EXHAUSTED,,3,false",
        "false,ABORTED,,3,false",
        "false,ALREADY_EXISTS,,1,false"
    })
    void repeatsOnlyWhatIsSafeAndWelcome(boolean read, Status.Code code, String pushback, int sent, boolean unknown) {
        loopback.handler = response -> {
            Metadata trailers = new Metadata();
            if (pushback != null) {
                trailers.put(RetryPushback.KEY, pushback);
            }
            response.onError(code.toStatus().asException(trailers));
        };

        Throwable failure = catchThrowable(() -> retrying().call(() -> loopback.call(read ? READ : WRITE)));

        assertThat(failure).isInstanceOf(unknown ? UnknownOutcomeException.class : StatusRuntimeException.class);
        assertThat(loopback.requests).hasValue(sent);
    }

    @Test
    void aWriteWhoseResponseIsTooLargeIsNotRepeated() {
        loopback.answer(() -> "x".repeat(100));

        assertThatThrownBy(() ->
                        retrying().call(() -> loopback.call(WRITE, CallOptions.DEFAULT.withMaxInboundMessageSize(10))))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(loopback.requests).hasValue(1);
        soon().until(() -> serving.ledger().responses().sinceStart().complete()
                        + serving.ledger().excusedCount()
                == 1);
    }

    @Test
    void aKeyedWriteKeepsItsKeyAcrossAttempts() {
        loopback.handler = response -> response.onError(Status.UNAVAILABLE.asException());
        Guard<String> keyed = caller.<String>guard("stock")
                .retry(retry -> retry.baseDelay(ofMillis(1)).idempotency(Idempotency.KEYED))
                .build();

        UnknownOutcomeException failure =
                (UnknownOutcomeException) catchThrowable(() -> keyed.call(() -> loopback.call(WRITE)));

        assertThat(loopback.headers)
                .extracting(headers -> headers.get(key("idempotency-key")))
                .hasSize(3)
                .containsOnly(failure.idempotencyKey().orElseThrow());
    }

    @Test
    void aWriteThatFoundNoServerIsRepeated() throws IOException {
        AtomicInteger attempts = new AtomicInteger();
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress("127.0.0.1", 0));
            ManagedChannel channel =
                    Loopback.channelTo(notListening.getLocalPort(), context.getBean(BallastGrpc.class));
            Throwable failure = catchThrowable(() -> retrying().call(() -> {
                attempts.incrementAndGet();
                return ClientCalls.blockingUnaryCall(channel, WRITE, CallOptions.DEFAULT, "sku-1");
            }));
            channel.shutdownNow();

            assertThat(failure).isInstanceOf(StatusRuntimeException.class);
        }
        assertThat(attempts).hasValue(3);
    }

    @ParameterizedTest
    @CsvSource({
        "rejected,true,UNAVAILABLE,2001",
        "rejected,false,UNAVAILABLE,2001",
        "timeout,true,DEADLINE_EXCEEDED,",
        "unknown,false,UNKNOWN,-1",
        "bug,true,UNKNOWN,"
    })
    void exceptionsBecomeStatuses(String what, boolean thrown, Status.Code code, String pushback) {
        RuntimeException failure =
                switch (what) {
                    case "rejected" ->
                        new CallRejectedException(
                                "secret", "breaker-open", ofMillis(2000).plusNanos(1));
                    case "timeout" -> new CompletionException(new TimeLimitException("secret", ofSeconds(1), null));
                    case "unknown" -> new UnknownOutcomeException("secret", List.of(), new IOException());
                    default -> new IllegalStateException("secret");
                };
        loopback.handler = response -> {
            if (thrown) {
                throw failure;
            }
            response.onError(failure);
        };

        StatusRuntimeException seen = (StatusRuntimeException) catchThrowable(() -> loopback.call(READ));

        assertThat(seen.getStatus().getCode()).isEqualTo(code);
        assertThat(seen.getTrailers().get(RetryPushback.KEY)).isEqualTo(pushback);
        assertThat(seen).hasMessageNotContaining("secret");
        assertCounted(0, 0, 1, 0);
    }

    @Test
    void onlyTheLayerNextToTheFailureRetries() {
        AtomicInteger leaf = new AtomicInteger();
        Guard<String> database = serving.ballast()
                .<String>guard("database")
                .retry(retry -> retry.baseDelay(ofMillis(1)))
                .build();
        loopback.handler = response -> response.onError(catchThrowable(() -> database.call(() -> {
            leaf.incrementAndGet();
            throw Status.UNAVAILABLE.asException();
        })));

        assertThatThrownBy(() -> retrying().call(() -> loopback.call(READ))).hasMessageContaining("UNAVAILABLE");
        assertThat(leaf).hasValue(3);
    }

    @Test
    void aDegradedAnswerIsCountedAndNamedInATrailer() {
        loopback.answer(() -> {
            serving.ballast().degraded("reviews", Dimension.COMPLETENESS);
            return "partial";
        });
        AtomicReference<Metadata> trailers = new AtomicReference<>();
        Channel capturing = ClientInterceptors.intercept(
                loopback.channel, MetadataUtils.newCaptureMetadataInterceptor(new AtomicReference<>(), trailers));

        ClientCalls.blockingUnaryCall(capturing, READ, CallOptions.DEFAULT, "sku-1");

        assertThat(trailers.get().get(key("x-degraded"))).isEqualTo("reviews");
        assertCounted(0, 1, 0, 0);
    }

    @Test
    void aStreamHasNoDefaultDeadlineAndIsCompleteWhenItsReaderLeaves() throws Exception {
        loopback.handler = response -> response.onNext("" + Ballast.timeLeft().isPresent());

        try (Context.CancellableContext reading = Context.current().withCancellation()) {
            assertThat(reading.call(() -> ClientCalls.blockingServerStreamingCall(
                                    loopback.channel, WATCH, CallOptions.DEFAULT, "sku-1")
                            .next()))
                    .isEqualTo("false");
        }
        assertCounted(1, 0, 0, 0);
    }

    @Test
    void aServerInterceptorThatIsAddedTwiceGivesOneScopeAndOneCount() throws IOException {
        BallastGrpc grpc = context.getBean(BallastGrpc.class);
        ServerServiceDefinition service = ServerServiceDefinition.builder("shop.Stock")
                .addMethod(READ, ServerCalls.asyncUnaryCall((request, response) -> {
                    serving.ballast().degraded("reviews", Dimension.COMPLETENESS);
                    response.onNext("partial");
                    response.onCompleted();
                }))
                .build();
        Server twice = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .intercept(grpc.serverInterceptor())
                .addService(ServerInterceptors.intercept(service, grpc.serverInterceptor()))
                .build()
                .start();
        ManagedChannel channel = Loopback.channelTo(twice.getPort(), grpc);
        try {
            ClientCalls.blockingUnaryCall(channel, READ, CallOptions.DEFAULT, "sku-1");

            assertCounted(0, 1, 0, 0);
        } finally {
            channel.shutdownNow();
            twice.shutdownNow();
        }
    }

    @Test
    void healthChecksAreLeftAlone() {
        loopback.answer(() -> "" + Ballast.timeLeft().isPresent());

        assertThat(loopback.call(HEALTH)).isEqualTo("false");
        assertCounted(0, 0, 0, 0);
    }

    @Test
    void switchedOffTheInterceptorsLetCallsThrough() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(ServerAutoConfiguration.class, GrpcAutoConfiguration.class))
                .withPropertyValues("resilience.enabled=false")
                .run(off -> {
                    try (Loopback plain = new Loopback(off.getBean(BallastGrpc.class))) {
                        plain.answer(() -> "" + Ballast.timeLeft().isPresent());
                        assertThat(plain.call(READ, CallOptions.DEFAULT.withDeadlineAfter(1, TimeUnit.HOURS)))
                                .isEqualTo("false");
                    }
                });
    }

    @Test
    void aDegradedReplyIsKnownBeforeAnAsynchronousStubHandsItOver() {
        Guard<String> guard = caller.<String>guard("stock")
                .serveStale(stale -> stale.ifError(ofSeconds(3600)))
                .build();
        Supplier<CompletableFuture<String>> read = () -> {
            CompletableFuture<String> answer = new CompletableFuture<>();
            ClientCalls.asyncUnaryCall(
                    loopback.channel.newCall(READ, CallOptions.DEFAULT), "sku-1", new StreamObserver<>() {
                        @Override
                        public void onNext(String value) {
                            answer.complete(value);
                        }

                        @Override
                        public void onError(Throwable failure) {
                            answer.completeExceptionally(failure);
                        }

                        @Override
                        public void onCompleted() {}
                    });
            return answer;
        };
        loopback.answer(() -> "whole");
        guard.callAsync("sku", read).join();

        loopback.answer(this::withoutDepot);
        assertThat(reasonsOf(
                        () -> assertThat(guard.callAsync("sku", read).join()).isEqualTo("reduced")))
                .containsExactly("stock/depot");

        loopback.handler = response -> response.onError(Status.UNAVAILABLE.asRuntimeException());
        assertThat(guard.callAsync("sku", read).join()).isEqualTo("whole");
    }

    @Test
    void aStreamIsDegradedAtItsEndEvenIfTheMethodHasReturnedIt() {
        CompletableFuture<Void> returned = new CompletableFuture<>();
        loopback.handler = response -> {
            response.onNext(withoutDepot());
            returned.thenRun(response::onCompleted);
        };
        Guard<Iterator<String>> guard =
                caller.<Iterator<String>>guard("stock").circuitBreaker().build();

        assertThat(reasonsOf(() -> {
                    Iterator<String> items = guard.call(() -> ClientCalls.blockingServerStreamingCall(
                            loopback.channel, Loopback.WATCH, CallOptions.DEFAULT, "sku-1"));
                    assertThat(items.next()).isEqualTo("reduced");
                    returned.complete(null);
                    assertThat(items.hasNext()).isFalse();
                }))
                .containsExactly("stock/depot");
    }

    @ParameterizedTest
    @CsvSource({"NOT_FOUND, 1", "INTERNAL, 0", "UNAVAILABLE, 0"})
    void aStatusThatIsAnAnswerMayBeDegraded(Status.Code code, int reasons) {
        loopback.handler = response -> {
            withoutDepot();
            response.onError(code.toStatus().asRuntimeException());
        };

        assertThat(reasonsOf(() -> catchThrowable(() -> retrying().call(() -> loopback.call(READ)))))
                .hasSize(reasons);
    }

    @ParameterizedTest
    @CsvSource({"stock.internal:443, 1", "stock.example.test, 0"})
    void onlyAListedAuthorityIsBelieved(String authority, int reasons) {
        loopback.answer(this::withoutDepot);
        ManagedChannel channel = NettyChannelBuilder.forAddress(new InetSocketAddress("127.0.0.1", loopback.port()))
                .overrideAuthority(authority)
                .intercept(new OutgoingRpcInterceptor(new HostList("hosts", List.of("*.internal"))))
                .usePlaintext()
                .build();
        try {
            assertThat(reasonsOf(() -> retrying()
                            .call(() -> ClientCalls.blockingUnaryCall(channel, READ, CallOptions.DEFAULT, "sku-1"))))
                    .hasSize(reasons);
        } finally {
            channel.shutdownNow();
        }
    }

    @Test
    void aHandlerThatPassesOnAnExceptionDoesNotPassOnItsTrailer() {
        Guard<String> inner =
                serving.ballast().<String>guard("warehouse").circuitBreaker().build();
        loopback.handler = response -> {
            loopback.handler = ofInner -> {
                withoutDepot();
                ofInner.onError(Status.NOT_FOUND.asRuntimeException());
            };
            response.onError(catchThrowable(() -> inner.call(() -> loopback.call(READ))));
        };

        assertThat(Status.trailersFromThrowable(catchThrowable(() -> loopback.call(READ)))
                        .getAll(key("x-degraded")))
                .containsExactly("warehouse/depot");
    }

    private String withoutDepot() {
        return serving.ballast()
                .<String>guard("depot")
                .fallback(failure -> "reduced")
                .build()
                .call(() -> {
                    throw new UncheckedIOException(new ConnectException());
                });
    }

    @Test
    void aMethodIsARouteUnlessItsNameIsTheClients() {
        loopback.answer(() -> "answer");
        loopback.call(Loopback.proxied("One/Read"));
        loopback.call(Loopback.proxied("Two/Read"));
        Guard<String> shelves =
                serving.ballast().<String>guard("shelves").bulkhead().build();
        loopback.answer(() -> shelves.call(() -> {
            throw new UncheckedIOException(new ConnectException("down"));
        }));
        assertThatThrownBy(() -> loopback.call(READ)).isInstanceOf(StatusRuntimeException.class);

        assertThat(serving.ledger().routes())
                .filteredOn(route -> route.totals().total() > 0)
                .map(route -> route.route().name() + " " + route.totals().total() + " " + route.failedBy())
                .containsExactly("GRPC /** 2 {}", "GRPC /shop.Stock/Read 1 {shelves=1}");
    }

    @Test
    void withoutGrpcNothingIsAdded() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(GrpcAutoConfiguration.class))
                .withClassLoader(new FilteredClassLoader("io.grpc"))
                .run(plain -> assertThat(plain).doesNotHaveBean(ClassifierRule.class));
    }

    private Guard<String> retrying() {
        return caller.<String>guard("stock")
                .retry(retry -> retry.baseDelay(ofMillis(1)))
                .build();
    }

    private Guard.Builder<String> limitedTo(Duration limit) {
        return caller.<String>guard("stock").timeLimit(time -> time.total(limit));
    }

    private void assertCounted(long complete, long degraded, long failed, long excused) {
        RunningServer.assertCounted(serving.ledger(), complete, degraded, failed, excused);
    }

    private static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    private static Engine engine() {
        return Engine.builder(new SystemThreads().platform())
                .classifier(new Classifier(null, List.of(new GrpcStatusRule()), List.of()))
                .build();
    }
}
