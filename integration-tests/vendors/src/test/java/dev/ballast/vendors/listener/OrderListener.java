package dev.ballast.vendors.listener;

// snippet: class
import dev.ballast.resilience.spring.BreakerEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.util.backoff.FixedBackOff;
import org.springframework.web.client.HttpClientErrorException;

@Configuration(proxyBeanMethods = false)
class OrderListener {

    private final Warehouse warehouse;
    private final KafkaListenerEndpointRegistry listeners;

    OrderListener(Warehouse warehouse, KafkaListenerEndpointRegistry listeners) {
        this.warehouse = warehouse;
        this.listeners = listeners;
    }

    @KafkaListener(id = "orders", topics = "orders")
    void onOrder(String order) {
        warehouse.reserve(order);
    }

    @Bean
    static DefaultErrorHandler errorHandler() {
        var handler = new DefaultErrorHandler(new FixedBackOff(100, FixedBackOff.UNLIMITED_ATTEMPTS));
        handler.addNotRetryableExceptions(
                HttpClientErrorException.BadRequest.class, HttpClientErrorException.UnprocessableEntity.class);
        return handler;
    }

    @EventListener(condition = "#event.dependency() == 'warehouse'")
    void onBreaker(BreakerEvent event) {
        MessageListenerContainer container = listeners.getListenerContainer("orders");
        if (event.to() == BreakerEvent.State.OPEN) {
            container.pause();
        } else {
            container.resume(); // at half-open too: the next records are the trial calls
        }
    }
}
// end snippet
