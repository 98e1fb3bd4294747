package dev.ballast.resilience.spring.internal.method.fallback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.spring.internal.method.advice.Apps;
import dev.ballast.resilience.spring.internal.method.advice.Remote;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

class FallbacksTest {

    static class Greeter {
        private final String greeting;

        Greeter(String greeting) {
            this.greeting = greeting;
        }

        @Degradable(fallback = "hidden")
        public String one() {
            throw Apps.outage();
        }

        @Degradable(fallback = "fixed")
        public String two() {
            throw Apps.outage();
        }

        @Degradable(fallback = "shared")
        public String three() {
            throw Apps.outage();
        }

        private String hidden() {
            return greeting;
        }

        public final String fixed() {
            return greeting;
        }

        static String shared() {
            return "hello";
        }
    }

    static class Heir extends Greeter {
        Heir() {
            super("hello");
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Greeters {
        @Bean
        Greeter made() {
            return new Greeter("hello");
        }

        @Bean
        Greeter alreadyAProxy() {
            ProxyFactory proxy = new ProxyFactory(new Greeter("hello"));
            proxy.setProxyTargetClass(true);
            return (Greeter) proxy.getProxy();
        }
    }

    @Test
    void aFallbackOfAnyVisibilitySeesTheBeansFields() {
        Apps.with(Greeter.class, Heir.class)
                .withBean(String.class, () -> "hello")
                .withUserConfiguration(Greeters.class)
                .run(context -> assertThat(context.getBeansOfType(Greeter.class).values())
                        .hasSize(4)
                        .allSatisfy(greeter -> assertThat(List.of(greeter.one(), greeter.two(), greeter.three()))
                                .containsOnly("hello")));
    }

    static class NotFound extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotFound(Throwable cause) {
            super(cause);
        }
    }

    static class Service {
        @Autowired
        Remote remote;

        @Degradable(fallback = "estimate", dimension = Dimension.ACCURACY)
        public String deliveryOf(String sku) {
            return remote.call();
        }

        private String estimate(String sku, UncheckedIOException failure) {
            return sku + " ships in 2 to 4 days";
        }

        private String estimate(Throwable anyOther) {
            return "unknown";
        }

        @Degradable(fallback = "onlyState")
        public String narrow() {
            return remote.call();
        }

        String onlyState(IllegalStateException failure) {
            return "state";
        }

        @Degradable(fallback = "translate")
        public String translated() {
            return remote.call();
        }

        String translate(Throwable failure) {
            throw new NotFound(failure);
        }

        @Degradable(fallback = "rethrow")
        public String rethrown() {
            return remote.call();
        }

        String rethrow(Throwable failure) throws Throwable {
            throw failure;
        }

        @Degradable(fallback = "broken")
        public String unlucky() {
            return remote.call();
        }

        String broken() {
            throw new ArithmeticException();
        }

        @Degradable(fallback = "pending")
        @Retryable
        public String charge() {
            return remote.call();
        }

        @Degradable(fallback = "pending")
        public String chargeOnce() {
            return remote.call();
        }

        String pending(UnknownOutcomeException unknown) {
            return "pending";
        }

        String pending(Throwable other) {
            return "declined";
        }

        @Degradable(fallback = "later")
        public CompletableFuture<String> failedFuture() {
            return CompletableFuture.failedFuture(new CompletionException(new ConnectException()));
        }

        @Degradable(fallback = "later")
        public CompletionStage<String> thrownInstead() throws IOException {
            throw new ConnectException();
        }

        CompletableFuture<String> later(IOException failure) {
            return CompletableFuture.completedFuture("io");
        }

        CompletableFuture<String> later(Throwable failure) {
            return CompletableFuture.completedFuture("any");
        }

        @Degradable
        public Optional<String> optional() {
            return remote.call();
        }

        @Degradable
        public List<String> list() {
            return remote.call();
        }

        @Degradable
        public Set<String> set() {
            return remote.call();
        }

        @Degradable
        public Map<String, String> map() {
            return remote.call();
        }

        @Degradable
        public void nothing() {
            remote.call();
        }

        @Degradable
        public CompletableFuture<List<String>> futureList() {
            return remote.call();
        }

        @Degradable
        public CompletionStage<Void> futureNothing() {
            return remote.call();
        }
    }

    private static void with(BiConsumer<Service, Remote> test) {
        Apps.with(Remote.class, Service.class)
                .run(context -> test.accept(context.getBean(Service.class), context.getBean(Remote.class)));
    }

    @Test
    void theClosestOverloadAnswersAndWithoutOneTheFailurePropagates() {
        with((service, remote) -> {
            assertThat(service.deliveryOf("sku-1")).isEqualTo("sku-1 ships in 2 to 4 days");
            remote.then(new IllegalStateException(), new IllegalStateException());
            assertThat(service.deliveryOf("sku-1")).isEqualTo("unknown");
            assertThat(service.narrow()).isEqualTo("state");
            assertThat(remote.attemptsOf(service::narrow)).isEqualTo(1);
        });
    }

    @Test
    void whatAFallbackThrowsIsNeverWrapped() {
        with((service, remote) -> {
            RuntimeException failure = Apps.outage();
            remote.then(failure, failure, failure);
            assertThatThrownBy(service::translated)
                    .isInstanceOf(NotFound.class)
                    .cause()
                    .isSameAs(failure);
            assertThatThrownBy(service::rethrown).isSameAs(failure).hasNoSuppressedExceptions();
            assertThatThrownBy(service::unlucky).isSameAs(failure);
            assertThat(failure.getSuppressed()).singleElement().isInstanceOf(ArithmeticException.class);
        });
    }

    @Test
    void onlyAFallbackThatNamesItAnswersAnUnknownOutcome() {
        with((service, remote) -> {
            RuntimeException unknown = new IllegalStateException(new SQLException("lost", "08007"));
            remote.then(unknown, unknown);
            assertThatThrownBy(() -> service.deliveryOf("sku-1"))
                    .satisfies(thrown -> assertThat(CauseChain.chain(thrown)).contains(unknown));
            assertThat(service.charge()).isEqualTo("pending");

            remote.then(unknown, new IllegalStateException(new UnknownOutcomeException("inner", List.of(), unknown)));
            assertThat(List.of(service.chargeOnce(), service.chargeOnce())).containsOnly("pending");
        });
    }

    @Test
    void aFuturesFailureIsUnwrappedWhetherItIsReturnedOrThrown() {
        Apps.with(Remote.class, Service.class).run(context -> {
            assertThat(context.getBean(Service.class).failedFuture()).isCompletedWithValue("io");
            assertThat(context.getBean(Service.class).thrownInstead()).isCompletedWithValue("io");
        });
    }

    @Test
    void withoutAFallbackTheAnswerIsEmptyAndTheCallersOwn() {
        with((service, remote) -> {
            service.list().add("mine");
            service.nothing();
            assertThat(service.optional()).isEmpty();
            assertThat(service.list()).isEmpty();
            assertThat(service.set()).isEmpty();
            assertThat(service.map()).isEmpty();
            assertThat(service.futureList()).isCompletedWithValue(List.of());
            assertThat(service.futureNothing()).isCompletedWithValue(null);
        });
    }
}
