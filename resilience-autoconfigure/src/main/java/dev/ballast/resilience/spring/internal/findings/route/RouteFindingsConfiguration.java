package dev.ballast.resilience.spring.internal.findings.route;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Listens to failed responses. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBallastEnabled
public class RouteFindingsConfiguration {

    @Bean
    @Lazy(false)
    InitializingBean ballastOptionalDependencyCheck(Engine engine) {
        return () -> engine.ledger().listen(new OptionalDependencyCheck(engine));
    }
}
