package dev.ballast.resilience.spring.internal.actuate.event;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.WINDOW_CALLS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BUDGET_ENABLED;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.JITTER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.BreakerEvent;
import dev.ballast.resilience.spring.RetryEvent;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.ConnectException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.annotation.AnnotationConfigUtils;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.security.context.DelegatingApplicationListener;

class RetryEventsTest {
    private static final Settings FIXED = Settings.NONE.with(JITTER, 0.0).with(BUDGET_ENABLED, false);

    private final Rig rig = new Rig();
    private final Pipeline<Callable<Object>> reviews = rig.method("reviews", FIXED, RETRY);

    @Test
    void aListenerHearsEachRetryOnceWithItsPauseAndFailure() {
        rig.context(EngineAutoConfiguration.class, EventsConfiguration.class)
                .withBean(Heard.class)
                .run(context -> {
                    ConnectException failure = new ConnectException();
                    Rig.call(reviews, () -> {
                        throw failure;
                    });

                    BlockingQueue<RetryEvent> retries = context.getBean(Heard.class).retries;
                    assertThat(retries.poll(30, TimeUnit.SECONDS))
                            .isEqualTo(new RetryEvent("reviews", "get", 2, ofMillis(100), failure));
                    assertThat(retries.poll(30, TimeUnit.SECONDS))
                            .isEqualTo(new RetryEvent("reviews", "get", 3, ofMillis(200), failure));
                });
    }

    @Test
    void aStuckListenerHoldsUpNeitherCallsNorTheEventsOfBreakers() {
        Pipeline<Callable<Object>> prices = rig.method("prices", Settings.NONE.with(WINDOW_CALLS, 1), BREAKER);
        rig.context(EventsConfiguration.class).withBean(Heard.class).run(context -> {
            Heard heard = context.getBean(Heard.class);
            SimpleMeterRegistry registry = new SimpleMeterRegistry();
            context.getBean(MeterBinder.class).bindTo(registry);
            heard.release = new CompletableFuture<>();
            try {
                Rig.call(reviews, Rig.DOWN);
                assertThat(heard.retries.poll(30, TimeUnit.SECONDS)).isNotNull();
                Rig.repeat(EventQueue.CAPACITY / 2, reviews, Rig.DOWN);
                Rig.call(prices, Rig.DOWN);

                assertThat(heard.breakers.poll(30, TimeUnit.SECONDS)).returns("prices", BreakerEvent::dependency);
                assertThat(registry.get("resilience.events.dropped")
                                .functionCounter()
                                .count())
                        .isEqualTo(1);
            } finally {
                heard.release.complete(null);
            }
        });
    }

    @Test
    void withoutAListenerNoEventIsWantedUntilOneIsAdded() {
        try (GenericApplicationContext parent = new GenericApplicationContext();
                GenericApplicationContext context = new GenericApplicationContext(parent)) {
            AnnotationConfigUtils.registerAnnotationConfigProcessors(context);
            context.registerBean(EventsTest.Banner.class);
            context.registerBean(DelegatingApplicationListener.class);
            context.registerBean(OnClosing.class, definition -> definition.setLazyInit(true));
            parent.refresh();
            context.refresh();
            Audience audience = new Audience(context, RetryEvent.class);
            assertThat(audience.mayExist()).isTrue();
            audience.review();
            assertThat(audience.mayExist()).isFalse();

            parent.addApplicationListener(ApplicationListener.forPayload(payload -> {}));

            assertThat(audience.mayExist()).isTrue();
            audience.review();
            assertThat(audience.mayExist()).isTrue();
        }
    }

    @Test
    void aListenerThatHasNotBeenCreatedCounts() {
        try (GenericApplicationContext context = new GenericApplicationContext()) {
            context.registerBean(OnRetry.class, definition -> definition.setLazyInit(true));
            context.refresh();
            Audience audience = new Audience(context, RetryEvent.class);

            audience.review();

            assertThat(context.getApplicationListeners()).isEmpty();
            assertThat(audience.mayExist()).isTrue();
        }
    }

    static class Heard {
        final BlockingQueue<RetryEvent> retries = new LinkedBlockingQueue<>();
        final BlockingQueue<BreakerEvent> breakers = new LinkedBlockingQueue<>();
        volatile CompletableFuture<Void> release = CompletableFuture.completedFuture(null);

        @EventListener
        void on(RetryEvent event) {
            retries.add(event);
            release.join();
        }

        @EventListener
        void on(BreakerEvent event) {
            breakers.add(event);
        }
    }

    static class OnClosing implements ApplicationListener<ContextClosedEvent> {
        @Override
        public void onApplicationEvent(ContextClosedEvent event) {}
    }

    static class OnRetry implements ApplicationListener<PayloadApplicationEvent<RetryEvent>> {
        @Override
        public void onApplicationEvent(PayloadApplicationEvent<RetryEvent> event) {}
    }
}
