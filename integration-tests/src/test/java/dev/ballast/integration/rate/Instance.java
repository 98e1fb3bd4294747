package dev.ballast.integration.rate;

import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.RateLimit;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.settings.Setting;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;

/** One of several instances of an application that shares the rate of the dependency {@code sms}, on Boot 3 or 4. */
record Instance(ConfigurableApplicationContext context) implements AutoCloseable {

    static final String RATE = "resilience.dependencies.sms.rate-limit.";

    private static final String BALLAST = "dev.ballast.resilience.spring.internal.";
    private static final String BOOT4_REDIS =
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration";

    static Instance start(int redisPort, String... properties) {
        SpringApplication application = new SpringApplicationBuilder(Sms.class)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .properties(
                        "spring.config.name=none",
                        "spring.main.banner-mode=off",
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.port=" + redisPort,
                        RATE + "store=redis")
                .properties(properties)
                .build();
        application.setSources(new LinkedHashSet<>(List.of(
                ClassUtils.isPresent(BOOT4_REDIS, null)
                        ? BOOT4_REDIS
                        : "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
                "org.springframework.boot.autoconfigure.aop.AopAutoConfiguration",
                BALLAST + "config.engine.EngineAutoConfiguration",
                BALLAST + "method.MethodAutoConfiguration",
                BALLAST + "data.ratestore.RedisRateStoreAutoConfiguration")));
        return new Instance(application.run());
    }

    static void eventually(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30))
                .until(condition);
    }

    Sms sms() {
        return context.getBean(Sms.class);
    }

    Engine engine() {
        return context.getBean(Engine.class);
    }

    boolean admits(Object account) {
        try {
            sms().send(account);
            return true;
        } catch (CallRejectedException rejected) {
            return false;
        }
    }

    long admitted(int calls, Object account) {
        return IntStream.range(0, calls).filter(call -> admits(account)).count();
    }

    <T> void override(Setting<T> setting, T value) {
        engine().runtimeSettings().override("sms", setting, value, Duration.ofHours(1), "test");
    }

    List<String> findings() {
        return engine().findings().all().stream().map(Finding::code).toList();
    }

    /** A field of {@code state.rateLimit} in the endpoint. */
    Object state(String field) {
        Map<String, Object> fields = new HashMap<>();
        RateLimitPolicy.RATE_LIMIT.addStatus(engine().dependency("sms"), new StatusSink() {
            @Override
            public StatusSink with(String name, Object value) {
                fields.put(name, value);
                return this;
            }

            @Override
            public StatusSink section(String name) {
                return this;
            }
        });
        return fields.get(field);
    }

    @Override
    public void close() {
        context.close();
    }

    @Dependency("sms")
    static class Sms {

        /** Without an account, the call has no key. */
        @RateLimit(permits = 6, per = "1h", key = "#p0")
        public void send(Object account) {}

        @RateLimit(key = "#p0")
        public Mono<String> sendLater(String account) {
            return Mono.fromSupplier(() -> Thread.currentThread().getName());
        }
    }
}
