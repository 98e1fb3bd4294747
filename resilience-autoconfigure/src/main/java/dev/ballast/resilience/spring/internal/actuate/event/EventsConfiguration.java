package dev.ballast.resilience.spring.internal.actuate.event;

import dev.ballast.resilience.internal.engine.Engine;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Publishes the changes of the ledger and of breakers, and retries. */
@Configuration(proxyBeanMethods = false)
public class EventsConfiguration {

    @Bean
    @Lazy(false)
    EventQueue ballastEventQueue(Engine engine, ApplicationEventPublisher publisher) {
        EventQueue queue = new EventQueue(publisher);
        StateChanges changes = new StateChanges(engine, queue);
        engine.ledger().listen(changes);
        engine.listeners().add(changes);
        return queue;
    }

    @Bean
    @Lazy(false)
    RetryEvents ballastRetryEvents(Engine engine, ApplicationContext context) {
        return new RetryEvents(engine, context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class Meters {

        @Bean
        MeterBinder ballastEventMeters(EventQueue queue, RetryEvents retries) {
            return registry -> FunctionCounter.builder("resilience.events.dropped", queue, changes ->
                            (double) (changes.dropped() + retries.dropped()))
                    .description("Application events lost because their listeners were too slow")
                    .register(registry);
        }
    }
}
