package dev.ballast.resilience.cloud.internal;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.ledger.observation.Findings;
import java.util.stream.StreamSupport;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.cloud.client.circuitbreaker.AbstractCircuitBreakerFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Reports Resilience4j's starter or its properties, where they seem to be in charge and are not. */
final class SecondLibraryCheck {

    private static final String FACTORY =
            "org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JCircuitBreakerFactory";

    private static final String LIBRARY = "io.github.resilience4j.core.Registry";
    private static final ConfigurationPropertyName PROPERTIES = ConfigurationPropertyName.of("resilience4j");

    private SecondLibraryCheck() {}

    static void report(ListableBeanFactory beans, Environment environment, Findings findings) {
        if (!ClassUtils.isPresent(LIBRARY, SecondLibraryCheck.class.getClassLoader()) && hasProperties(environment)) {
            findings.report(new Finding(
                    "resilience4j-properties",
                    null,
                    PROPERTIES.toString(),
                    "Properties under it are set, but Resilience4j is not on the class path, so nothing reads them.",
                    "Move them under resilience.dependencies, and remove them."));
        }
        if (ClassUtils.isPresent(FACTORY, SecondLibraryCheck.class.getClassLoader())
                && beans.getBeansOfType(AbstractCircuitBreakerFactory.class).values().stream()
                        .noneMatch(factory -> factory.getClass().getName().contains("Resilience4J"))) {
            findings.report(new Finding(
                    "second-breaker-library",
                    null,
                    "spring-cloud-circuitbreaker-resilience4j",
                    "It is on the class path, but Spring Cloud's breakers are Ballast's. Properties under resilience4j and"
                            + " customizers of its factories do not apply to them.",
                    "Move those settings over, and remove that starter. To keep Resilience4j's breakers, depend on"
                            + " resilience-starter instead of resilience-starter-cloud."));
        }
    }

    private static boolean hasProperties(Environment environment) {
        return StreamSupport.stream(
                        ConfigurationPropertySources.get(environment).spliterator(), false)
                .anyMatch(source -> source.containsDescendantOf(PROPERTIES) == ConfigurationPropertyState.PRESENT);
    }
}
