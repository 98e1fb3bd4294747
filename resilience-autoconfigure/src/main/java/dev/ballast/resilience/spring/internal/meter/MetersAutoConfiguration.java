package dev.ballast.resilience.spring.internal.meter;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.shedding.Shedder;
import dev.ballast.resilience.spring.internal.idempotency.Claims;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;

/** Boot binds these to every meter registry. */
@AutoConfiguration
@ConditionalOnProperty(name = "resilience.enabled", matchIfMissing = true)
public class MetersAutoConfiguration {

    @Bean
    MeterBinder ballastDependencyMeters(Engine engine) {
        return registry -> engine.watch(new DependencyMeters(engine.platform().clock(), registry)::update);
    }

    @Bean
    MeterBinder ballastLedgerMeters(Engine engine) {
        return registry -> new LedgerMeters(engine.ledger(), registry).bind();
    }

    @Bean
    MeterBinder ballastIdempotencyMeters(ObjectProvider<Claims> claims) {
        return registry -> claims.ifUnique(
                unique -> unique.status().whenInUse(() -> IdempotencyMeters.bind(unique.status(), registry)));
    }

    @Bean
    MeterBinder ballastShedderMeters(ObjectProvider<Shedder> shedders) {
        return registry -> shedders.ifUnique(shedder -> ShedderMeters.bind(shedder, registry));
    }
}
