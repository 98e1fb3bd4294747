package dev.ballast.resilience.spring.internal.client.rest;

import java.util.function.BiFunction;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Instruments a {@code RestTemplate} once more after all other customizers. One of them may set a request factory, as
 * that of {@code @RestClientTest} does, and would take the policies of hosts away.
 *
 * @param <B> Boot's builder, which is in another package in each version
 */
record TemplateBuilders<B>(
        Class<B> type, ObjectProvider<RestClientInstrumenter> clients, BiFunction<B, RestClientInstrumenter, B> append)
        implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean.getClass() == type && clients.getObject().policies().any()
                ? append.apply(type.cast(bean), clients.getObject())
                : bean;
    }
}
