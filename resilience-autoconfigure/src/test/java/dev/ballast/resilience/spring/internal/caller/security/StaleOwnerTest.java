package dev.ballast.resilience.spring.internal.caller.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.CallerPartition;
import dev.ballast.resilience.spring.internal.method.advice.Apps;
import dev.ballast.resilience.spring.internal.method.reactor.ReactorConfiguration;
import io.micrometer.context.ContextRegistry;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import reactor.core.publisher.Mono;

/** A value is stored only for the instance, the caller and the partition that it was computed for. */
class StaleOwnerTest {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final Supplier<String> PRICES = () -> "prices of " + Objects.toString(TENANT.get(), "default");
    private static final Supplier<String> DOWN = () -> {
        throw Apps.outage();
    };

    private final ApplicationContextRunner base = Apps.real()
            .withConfiguration(AutoConfigurations.of(ReactorConfiguration.class))
            .withBean(CallerPartition.class, () -> TENANT::get);
    private final ApplicationContextRunner singleton = base.withBean("shop", Shop.class);

    static class Shop {
        @ServeStale(ifError = "1h", shared = true, key = "1")
        public String shared(Supplier<String> work) {
            return work.get();
        }

        @ServeStale(ifError = "1h", shared = true, key = "1")
        public Mono<String> reactive(Supplier<String> work) {
            return Mono.fromSupplier(work);
        }

        @ServeStale(ifError = "1h", key = "1")
        public String own(Supplier<String> work) {
            return work.get();
        }

        @ServeStale(ifError = "1h", freshFor = "1ns", whileRevalidating = "1h", shared = true, key = "1")
        public String refreshed(Supplier<String> work) {
            return work.get();
        }

        @ServeStale(ifError = "1h", freshFor = "1ns", whileRevalidating = "1h", shared = true, key = "1")
        public CompletableFuture<String> refreshedLater(Supplier<String> work) {
            return CompletableFuture.completedFuture(work.get());
        }

        @TimeLimit(attempt = "1m", isolate = true)
        @ServeStale(ifError = "1h", shared = true, key = "1")
        public String isolated(Supplier<String> work) {
            return work.get();
        }

        @Retryable(maxAttempts = 2, baseDelay = "1ms")
        @ServeStale(ifError = "1h", shared = true, key = "1")
        public CompletableFuture<String> retried(Supplier<String> work) {
            return CompletableFuture.supplyAsync(work, Runnable::run);
        }
    }

    static class ShopFactory implements FactoryBean<Shop> {
        @Override
        public Shop getObject() {
            return new Shop();
        }

        @Override
        public Class<?> getObjectType() {
            return Shop.class;
        }

        @Override
        public boolean isSingleton() {
            return false;
        }
    }

    @AfterEach
    void leaveNothingBehind() {
        TENANT.remove();
        SecurityContextHolder.clearContext();
        ContextRegistry.getInstance().removeThreadLocalAccessor("owner-test");
    }

    private static List<String> findings(ApplicationContext context) {
        return context.getBean(Engine.class).findings().all().stream()
                .map(Finding::code)
                .toList();
    }

    private static void signIn(String name) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, "", "ROLE_USER"));
    }

    private static void assertKeptApart(Shop first, Shop second) {
        first.shared(() -> "first's");
        first.reactive(() -> "first's").block();

        assertThatThrownBy(() -> second.shared(DOWN)).isInstanceOf(UncheckedIOException.class);
        assertThatThrownBy(() -> second.reactive(DOWN).block()).isInstanceOf(UncheckedIOException.class);
        assertThat(first.shared(DOWN)).isEqualTo("first's");
        assertThat(first.reactive(DOWN).block()).isEqualTo("first's");
    }

    @Test
    void eachInstanceOfAPrototypeHasItsOwnValuesAndIsNotKeptAliveByThem() {
        base.withBean("shop", Shop.class, Shop::new, definition -> definition.setScope("prototype"))
                .run(context -> {
                    assertKeptApart(context.getBean(Shop.class), context.getBean(Shop.class));
                    assertThat(findings(context)).containsOnly("stale-per-instance");

                    Shop shop = context.getBean(Shop.class);
                    shop.shared(PRICES);
                    WeakReference<Object> target = new WeakReference<>(AopProxyUtils.getSingletonTarget(shop));
                    shop = null;
                    await().until(() -> {
                        System.gc();
                        return target.get() == null;
                    });
                });
    }

    @Test
    void soHasEachProductOfAFactory() {
        base.withBean("shop", ShopFactory.class)
                .run(context -> assertKeptApart(context.getBean(Shop.class), context.getBean(Shop.class)));
    }

    @Test
    void soHasAnObjectThatIsMadeBesideTheSingleton() {
        singleton.run(context -> assertKeptApart(
                context.getBean(Shop.class),
                context.getAutowireCapableBeanFactory().createBean(Shop.class)));
    }

    @Test
    void soHaveTwoSingletonsOfOneClass() {
        singleton.withBean("other", Shop.class).run(context -> {
            assertKeptApart(context.getBean("shop", Shop.class), context.getBean("other", Shop.class));
            assertThat(findings(context)).isEmpty();
        });
    }

    @Test
    void aRefreshThatLacksThePartitionsThreadLocalDoesNotRun() {
        singleton.run(context -> {
            Shop shop = context.getBean(Shop.class);
            AtomicInteger runs = new AtomicInteger();
            Supplier<String> counted = () -> PRICES.get() + " " + runs.incrementAndGet();
            TENANT.set("east");
            shop.refreshed(counted);
            shop.refreshedLater(counted).join();

            shop.refreshed(counted);
            shop.refreshedLater(counted).join();

            await().until(() -> findings(context), List.of("stale-caller-lost", "stale-caller-lost")::equals);
            assertThat(shop.refreshed(counted)).isEqualTo("prices of east 1");
            assertThat(shop.refreshedLater(counted).join()).isEqualTo("prices of east 2");
            assertThat(runs).hasValue(2);
        });
    }

    @Test
    void withTheThreadLocalRegisteredItDoes() {
        ContextRegistry.getInstance().registerThreadLocalAccessor("owner-test", TENANT);
        singleton.run(context -> {
            Shop shop = context.getBean(Shop.class);
            TENANT.set("east");
            shop.refreshed(() -> "old");
            shop.isolated(PRICES);

            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> shop.refreshed(PRICES), "prices of east"::equals);
            assertThat(shop.isolated(DOWN)).isEqualTo("prices of east");
            assertThat(findings(context)).isEmpty();
        });
    }

    @Test
    void whatAnIsolatedAttemptComputedWithoutThePartitionIsNotStored() {
        singleton.run(context -> {
            Shop shop = context.getBean(Shop.class);
            TENANT.set("east");

            assertThat(shop.isolated(PRICES)).isEqualTo("prices of default");

            assertThatThrownBy(() -> shop.isolated(DOWN)).isInstanceOf(UncheckedIOException.class);
            assertThat(findings(context)).containsExactly("stale-caller-lost");
        });
    }

    @Test
    void norIsWhatAnAsynchronousRetryComputedWithoutIt() {
        singleton.run(context -> {
            Shop shop = context.getBean(Shop.class);
            AtomicInteger attempts = new AtomicInteger();
            TENANT.set("east");

            assertThat(shop.retried(() -> (attempts.incrementAndGet() == 1 ? DOWN : PRICES).get())
                            .join())
                    .isEqualTo("prices of default");

            assertThatThrownBy(() -> shop.retried(DOWN).join()).hasCauseInstanceOf(UncheckedIOException.class);
        });
    }

    @Test
    void whatAMethodComputedAfterSigningAnotherUserInIsNotStored() {
        singleton.run(context -> {
            Shop shop = context.getBean(Shop.class);
            signIn("alice");
            shop.own(() -> {
                signIn("bob");
                return "bob's";
            });

            signIn("alice");
            assertThatThrownBy(() -> shop.own(DOWN)).isInstanceOf(UncheckedIOException.class);
        });
    }

    @Test
    void aRequestWithNobodySignedInIsReported() {
        singleton.run(context -> {
            Scope.runIn(
                    new RequestScope(null), () -> context.getBean(Shop.class).own(PRICES));

            assertThat(findings(context)).containsExactly("stale-not-signed-in");
        });
    }

    @Test
    void aThreadThatNamesNoCallerIsReported() {
        singleton.run(context -> {
            context.getBean(Shop.class).own(PRICES);

            assertThat(findings(context)).containsExactly("stale-caller-unknown");
        });
    }
}
