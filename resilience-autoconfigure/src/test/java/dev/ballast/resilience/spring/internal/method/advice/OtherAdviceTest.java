package dev.ballast.resilience.spring.internal.method.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.engine.Engine;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopContext;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.Order;

class OtherAdviceTest {

    static class Service {
        @Autowired
        Remote remote;

        @Retryable
        public String here() {
            return remote.call();
        }

        @Retryable
        @TimeLimit(attempt = "1m", isolate = true)
        public String elsewhere() {
            return remote.call();
        }
    }

    @Aspect
    static class Inner {
        final List<String> seen = new CopyOnWriteArrayList<>();

        @Before("execution(* *..OtherAdviceTest.Service.*(..))")
        void before(JoinPoint point) {
            seen.add(point.getSignature().getName());
        }
    }

    @Aspect
    @Order(1)
    static class Outer {
        final AtomicInteger seen = new AtomicInteger();

        @Before("execution(* *..OtherAdviceTest.Service.*(..))")
        void before() {
            seen.incrementAndGet();
        }
    }

    @Test
    void anAspectRunsForEachCallOrEachAttemptAsItsOrderSaysOnAnyThread() {
        Apps.with(Apps.real(), Remote.class, Service.class, Inner.class, Outer.class)
                .run(context -> {
                    Remote remote = context.getBean(Remote.class);
                    assertThat(remote.attemptsOf(context.getBean(Service.class)::here))
                            .isEqualTo(3);
                    assertThat(remote.attemptsOf(context.getBean(Service.class)::elsewhere))
                            .isEqualTo(3);
                    assertThat(context.getBean(Outer.class).seen).hasValue(2);
                    assertThat(context.getBean(Inner.class).seen)
                            .containsExactly("here", "here", "here", "elsewhere", "elsewhere", "elsewhere");
                });
    }

    @Test
    void adviceThatIsAddedAfterTheFirstCallRunsForEachAttempt() {
        Apps.with(Remote.class, Service.class).run(context -> {
            Service service = context.getBean(Service.class);
            context.getBean(Remote.class).attemptsOf(service::here);
            AtomicInteger seen = new AtomicInteger();
            ((Advised) service).addAdvice((org.springframework.aop.MethodBeforeAdvice)
                    (method, arguments, target) -> seen.incrementAndGet());

            context.getBean(Remote.class).attemptsOf(service::here);

            assertThat(seen).hasValue(3);
        });
    }

    @Test
    void adviceBehindACopyOfThePoliciesInAnotherProxyIsNotSkipped() {
        Apps.with(Remote.class, Service.class).run(context -> {
            Service service = context.getBean(Service.class);
            context.getBean(Remote.class).attemptsOf(service::here);
            AtomicInteger seen = new AtomicInteger();
            ProxyFactory copy = new ProxyFactory(AopProxyUtils.getSingletonTarget(service));
            copy.setProxyTargetClass(true);
            copy.addAdvisors(((Advised) service).getAdvisors());
            copy.addAdvice(
                    (org.springframework.aop.MethodBeforeAdvice) (method, arguments, target) -> seen.incrementAndGet());

            context.getBean(Remote.class).attemptsOf(((Service) copy.getProxy())::here);

            assertThat(seen).hasPositiveValue();
        });
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAspectJAutoProxy(exposeProxy = true)
    static class Exposing {}

    static class SelfCalling extends Service {

        public String throughItsProxy() {
            return ((Service) AopContext.currentProxy()).here();
        }
    }

    @Test
    void aBeanCanCallItselfThroughAnExposedProxy() {
        Apps.with(Remote.class, SelfCalling.class)
                .withUserConfiguration(Exposing.class)
                .run(context -> assertThat(context.getBean(Remote.class)
                                .attemptsOf(context.getBean(SelfCalling.class)::throughItsProxy))
                        .isEqualTo(3));
    }

    interface Listener {
        void on(Remote event);
    }

    static class RetriedListener implements Listener {

        @EventListener
        @Retryable
        @Override
        public void on(Remote event) {
            event.call();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEventListenerIsStillRegisteredAndIsProtected(boolean subclassProxies) {
        Remote event = new Remote();
        Apps.with(RetriedListener.class)
                .withPropertyValues("spring.aop.proxy-target-class=" + subclassProxies)
                .run(context -> assertThat(event.attemptsOf(() -> context.publishEvent(event)))
                        .isEqualTo(3));
    }

    static class Cached {
        @Autowired
        Remote remote;

        @Degradable
        @Cacheable("all")
        public List<String> load() {
            return remote.call();
        }

        @Retryable
        @CacheEvict("all")
        public void write() {}
    }

    @Configuration(proxyBeanMethods = false)
    @EnableCaching
    static class Caching {}

    @Configuration(proxyBeanMethods = false)
    @EnableCaching(order = 0)
    static class CachingFirst {}

    private static ApplicationContextRunner cached(Class<?> configuration) {
        return Apps.with(Remote.class, Cached.class)
                .withBean(CacheManager.class, ConcurrentMapCacheManager::new)
                .withUserConfiguration(configuration);
    }

    @Test
    void aFallbackIsNotCachedAndTheCombinationIsReported() {
        cached(Caching.class).run(context -> {
            assertThat(context.getBean(Cached.class).load()).isEmpty();
            context.getBean(Remote.class).then(List.of("real"));
            assertThat(context.getBean(Cached.class).load()).containsExactly("real");
            assertThat(findings(context)).containsExactly("cacheable " + Cached.class.getName() + ".load()");
        });
    }

    @Test
    void aCacheOutsideThePipelineIsReported() {
        cached(CachingFirst.class)
                .run(context -> assertThat(findings(context))
                        .containsExactly("advice-order " + Cached.class.getName() + ".load()"));
    }

    private static List<String> findings(ApplicationContext context) {
        return context.getBean(Engine.class).findings().all().stream()
                .map(each -> each.code() + " " + each.place())
                .toList();
    }
}
