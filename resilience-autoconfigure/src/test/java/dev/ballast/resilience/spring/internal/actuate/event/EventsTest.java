package dev.ballast.resilience.spring.internal.actuate.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.spring.BreakerEvent;
import dev.ballast.resilience.spring.DegradationEvent;
import dev.ballast.resilience.spring.DrillEvent;
import dev.ballast.resilience.spring.internal.actuate.drill.DrillsConfiguration;
import dev.ballast.resilience.spring.internal.actuate.drill.DrillsEndpoint;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.EventListener;

class EventsTest {
    private final Rig rig = new Rig();

    @Test
    void listenersHearEachChangeOnceInOrderOnAnotherThread() {
        Pipeline<Callable<Object>> reviews = rig.method("reviews", FallbackPolicy.DEGRADABLE, BreakerPolicy.BREAKER);
        rig.context(EventsConfiguration.class, DrillsConfiguration.class)
                .withPropertyValues("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=drills")
                .withBean(Heard.class)
                .run(context -> {
                    Instant start = rig.time.now();
                    context.getBean(DrillsEndpoint.class).start("reviews", "error", null, null, "2s", null, null);
                    Rig.repeat(50, reviews, Rig.WELL);
                    rig.pass(2);
                    Rig.call(reviews, Rig.WELL);
                    rig.pass(6);

                    Heard heard = context.getBean(Heard.class);
                    assertThat(heard.next(6))
                            .containsExactly(
                                    new DrillEvent("reviews", "error", "JMX", true, start),
                                    new DegradationEvent(
                                            "reviews", "reviews", Dimension.COMPLETENESS, "error", true, true, start),
                                    new BreakerEvent(
                                            "reviews", BreakerEvent.State.CLOSED, BreakerEvent.State.OPEN, true, start),
                                    new BreakerEvent(
                                            "reviews",
                                            BreakerEvent.State.OPEN,
                                            BreakerEvent.State.CLOSED,
                                            false,
                                            start.plusSeconds(2)),
                                    new DrillEvent("reviews", "error", "JMX", false, start.plusSeconds(2)),
                                    new DegradationEvent(
                                            "reviews",
                                            "reviews",
                                            Dimension.COMPLETENESS,
                                            "breaker-open",
                                            false,
                                            true,
                                            start.plusSeconds(2)));
                    assertThat(heard.threads).containsExactly("ballast-events-1");
                });
    }

    @Test
    void aStuckListenerCostsEventsAndHoldsUpNobody() throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        CompletableFuture<Void> release = new CompletableFuture<>();
        CountDownLatch delivered = new CountDownLatch(EventQueue.CAPACITY + 1);
        try (EventQueue queue = new EventQueue(event -> {
            entered.countDown();
            release.join();
            delivered.countDown();
        })) {
            queue.offer("first");
            assertThat(entered.await(30, TimeUnit.SECONDS)).isTrue();
            IntStream.range(0, EventQueue.CAPACITY + 7).forEach(queue::offer);
            release.complete(null);

            assertThat(queue.dropped()).isEqualTo(7);
            assertThat(delivered.await(30, TimeUnit.SECONDS)).isTrue();
        }
    }

    @Test
    void aListenerThatThrowsDoesNotEndTheEvents() throws Exception {
        CountDownLatch heard = new CountDownLatch(2);
        try (EventQueue queue = new EventQueue(event -> {
            heard.countDown();
            throw new IllegalStateException("broken listener");
        })) {
            queue.offer("first");
            queue.offer("second");

            assertThat(heard.await(30, TimeUnit.SECONDS)).isTrue();
        }
    }

    @Test
    void aNoteByTheApplicationIsAnEventToo() {
        rig.context(EventsConfiguration.class).withBean(Banner.class).run(context -> {
            rig.engine.ballast().degraded("search", Dimension.ACCURACY);

            await().atMost(Duration.ofSeconds(30))
                    .until(() -> context.getBean(Banner.class).notices.contains("search"));
        });
    }

    static class Banner {
        final Set<String> notices = ConcurrentHashMap.newKeySet();

        @EventListener
        void on(DegradationEvent event) {
            if (event.active()) {
                notices.add(event.reason());
            } else {
                notices.remove(event.reason());
            }
        }
    }

    static class Heard {
        final Set<String> threads = ConcurrentHashMap.newKeySet();
        private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

        @EventListener
        void on(PayloadApplicationEvent<?> event) {
            threads.add(Thread.currentThread().getName());
            events.add(event.getPayload());
        }

        List<Object> next(int count) throws InterruptedException {
            List<Object> next = new ArrayList<>();
            while (next.size() < count) {
                next.add(Objects.requireNonNull(events.poll(30, TimeUnit.SECONDS), next::toString));
            }
            return next;
        }
    }
}
