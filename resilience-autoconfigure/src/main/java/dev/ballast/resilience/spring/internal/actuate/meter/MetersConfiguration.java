package dev.ballast.resilience.spring.internal.actuate.meter;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.spring.internal.server.idempotency.KeyClaims;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.HashMap;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Boot binds these to every meter registry. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(MeterBinder.class)
public class MetersConfiguration {

    @Bean
    MeterBinder ballastDependencyMeters(Engine engine) {
        return registry -> {
            // As many as the engine has dependencies.
            Map<DependencyState, DependencyMeters> bound = new HashMap<>();
            engine.watch(dependency -> bound.computeIfAbsent(dependency, each -> new DependencyMeters(each, registry))
                    .update());
        };
    }

    @Bean
    MeterBinder ballastLedgerMeters(Engine engine) {
        return registry -> new LedgerMeters(engine.ledger(), registry).bind();
    }

    @Bean
    MeterBinder ballastRouteMeters(Engine engine) {
        return registry -> engine.ledger().listen(new RouteMeters(registry));
    }

    @Bean
    MeterBinder ballastIdempotencyMeters(ObjectProvider<KeyClaims> claims) {
        return registry -> claims.ifUnique(
                unique -> unique.status().whenInUse(() -> IdempotencyMeters.bind(unique.status(), registry)));
    }

    @Bean
    MeterBinder ballastShedderMeters(ObjectProvider<Shedder> shedders) {
        return registry -> shedders.ifUnique(shedder -> ShedderMeters.bind(shedder, registry));
    }
}
