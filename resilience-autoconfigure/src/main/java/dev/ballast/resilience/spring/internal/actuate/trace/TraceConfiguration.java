package dev.ballast.resilience.spring.internal.actuate.trace;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.ConditionalOnSwitch;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Marks traces and log lines with what was degraded. A healthy call pays for neither. */
@Configuration(proxyBeanMethods = false)
public class TraceConfiguration {

    @Bean
    SmartInitializingSingleton ballastObservations(Engine engine, ObjectProvider<ObservationRegistry> registries) {
        return () -> registries.ifUnique(registry -> engine.listeners().add(new ObservationTagger(registry)));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterFilter.class)
    static class Meters {

        /** Micrometer would count each event again, under the name of whichever observation was current. */
        @Bean
        static MeterFilter ballastObservationEventFilter() {
            return MeterFilter.deny(id -> id.getName().contains("." + ObservationTagger.EVENT));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "ch.qos.logback.classic.LoggerContext")
    @ConditionalOnSwitch(name = "resilience.hooks.logback", byDefault = true)
    static class Logback {

        @Bean
        @Lazy(false)
        DegradedMdc ballastDegradedMdc() {
            DegradedMdc mdc = new DegradedMdc();
            mdc.install();
            return mdc;
        }
    }
}
