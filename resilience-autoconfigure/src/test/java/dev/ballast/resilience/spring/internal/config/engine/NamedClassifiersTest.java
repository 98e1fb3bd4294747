package dev.ballast.resilience.spring.internal.config.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.spring.internal.method.advice.Apps;
import dev.ballast.resilience.spring.internal.method.advice.Remote;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class NamedClassifiersTest {

    private final ApplicationContextRunner application =
            Apps.with(Apps.real(), Remote.class, Jobs.class, Prices.class).withUserConfiguration(Classifiers.class);

    @Test
    void aNamedBeanComesFirstForItsDependencyAndServesNoOther() {
        application.run(context -> {
            Remote remote = context.getBean(Remote.class);
            Jobs jobs = context.getBean(Jobs.class);
            Prices prices = context.getBean(Prices.class);

            assertThat(attempts(remote, jobs::status, new IllegalStateException()))
                    .isEqualTo(2);
            assertThat(attempts(remote, prices::of, new IllegalStateException()))
                    .isEqualTo(1);
            // The beans that nobody names serve both, in their order.
            assertThat(attempts(remote, jobs::status, new ArithmeticException()))
                    .isEqualTo(2);
            assertThat(attempts(remote, prices::of, new ArithmeticException())).isEqualTo(2);

            Guard<Object> guard = context.getBean(Ballast.class)
                    .guard("later")
                    .classifier("notReady")
                    .retry()
                    .build();
            assertThat(attempts(remote, () -> guard.call(remote::call), new IllegalStateException()))
                    .isEqualTo(2);
        });
    }

    @Test
    void itIsOfferedNullButNotTheEndOfWhatHasNoValue() {
        application.run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            AtomicInteger runs = new AtomicInteger();

            assertThat(jobs.nothing(runs)).isNull();
            assertThat(jobs.empty(runs).block()).isNull();
            assertThat(runs.getAndSet(0)).isEqualTo(6);

            jobs.send(runs);
            jobs.sendLater(runs).join();
            jobs.sendReactively(runs).block();
            assertThat(jobs.stream(runs).collectList().block()).containsExactly("item");
            assertThat(runs).hasValue(4);

            context.getBean(Prices.class).nothing();
            assertThat(context.getBean(Classifiers.class).offeredToAll).doesNotContainNull();
        });
    }

    @Test
    void aPropertyReservesABeanBeforeItsDependencyExistsAndWinsOverTheAnnotation() {
        application
                .withPropertyValues(
                        "resilience.dependencies.later.classifier=alias",
                        "resilience.dependencies.jobs.classifier=last")
                .run(context -> {
                    Remote remote = context.getBean(Remote.class);
                    Guard<Object> later = context.getBean(Ballast.class)
                            .guard("later")
                            .retry()
                            .build();

                    assertThat(attempts(remote, context.getBean(Prices.class)::of, new ArithmeticException()))
                            .isEqualTo(1);
                    assertThat(attempts(remote, context.getBean(Prices.class)::of, new IllegalStateException()))
                            .isEqualTo(1);
                    assertThat(attempts(remote, context.getBean(Jobs.class)::status, new IllegalStateException()))
                            .isEqualTo(1);
                    assertThat(attempts(remote, () -> later.call(remote::call), new ArithmeticException()))
                            .isEqualTo(2);
                });
    }

    @Test
    void aNameThatIsNoClassifiersStopsTheStartUp() {
        List<String> mistakes = Apps.mistakes(Apps.with(Remote.class, Jobs.class)
                .withBean("mine", FailureClassifier.class, () -> failure -> null)
                .withPropertyValues(
                        "resilience.defaults.classifier=remote", "resilience.dependencies.unused.classifier=typo"));

        assertThat(String.join("\n", mistakes))
                .contains(
                        "classifier = notReady (@Dependency on " + Jobs.class.getName() + ".status()) names no bean.",
                        "classifier = typo (resilience.dependencies.unused.classifier) names no bean.",
                        "(resilience.defaults.classifier) names a bean of type " + Remote.class.getName(),
                        "Define a FailureClassifier bean of that name, or use one of: mine.");
    }

    /** How many attempts a call makes whose first ends in that failure. */
    private static int attempts(Remote remote, Runnable call, RuntimeException failure) {
        remote.then(failure, "fine").calls();
        if (catchThrowable(call::run) != null) {
            remote.call();
            return remote.calls() - 1;
        }
        return remote.calls();
    }

    @Configuration(proxyBeanMethods = false)
    static class Classifiers {
        final List<Object> offeredToAll = new ArrayList<>();

        /** It needs the very bean that names it, and calls that while it is being created. */
        @Bean
        FailureClassifier notReady(Jobs jobs) {
            AtomicInteger runs = new AtomicInteger();
            jobs.nothing(runs);
            assertThat(runs).hasValue(1);
            return new NotReady();
        }

        @Bean
        @Order(2)
        FailureClassifier last() {
            return failure -> FailureKind.REFUSED;
        }

        @Bean({"first", "alias"})
        @Order(1)
        FailureClassifier first() {
            return new FailureClassifier() {
                @Override
                public FailureKind classify(Throwable failure) {
                    return failure instanceof ArithmeticException ? FailureKind.TRANSIENT : null;
                }

                @Override
                public FailureKind classifyResult(Object result) {
                    offeredToAll.add(result);
                    return null;
                }
            };
        }
    }

    static class NotReady implements FailureClassifier {
        @Override
        public FailureKind classify(Throwable failure) {
            return failure instanceof IllegalStateException ? FailureKind.TRANSIENT : null;
        }

        @Override
        public FailureKind classifyResult(Object result) {
            return result == null ? FailureKind.TRANSIENT : null;
        }
    }

    @Retryable
    @Dependency(value = "jobs", classifier = "notReady")
    static class Jobs {
        private final Remote remote;

        Jobs(Remote remote) {
            this.remote = remote;
        }

        public String status() {
            return remote.call();
        }

        public String nothing(AtomicInteger runs) {
            runs.incrementAndGet();
            return null;
        }

        public Mono<String> empty(AtomicInteger runs) {
            return Mono.fromRunnable(runs::incrementAndGet);
        }

        public void send(AtomicInteger runs) {
            runs.incrementAndGet();
        }

        public CompletableFuture<Void> sendLater(AtomicInteger runs) {
            return CompletableFuture.runAsync(runs::incrementAndGet, Runnable::run);
        }

        public Mono<Void> sendReactively(AtomicInteger runs) {
            return Mono.fromRunnable(runs::incrementAndGet);
        }

        public Flux<String> stream(AtomicInteger runs) {
            runs.incrementAndGet();
            return Flux.just("item");
        }
    }

    @Retryable
    static class Prices {
        private final Remote remote;

        Prices(Remote remote) {
            this.remote = remote;
        }

        public String of() {
            return remote.call();
        }

        public String nothing() {
            return null;
        }
    }
}
