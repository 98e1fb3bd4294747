package dev.ballast.resilience.spring.internal.server.shedding;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.spring.internal.server.inbound.ResponseCounter;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The shedder. Each web stack adds its filter. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@EnableConfigurationProperties(SheddingProperties.class)
public class SheddingConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnSheddingEnabled
    static class Enabled {

        @Bean
        EmbeddedServerEntry ballastServerEntry(
                SheddingProperties properties, Engine engine, ApplicationContext application) {
            return new EmbeddedServerEntry(
                    application,
                    properties.maxConcurrent() == null,
                    engine.platform().clock());
        }

        @Bean
        Shedder ballastShedder(SheddingProperties properties, Engine engine, EmbeddedServerEntry entry) {
            return new Shedder(
                    properties.maxConcurrent(),
                    properties.maxQueueAge(),
                    properties.observe(),
                    entry,
                    engine.platform().clock());
        }

        @Bean
        RequestSlots ballastSlots(Shedder shedder, Engine engine, ResponseCounter counter) {
            return new RequestSlots(shedder, engine.platform(), counter);
        }

        @Bean
        PriorityHeader ballastPriorityHeader(SheddingProperties properties) {
            return new PriorityHeader(properties.priorityHeader(), properties.trustedCallers());
        }
    }
}
