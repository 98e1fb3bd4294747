package dev.ballast.resilience.spring.internal.caller.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.spring.internal.method.advice.Apps;
import dev.ballast.resilience.spring.internal.method.advice.Remote;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

class ExecutorsTest {

    private static final ThreadLocal<String> DECORATED = new ThreadLocal<>();

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    static class Asynchronous {
        @Bean
        TaskDecorator own() {
            return task -> () -> {
                DECORATED.set("decorated");
                try {
                    task.run();
                } finally {
                    DECORATED.remove();
                }
            };
        }
    }

    static class Service {
        @Autowired
        Remote remote;

        @Degradable
        public List<String> optional() {
            return remote.call();
        }

        @Async
        public <T> CompletableFuture<T> later(Supplier<T> work) {
            return CompletableFuture.completedFuture(work.get());
        }

        @Async
        @Retryable
        public void fireAndForget(Runnable attempt) {
            attempt.run();
        }

        @Async
        @Degradable
        @Retryable
        public CompletableFuture<List<String>> both() {
            return CompletableFuture.completedFuture(remote.call());
        }
    }

    private static ApplicationContextRunner app() {
        return Apps.with(Apps.real(), Remote.class, Service.class)
                .withConfiguration(AutoConfigurations.of(TaskExecutionAutoConfiguration.class))
                .withPropertyValues("spring.task.execution.pool.core-size=1")
                .withUserConfiguration(Asynchronous.class);
    }

    private static void aRequestsScopeFollows(
            ApplicationContext context, Function<Supplier<Object>, CompletableFuture<Object>> submit) throws Exception {
        Clock clock = context.getBean(Platform.class).clock();
        RequestScope request =
                new RequestScope(Deadline.within(null, clock, clock.nanoTime(), TimeUnit.HOURS.toNanos(1)));
        Scope before = Scope.swap(request);
        try {
            Object left = submit.apply(() -> {
                        context.getBean(Service.class).optional();
                        return Ballast.timeLeft().orElseThrow();
                    })
                    .get(30, TimeUnit.SECONDS);
            assertThat((Duration) left).isBetween(Duration.ofMinutes(59), Duration.ofHours(1));
        } finally {
            Scope.swap(before);
        }
        assertThat(request.degradations()).extracting(Degradation::reason).containsExactly("service");
        // The request is still open, so a scope that stayed on the worker would show.
        assertThat(submit.apply(Ballast::timeLeft).get(30, TimeUnit.SECONDS)).isEqualTo(Optional.empty());
    }

    private static void bootsExecutorCarriesTheScopeAndKeepsItsDecorator(ApplicationContext context) throws Exception {
        Executor boots = context.getBean("applicationTaskExecutor", Executor.class);
        Service service = context.getBean(Service.class);
        aRequestsScopeFollows(context, service::later);
        aRequestsScopeFollows(context, work -> CompletableFuture.supplyAsync(work, boots));
        assertThat(service.later(DECORATED::get).get(30, TimeUnit.SECONDS)).isEqualTo("decorated");
    }

    @Test
    void theScopeFollowsAsyncMethodsAndBootsExecutorWithTheApplicationsDecorator() {
        app().run(ExecutorsTest::bootsExecutorCarriesTheScopeAndKeepsItsDecorator);
    }

    @Test
    @Tag("java25")
    @org.junit.jupiter.api.condition.EnabledForJreRange(minVersion = 21)
    void theSameHoldsOnVirtualThreads() {
        app().withPropertyValues("spring.threads.virtual.enabled=true").run(context -> {
            assertThat(context.getBean("applicationTaskExecutor")).isInstanceOf(SimpleAsyncTaskExecutor.class);
            bootsExecutorCarriesTheScopeAndKeepsItsDecorator(context);
        });
    }

    @Test
    void theScopeFollowsTheApplicationsOwnExecutors() {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try {
            Apps.with(
                            Apps.real(),
                            Remote.class,
                            Service.class,
                            ThreadPoolTaskExecutor.class,
                            SimpleAsyncTaskExecutor.class)
                    .run(context -> {
                        Ballast ballast = context.getBean(Ballast.class);
                        Executor wrapped = ballast.wrap(pool);
                        for (Executor executor : List.of(
                                wrapped,
                                context.getBean(ThreadPoolTaskExecutor.class),
                                context.getBean(SimpleAsyncTaskExecutor.class))) {
                            aRequestsScopeFollows(context, work -> CompletableFuture.supplyAsync(work, executor));
                        }
                    });
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void policiesRunInsideAsync() {
        app().run(context -> {
            List<String> threads = new CopyOnWriteArrayList<>();
            context.getBean(Service.class).fireAndForget(() -> {
                threads.add(Thread.currentThread().getName());
                throw Apps.outage();
            });
            await().pollDelay(Duration.ZERO)
                    .untilAsserted(() -> assertThat(threads).containsExactly("task-1", "task-1", "task-1"));

            assertThat(context.getBean(Service.class).both().get(30, TimeUnit.SECONDS))
                    .isEmpty();
            assertThat(context.getBean(Remote.class).calls()).isEqualTo(3);
            assertThat(context.getBean(Engine.class).findings().all()).isEmpty();
        });
    }

    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    static class Scheduling {}

    static class Job {
        @Autowired
        Remote remote;

        @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.HOURS)
        @Degradable
        @Retryable
        public void run() {
            remote.call();
        }
    }

    @Test
    void aScheduledMethodIsProtected() {
        Apps.with(Apps.real(), Remote.class, Job.class)
                .withConfiguration(AutoConfigurations.of(TaskSchedulingAutoConfiguration.class))
                .withUserConfiguration(Scheduling.class)
                .run(context -> {
                    await().pollDelay(Duration.ZERO)
                            .untilAsserted(() -> assertThat(
                                            context.getBean(Ballast.class).activeDegradations())
                                    .containsExactly("job"));
                    assertThat(context.getBean(Remote.class).calls()).isEqualTo(3);
                });
    }
}
