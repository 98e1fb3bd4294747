package dev.ballast.resilience.cloud;

import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreakerFactory;

/**
 * Ballast's reactive breakers. A breaker's id is the name of a dependency. Name this type in a {@code Customizer} bean to
 * configure them in code. The two factories share one configuration, and only Ballast extends this class.
 */
public abstract class ReactiveBallastCircuitBreakerFactory
        extends ReactiveCircuitBreakerFactory<BreakerConfig, BreakerConfig.Builder> {

    /** For Ballast's own subclass. */
    protected ReactiveBallastCircuitBreakerFactory() {}
}
