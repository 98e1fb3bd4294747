package dev.ballast.integration.app;

import dev.ballast.integration.Application;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.ContextConfiguration;

/** A test class that runs against the shared application. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(Servers.class)
@SpringBootTest(
        classes = Application.class,
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        // Not in the file, which smaller applications without this bean read too.
        properties = {
            "resilience.dependencies.database-listed.beans=listedOrders",
            "resilience.dependencies.database-listed.policies=bulkhead",
            "resilience.dependencies.database-listed.methods.slow-query.policies=time-limit",
            "resilience.dependencies.database-listed.methods.slow-query.time-limit.attempt=200ms"
        })
@ContextConfiguration(initializers = Servers.class)
public @interface Scenario {}
