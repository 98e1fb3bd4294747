package dev.ballast.integration.http;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.internal.client.HttpClientsAutoConfiguration;
import dev.ballast.resilience.spring.internal.config.OutcomesAutoConfiguration;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.method.MethodAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/** An application with clients, Ballast's auto-configuration and no annotation of Ballast's. */
@ImportAutoConfiguration({
    EngineAutoConfiguration.class,
    OutcomesAutoConfiguration.class,
    MethodAutoConfiguration.class,
    HttpClientsAutoConfiguration.class
})
class UnannotatedClients {

    static AnnotationConfigApplicationContext start(String... properties) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        TestPropertyValues.of(properties).applyTo(context);
        context.register(UnannotatedClients.class);
        context.refresh();
        context.getBean(Engine.class).skipPauses(true);
        return context;
    }

    @Bean
    @Scope("prototype")
    RestClient.Builder rest() {
        return RestClient.builder();
    }

    @Bean
    @Scope("prototype")
    WebClient.Builder web() {
        return WebClient.builder();
    }
}
