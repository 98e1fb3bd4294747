package dev.ballast.integration.app;

import dev.ballast.integration.proxy.FaultProxy;
import dev.ballast.resilience.spring.servers.PostgresServer;
import dev.ballast.resilience.spring.servers.RedisServer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts PostgreSQL and Redis, and points the application at them, each by way of a proxy. */
public final class Servers
        implements ApplicationContextInitializer<ConfigurableApplicationContext>, BeforeAllCallback, AfterEachCallback {

    private static FaultProxy postgres;
    private static FaultProxy redis;

    public static synchronized FaultProxy postgresProxy() {
        if (postgres == null) {
            postgres = new FaultProxy(PostgresServer.shared().port());
        }
        return postgres;
    }

    public static synchronized FaultProxy redisProxy() {
        if (redis == null) {
            redis = new FaultProxy(RedisServer.shared().port());
        }
        return redis;
    }

    /** Here a missing server skips the scenario. While the context starts it would fail it. */
    @Override
    public void beforeAll(ExtensionContext context) {
        postgresProxy();
        redisProxy();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        postgresProxy().restore();
        redisProxy().restore();
    }

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        TestPropertyValues.of(
                        "servers.postgres="
                                + PostgresServer.urlAt(postgresProxy().port()),
                        "servers.redis-port=" + redisProxy().port())
                .applyTo(context);
    }
}
