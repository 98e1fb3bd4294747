package dev.ballast.resilience.spring.internal.findings.diagnosis;

import static dev.ballast.resilience.spring.internal.findings.diagnosis.Diagnosed.application;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Importance;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Restartable;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.ShedPriority;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.ledger.observation.Findings;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;
import org.springframework.beans.factory.BeanNameAware;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An annotation takes effect wherever it stands, or is reported. */
@Tag("slow")
class IgnoredAnnotationsTest {

    /** By place, without the name of this class. */
    private static Map<String, String> found(String code, List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.code().equals(code))
                .collect(Collectors.toMap(
                        finding -> finding.place().replaceFirst(".*Test\\$", ""),
                        finding -> finding.problem() + " " + finding.fix()));
    }

    private static Map<String, String> found(String code, ApplicationContextRunner application) {
        return found(code, Diagnosed.findings(application));
    }

    @Test
    void exactlyTheCallbacksThatMissTheProxyAreReported() {
        Map<String, Boolean> protectedCalls = new HashMap<>();
        List<Finding> findings = Diagnosed.findings(application()
                .withBean("callbacks", Callbacks.class, () -> new Callbacks(protectedCalls), definition -> {
                    definition.setInitMethodName("warmUp");
                    definition.setDestroyMethodName("drain");
                })
                .withBean("closing", Closing.class, () -> new Closing(protectedCalls))
                .withBean("factory", Factory.class, () -> new Factory(protectedCalls)));

        assertThat(protectedCalls).hasSize(12).containsValues(true, false);
        assertThat(found("not-proxied", findings).keySet().stream().map(place -> place.replaceAll(".*\\.|\\(.*", "")))
                .containsExactlyInAnyOrderElementsOf(protectedCalls.keySet().stream()
                        .filter(name -> !protectedCalls.get(name))
                        .toList());
    }

    @Test
    void objectsWithoutAProxyAreReported() {
        Map<String, String> found = found(
                "not-proxied",
                application(
                                Holder.class,
                                PartlyFinal.class,
                                Marked.class,
                                Early.class,
                                EarlyProcessing.class,
                                Chained.class)
                        .withInitializer(
                                context -> context.getBeanFactory().registerSingleton("byHand", new Client())));

        assertThat(found)
                .containsOnlyKeys(
                        "Client",
                        "Early",
                        "Holder.client",
                        "Holder.remote",
                        "PartlyFinal.fixed()",
                        "Marked",
                        "Chained.second()");
        assertThat(found.get("Client")).contains("'byHand'", "@Bean");
        assertThat(found.get("Early")).contains("ObjectProvider");
    }

    @Test
    void ordinaryWaysToHoldABeanAreNotReported() {
        assertThat(found(
                        "not-proxied",
                        application(Client.class, Decorator.class, User.class)
                                .withUserConfiguration(Scoped.class)
                                .withInitializer(context ->
                                        context.getBeanFactory().registerSingleton("mock", Mockito.mock(Early.class)))))
                .isEmpty();
    }

    @Test
    void callsFromInnerClassesAndDefaultMethodsAreSelfInvocations() {
        Map<String, String> found = found("self-invocation", application(Indirect.class));

        assertThat(found).containsOnlyKeys("Indirect.one(String)", "Indirect.inTask()");
        assertThat(found.get("Indirect.one(String)")).contains("Batch.all(");
        assertThat(found.get("Indirect.inTask()")).contains("Indirect.task()");
    }

    @Test
    void eachBeanOfAClassIsReported() {
        assertThat(Diagnosed.findings(
                        application().withBean("east", Indirect.class).withBean("west", Indirect.class)))
                .filteredOn(finding ->
                        finding.place().endsWith("inTask()") && finding.code().equals("self-invocation"))
                .extracting(Finding::dependency)
                .containsExactly("east", "west");
    }

    @Test
    void annotationsThatDoNothingWhereTheyStandAreReported() {
        assertThat(found("annotation-ignored", application(Misplaced.class, OnlyNamed.class, Ranked.class)))
                .containsOnlyKeys(
                        "OnlyNamed",
                        "Ranked",
                        "Ranked.helper()",
                        "Misplaced.named()",
                        "Misplaced.ranked()",
                        "Misplaced.single()",
                        "Misplaced.limited()",
                        "Misplaced.bare()",
                        "Misplaced.upload(InputStream)");
        assertThat(found(
                        "annotation-ignored",
                        application(Ranked.class).withPropertyValues("resilience.shedding.enabled=false")))
                .containsOnlyKeys("Ranked.helper()");
    }

    @Test
    void fallbacksThatAreNeverCalledAreReported() {
        List<Finding> findings = Diagnosed.findings(application(Unreached.class, Timeouts.class));

        assertThat(found("fallback-not-reached", findings))
                .containsOnlyKeys(
                        "Unreached.none(IllegalArgumentException)",
                        "Unreached.none(CompletionException)",
                        "Unreached.none(OutOfMemoryError)",
                        "Unreached.none(ArithmeticException)",
                        "Unreached.none(int, IOException)",
                        "Timeouts.unanswered()",
                        "Timeouts.answeredWidely()");
        assertThat(found("fallback-not-reached", findings).get("Timeouts.unanswered()"))
                .contains(TimeLimitException.class.getName());
        assertThat(found("timeout-not-matched", findings)).containsOnlyKeys("Timeouts.excepted()", "Timeouts.alone()");
    }

    @Test
    void whatOnlyACallShowsIsReportedThen() {
        application(Untyped.class).run(context -> {
            Untyped bean = context.getBean(Untyped.class);
            Findings findings = context.getBean(Engine.class).findings();
            bean.pass("plain");
            assertThatThrownBy(() -> bean.fail(new IllegalStateException())).isInstanceOf(IllegalStateException.class);
            assertThat(findings.all()).extracting(Finding::code).containsExactly("no-time-limit");

            bean.pass(Mono.empty());
            context.getBean(Ballast.class)
                    .<Mono<String>>guard("guard")
                    .retry()
                    .build()
                    .call(() -> Mono.just("late"));
            assertThatThrownBy(() -> bean.fail(new UncheckedIOException(new IOException())))
                    .isInstanceOf(UncheckedIOException.class);

            assertThat(found("deferred-result", findings.all()))
                    .containsOnlyKeys("Untyped.pass(Object)", "guard guard.call");
            assertThat(found("fallback-not-reached", findings.all()).get("Untyped.fail(RuntimeException)"))
                    .contains("takes UncheckedIOException");
        });
    }

    /** Notes whether each call has a deadline, which only its time limit gives it. */
    static class Noting {
        private final Map<String, Boolean> calls;

        Noting(Map<String, Boolean> calls) {
            this.calls = calls;
        }

        void note(String method) {
            calls.put(method, Ballast.timeLeft().isPresent());
        }
    }

    static class Callbacks extends Noting
            implements InitializingBean, DisposableBean, BeanNameAware, SmartInitializingSingleton {
        Callbacks(Map<String, Boolean> calls) {
            super(calls);
        }

        @PostConstruct
        @TimeLimit(total = "1m")
        public void load() {
            note("load");
        }

        @PreDestroy
        @TimeLimit(total = "1m")
        public void flush() {
            note("flush");
        }

        @Autowired
        @TimeLimit(total = "1m")
        public void connect(Environment environment) {
            note("connect");
        }

        @Override
        @TimeLimit(total = "1m")
        public void afterPropertiesSet() {
            note("afterPropertiesSet");
        }

        @Override
        @TimeLimit(total = "1m")
        public void destroy() {
            note("destroy");
        }

        @Override
        @TimeLimit(total = "1m")
        public void setBeanName(String name) {
            note("setBeanName");
        }

        @Override
        @TimeLimit(total = "1m")
        public void afterSingletonsInstantiated() {
            note("afterSingletonsInstantiated");
        }

        @EventListener
        @TimeLimit(total = "1m")
        public void refreshed(ContextRefreshedEvent event) {
            note("refreshed");
        }

        @TimeLimit(total = "1m")
        public void warmUp() {
            note("warmUp");
        }

        @TimeLimit(total = "1m")
        public void drain() {
            note("drain");
        }
    }

    static class Closing extends Noting implements AutoCloseable {
        Closing(Map<String, Boolean> calls) {
            super(calls);
        }

        @Override
        @TimeLimit(total = "1m")
        public void close() {
            note("close");
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Factory extends Noting {
        Factory(Map<String, Boolean> calls) {
            super(calls);
        }

        @Bean
        @TimeLimit(total = "1m")
        String connection() {
            note("connection");
            return "open";
        }
    }

    interface Remote {
        @GetExchange("/")
        @Retryable
        String get();
    }

    static class Client implements Remote {
        @Override
        public String get() {
            return "";
        }
    }

    static class Holder {
        final Client client = new Client();
        final Inventory remote = HttpServiceProxyFactory.builderFor(RestClientAdapter.create(RestClient.create()))
                .build()
                .createClient(Inventory.class);
    }

    interface Inventory {
        @GetExchange("/")
        @Retryable
        String count();
    }

    static class Decorator implements Remote {
        private final Remote delegate = new Client();

        @Override
        public String get() {
            return delegate.get();
        }
    }

    static class User {
        final Remote standIn = () -> "";

        @Autowired
        Client direct;

        @Lazy
        @Autowired
        Client lazy;

        @Autowired
        PerUse scoped;

        @Autowired
        Early mock;

        @Autowired
        Inventory inventory;
    }

    static class PerUse {
        @Retryable
        void call() {}
    }

    @Configuration(proxyBeanMethods = false)
    static class Scoped {
        private final Holder holder = new Holder();
        private final Inventory inventory = holder.remote;

        @Bean
        Inventory inventory() {
            return inventory;
        }

        @Bean
        @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
        PerUse perUse() {
            return new PerUse();
        }
    }

    @Retryable
    static class PartlyFinal {
        public void open() {}

        public final void fixed() {}

        private void helper() {}
    }

    @Retryable
    interface Marker {}

    static class Marked implements Marker {
        public void call() {}
    }

    static class Early {
        @Retryable
        void call() {}
    }

    static class EarlyProcessor implements BeanPostProcessor, PriorityOrdered {
        EarlyProcessor(Early early) {}

        @Override
        public int getOrder() {
            return 0;
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class EarlyProcessing {
        @Bean
        static EarlyProcessor earlyProcessor(Early early) {
            return new EarlyProcessor(early);
        }
    }

    static class Chained {
        @Degradable(fallback = "second")
        void first() {}

        @Degradable
        void second() {}
    }

    interface Batch<T> {
        void one(T item);

        default void all(List<T> items) {
            items.forEach(this::one);
        }
    }

    static class Indirect implements Batch<String> {
        Indirect proxy;

        @Override
        @Retryable
        public void one(String item) {}

        @Retryable
        void inTask() {}

        @Retryable
        void throughProxy() {}

        Runnable task() {
            return new Runnable() {
                @Override
                public void run() {
                    inTask();
                    proxy.throughProxy();
                }
            };
        }
    }

    @Dependency("named")
    static class OnlyNamed {
        void call() {}
    }

    static class Misplaced {
        @Dependency("named")
        void named() {}

        @Dependency("fine")
        @Restartable
        @Retryable
        Flux<String> fine() {
            return Flux.empty();
        }

        @ShedPriority(Importance.LOW)
        void ranked() {}

        @Restartable
        @Retryable
        Mono<String> single() {
            return Mono.empty();
        }

        @Restartable
        @CircuitBreaker
        Flux<String> limited() {
            return Flux.empty();
        }

        @Restartable
        Flux<String> bare() {
            return Flux.empty();
        }

        @Retryable
        void upload(InputStream content) {}
    }

    @RestController
    static class Ranked {
        @GetMapping("/")
        @ShedPriority(Importance.LOW)
        void page() {}

        @GetExchange("/other")
        @ShedPriority(Importance.LOW)
        void other() {}

        @ShedPriority(Importance.LOW)
        void helper() {}
    }

    @Dependency(ignore = ArithmeticException.class)
    static class Unreached {
        @Degradable(fallback = "none", except = IllegalStateException.class)
        void strict(String sku) {}

        @Degradable(fallback = "none")
        void lenient(String sku) {}

        void none(Throwable any) {
            none(1L, any);
        }

        void none(long helper, Throwable any) {}

        void none(IllegalStateException ofLenientAlone) {}

        void none(IllegalArgumentException callers) {}

        void none(CompletionException wrapper) {}

        void none(OutOfMemoryError error) {}

        void none(ArithmeticException ignored) {}

        void none(int mistyped, IOException failure) {}
    }

    @TimeLimit(attempt = "1s")
    static class Timeouts {
        @Degradable(fallback = "late")
        void unanswered() {}

        @Degradable(fallback = "lateOrAny")
        void answeredWidely() {}

        @Degradable(fallback = "lateOrAny")
        void withItsOwn() {
            new CompletableFuture<>().orTimeout(1, TimeUnit.SECONDS).join();
        }

        @Retryable(except = TimeoutException.class)
        void excepted() {}

        @Retryable(only = TimeoutException.class)
        void alone() {}

        @Retryable(except = TimeoutException.class)
        void declaring() throws TimeoutException {}

        void late(TimeoutException failure) {}

        void lateOrAny(TimeoutException failure) {}

        void lateOrAny(Throwable failure) {}
    }

    static class Untyped {
        @Retryable
        <T> T pass(T value) {
            return value;
        }

        @Degradable(fallback = "none")
        void fail(RuntimeException failure) {
            throw failure;
        }

        void none(IOException failure) {}
    }
}
