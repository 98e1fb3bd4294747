package dev.ballast.resilience.spring.internal.method.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.spring.internal.findings.FindingsAutoConfiguration;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.web.client.RestClient;
import reactor.core.publisher.Mono;

/** Every method of these beans fails, and counts its attempts. */
class ListedBeansTest {

    private static final String SEARCH = "resilience.dependencies.search.";
    private static final AtomicInteger ATTEMPTS = new AtomicInteger();

    @BeforeEach
    void forgetAttempts() {
        ATTEMPTS.set(0);
    }

    @Test
    void aPatternSelectsMethodsOfEveryKindOfResult() {
        listing("client#find*").run(context -> {
            Client client = context.getBean(Client.class);

            assertThat(attemptsOf(client::find)).isEqualTo(3);
            assertThat(attemptsOf(() -> client.findLater().join())).isEqualTo(3);
            assertThat(attemptsOf(() -> client.findOnSubscription().block())).isEqualTo(3);
            assertThat(attemptsOf(client::save)).isEqualTo(1);
            assertThat(findings(context, "not-proxied"))
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.place()).endsWith("findAll()"));
            assertThat(attemptsOf(client::findAll)).isEqualTo(1);
            assertThat(findings(context, "self-invocation")).isEmpty();
            assertThat(findings(context, "write-not-seen")).isEmpty();
            assertThat(findings(context, "unknown-property")).isEmpty();
        });
    }

    @Test
    void oneOfItsMethodsMayOnlyObserve() {
        listing("client#find*", "methods.findLater.observe=retry").run(context -> {
            Client client = context.getBean(Client.class);

            assertThat(attemptsOf(client::find)).isEqualTo(3);
            assertThat(attemptsOf(() -> client.findLater().join())).isEqualTo(1);
            assertThat(context.getBean(Engine.class)
                            .dependency("search")
                            .observed()
                            .count("retry")
                            .sum())
                    .isOne();
        });
    }

    @Test
    void aMethodThatAnswersThroughACallbackIsNotRepeated() {
        listing("client#find*").run(context -> {
            List<String> received = new ArrayList<>();

            assertThatThrownBy(() -> context.getBean(Client.class).findEach(received::add))
                    .hasRootCauseMessage("refused");
            assertThat(received).containsExactly("first");
            assertThat(findings(context, "no-time-limit"))
                    .filteredOn(finding -> finding.dependency().equals("search"))
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.fix()).startsWith("List time-limit"));
        });
    }

    @Test
    void theKeysOfALazyBeanAreKnownAndASlipInASettingKeepsItsDependency() {
        listing("lazy", "bean=client")
                .withPropertyValues("resilience.dependencies.later.retry.maxAtempts=2")
                .run(context -> assertThat(findings(context, "unknown-property"))
                        .extracting(Finding::fix)
                        .containsExactlyInAnyOrder(
                                "Did you mean " + SEARCH + "beans?",
                                "Did you mean resilience.dependencies.later.retry.max-attempts?"));
    }

    @Test
    void aWholeBeanCanStillBeClosedWhileItsBreakerIsOpen() {
        listing("client", "policies=breaker", "breaker.minimum-calls=1").run(context -> {
            Client client = context.getBean(Client.class);
            attemptsOf(client::save);

            assertThatThrownBy(client::find).isInstanceOf(CallRejectedException.class);
            client.close();
            assertThat(client.toString()).isEqualTo("closed");
        });
    }

    @Test
    void repeatingAWholeBeanIsAFindingUntilItsIdempotencyIsChosen() {
        listing("client")
                .run(context -> assertThat(findings(context, "write-not-seen"))
                        .extracting(Finding::place)
                        .containsExactly("bean 'client'"));
        listing("client", "retry.idempotency=natural")
                .run(context -> assertThat(findings(context, "write-not-seen")).isEmpty());
    }

    @Test
    void aMethodHasPoliciesAndSettingsOfItsOwn() {
        listing("client", "methods.save.policies=breaker", "methods.find.retry.max-attempts=2")
                .run(context -> {
                    assertThat(attemptsOf(context.getBean(Client.class)::save)).isEqualTo(1);
                    assertThat(attemptsOf(context.getBean(Client.class)::find)).isEqualTo(2);
                });
    }

    @Test
    void anAnnotationWinsAndItsSpellingNamesTheDependency() {
        application(
                        "resilience.dependencies.partly-annotated.beans=partlyAnnotated",
                        "resilience.dependencies.partly-annotated.policies=retry")
                .run(context -> {
                    PartlyAnnotated bean = context.getBean(PartlyAnnotated.class);

                    assertThat(bean.optional()).isEqualTo("spare");
                    assertThat(ATTEMPTS).hasValue(1);
                    assertThat(attemptsOf(bean::bare)).isEqualTo(3);
                    assertThat(context.getBean(Engine.class).pipelines("partlyAnnotated"))
                            .extracting(each -> each.site().method())
                            .containsExactlyInAnyOrder("optional", "bare");
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"finalClass", "otherName", "finalMethod", "product", "generated", "lambda", "lazy", "scoped"})
    void aBeanIsProtectedHoweverItIsMade(String name) {
        listing(name)
                .run(context -> assertThat(attemptsOf(context.getBean(name, Search.class)::find))
                        .isEqualTo(3));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "clint | there is no bean 'clint'. Did you mean 'client'?",
                "client#fnid | selects none of the bean's public methods. Did you mean \"client#find\"?",
                "lazy#fnid | Did you mean \"lazy#find\"?",
                "product#fnid | Did you mean \"product#find\"?",
                "exposedFinalClass | FinalClass is final, so no proxy can stand in for it. Declare the bean as",
                "exposedFinalMethod | FinalMethod.find is final, so no proxy can stand in for it",
                "publicField | PublicField.region is public, so no proxy can stand in for it",
                "restClient | its methods only build requests. List their hosts",
                "client# | is not valid. Use names of beans"
            })
    void aMistakeStopsTheStartUpWithItsKeyAndFix(String entry, String causeAndFix) {
        assertThat(Apps.mistakes(listing(entry)))
                .anySatisfy(problem -> assertThat(problem).contains(SEARCH + "beans", causeAndFix));
    }

    @Test
    void aMethodCannotBelongToTwoDependencies() {
        ApplicationContextRunner twice = listing("client#find*")
                .withPropertyValues(
                        "resilience.dependencies.other.beans=client#*Later",
                        "resilience.dependencies.other.policies=breaker");

        assertThat(Apps.mistakes(twice))
                .singleElement()
                .asString()
                .contains("other.beans lists \"client#*Later\"", "search.beans lists \"client#find*\"");
    }

    @Test
    void aListedPolicyNeedsItsValueAsAnAnnotatedOneDoes() {
        assertThat(Apps.mistakes(listing("client#find", "policies=time-limit")))
                .singleElement()
                .asString()
                .contains("its time limit has no value", SEARCH + "time-limit.attempt");
    }

    @Test
    void aFinishedObjectIsAFinding() {
        listing("byHand")
                .withInitializer(context -> {
                    ConfigurableListableBeanFactory beans = context.getBeanFactory();
                    beans.registerSingleton("byHand", new FinalClass());
                })
                .run(context -> assertThat(findings(context, "not-proxied"))
                        .singleElement()
                        .satisfies(finding -> assertThat(finding.problem()).contains("'byHand'")));
    }

    private static ApplicationContextRunner listing(String beans, String... settings) {
        ApplicationContextRunner runner = application(SEARCH + "beans=" + beans, SEARCH + "policies=retry");
        for (String setting : settings) {
            runner = runner.withPropertyValues(SEARCH + setting);
        }
        return runner;
    }

    private static ApplicationContextRunner application(String... properties) {
        return Apps.real()
                .withConfiguration(AutoConfigurations.of(FindingsAutoConfiguration.class))
                .withUserConfiguration(Beans.class)
                .withPropertyValues(properties);
    }

    private static List<Finding> findings(ApplicationContext context, String code) {
        return context.getBean(Engine.class).findings().all().stream()
                .filter(finding -> finding.code().equals(code))
                .toList();
    }

    private static int attemptsOf(Supplier<?> call) {
        ATTEMPTS.set(0);
        assertThatThrownBy(call::get).hasRootCauseMessage("refused");
        return ATTEMPTS.get();
    }

    private static <T> T fail() {
        ATTEMPTS.incrementAndGet();
        throw Apps.outage();
    }

    public interface Search {
        String find();
    }

    static class Client implements Search, AutoCloseable {
        private String state = "open";

        @Override
        public String find() {
            return fail();
        }

        public CompletableFuture<String> findLater() {
            return CompletableFuture.completedFuture("").thenApply(unused -> fail());
        }

        public Mono<String> findOnSubscription() {
            return Mono.fromSupplier(ListedBeansTest::fail);
        }

        public Flow.Publisher<String> findAll() {
            return fail();
        }

        public void findEach(Consumer<String> receiver) {
            receiver.accept("first");
            fail();
        }

        public String save() {
            return find();
        }

        @Override
        public void close() {
            state = "closed";
        }

        @Override
        public String toString() {
            return state;
        }
    }

    static class PartlyAnnotated {
        public String bare() {
            return fail();
        }

        @Degradable(fallback = "spare")
        public String optional() {
            return fail();
        }

        public String spare() {
            return "spare";
        }
    }

    static final class FinalClass implements Search {
        @Override
        public String find() {
            return fail();
        }
    }

    static class FinalMethod implements Search {
        @Override
        public final String find() {
            return fail();
        }
    }

    static class PublicField {
        public final String region = "eu";
    }

    @Configuration(proxyBeanMethods = false)
    static class Beans {
        @Bean
        Client client() {
            return new Client();
        }

        @Bean
        PartlyAnnotated partlyAnnotated() {
            return new PartlyAnnotated();
        }

        @Bean({"finalClass", "otherName"})
        Search finalClass() {
            return new FinalClass();
        }

        @Bean
        Search finalMethod() {
            return new FinalMethod();
        }

        @Bean
        FinalClass exposedFinalClass() {
            return new FinalClass();
        }

        @Bean
        FinalMethod exposedFinalMethod() {
            return new FinalMethod();
        }

        @Bean
        FactoryBean<Search> product() {
            return new FactoryBean<>() {
                @Override
                public Search getObject() {
                    return new FinalClass();
                }

                @Override
                public Class<?> getObjectType() {
                    return Search.class;
                }
            };
        }

        @Bean
        Search generated() {
            Search real = new FinalClass();
            return (Search) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Search.class},
                    (proxy, method, arguments) ->
                            method.getName().equals("find") ? real.find() : method.invoke(real, arguments));
        }

        @Bean
        Search lambda() {
            return ListedBeansTest::fail;
        }

        @Bean
        @Lazy
        Search lazy() {
            return new FinalClass();
        }

        @Bean
        @Scope(value = "prototype", proxyMode = ScopedProxyMode.INTERFACES)
        Search scoped() {
            return new FinalClass();
        }

        @Bean
        Object publicField() {
            return new PublicField();
        }

        @Bean
        RestClient restClient() {
            return RestClient.create();
        }
    }
}
