package dev.ballast.resilience.cloud.internal;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.ledger.observation.Findings;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.cloud.client.circuitbreaker.AbstractCircuitBreakerFactory;
import org.springframework.util.ClassUtils;

/** Reports Resilience4j's starter beside Ballast's, where it seems to be in charge and is not. */
final class SecondLibraryCheck {

    private static final String FACTORY =
            "org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JCircuitBreakerFactory";

    private SecondLibraryCheck() {}

    static void report(ListableBeanFactory beans, Findings findings) {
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
}
