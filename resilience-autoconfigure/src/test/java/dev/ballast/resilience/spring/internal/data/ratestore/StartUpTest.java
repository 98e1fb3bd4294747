package dev.ballast.resilience.spring.internal.data.ratestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import dev.ballast.resilience.annotation.RateLimit;
import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import dev.ballast.resilience.internal.time.VirtualTime;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.method.MethodAutoConfiguration;
import dev.ballast.resilience.spring.servers.RedisServer;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A set-up in which a rate cannot be shared does not start, and says what to change. */
class StartUpTest {

    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    AopAutoConfiguration.class,
                    EngineAutoConfiguration.class,
                    MethodAutoConfiguration.class,
                    RedisRateStoreAutoConfiguration.class))
            .withPropertyValues("resilience.defaults.rate-limit.store=redis")
            .withBean(Sms.class);

    @Test
    void withoutBucket4j() {
        assertFails(
                application.withClassLoader(new FilteredClassLoader("io.github.bucket4j.redis")),
                "com.bucket4j:bucket4j_jdk17-lettuce");
    }

    @Test
    void withoutAConnectionFactory() {
        assertFails(application, "Add spring-boot-starter-data-redis");
    }

    @Test
    void withAnotherClient() {
        assertFails(
                application.withBean(RedisConnectionFactory.class, () -> mock(RedisConnectionFactory.class)),
                "spring.data.redis.client-type=lettuce");
    }

    @Test
    void withAStaticListOfReplicas() {
        RedisStaticMasterReplicaConfiguration nodes = new RedisStaticMasterReplicaConfiguration(
                "127.0.0.1", RedisServer.shared().port());
        assertFails(
                application.withBean(LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(nodes)),
                "a static list of a master and its replicas");
    }

    @Test
    void withAReactiveResultThatOnlyTheBlockingDriverCanAdmit() {
        assertFails(
                application
                        .withBean(RateStore.class, () -> new SimulatedStore(new VirtualTime()))
                        .withBean(Feed.class),
                "could block an event loop");
    }

    private static void assertFails(ApplicationContextRunner runner, String fix) {
        runner.run(context -> assertThat(context)
                .getFailure()
                .hasStackTraceContaining("rate-limit.store = redis")
                .hasStackTraceContaining(fix));
    }

    public static class Sms {
        @RateLimit(permits = 1)
        public void send() {}
    }

    static class Feed {
        @RateLimit(permits = 1)
        public Flow.Publisher<String> follow() {
            return new SubmissionPublisher<>();
        }
    }
}
