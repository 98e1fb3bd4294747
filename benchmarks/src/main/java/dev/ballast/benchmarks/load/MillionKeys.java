package dev.ballast.benchmarks.load;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.RateLimit;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimiter;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.Map;
import java.util.Objects;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Gives everything that keeps state by key a million distinct keys, and looks at what is kept. */
public final class MillionKeys {
    private static final int STEPS = 10;

    @EnableAutoConfiguration
    @Dependency("keyed")
    static class Keyed {
        @ServeStale(ifError = "1h", shared = true)
        @CircuitBreaker(key = "#key")
        @RateLimit(permits = 1000, key = "#key")
        String echo(String key) {
            return key;
        }
    }

    private record Kept(long breakers, long rateLimits, long staleValues, long meters, double heapMegabytes) {}

    private MillionKeys() {}

    public static void main(String[] args) {
        int step = new Arguments(args, Map.of("keys", "1000000")).count("keys") / STEPS;
        Goals goals = new Goals();
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Keyed.class)
                .web(WebApplicationType.NONE)
                .run("--logging.level.root=error", "--spring.main.banner-mode=off")) {
            Goals.print("| Keys | Breakers | Rate limits | Stale values | Meters | Live heap, MB |");
            Goals.print("|--:|--:|--:|--:|--:|--:|");
            Kept early = use(context, 0, step);
            Kept late = use(context, step, step * STEPS);

            Goals.print("");
            goals.check(
                    late.breakers() <= Settings.NONE.get(BreakerPolicy.BREAKER_MAX_KEYS),
                    "breakers are within their bound");
            goals.check(
                    late.rateLimits() <= Settings.NONE.get(RateLimitPolicy.RATE_MAX_KEYS),
                    "rate limits are within their bound");
            goals.check(
                    late.staleValues() <= Settings.NONE.get(StalePolicy.MAX_ENTRIES),
                    "stale values are within their bound");
            goals.check(late.meters() == early.meters(), "no meter appears after the first tenth");
            goals.check(late.heapMegabytes() <= early.heapMegabytes() + 2, "the heap grows by at most 2 MB after it");
        }
        goals.exit();
    }

    private static Kept use(ConfigurableApplicationContext context, int from, int to) {
        Keyed keyed = context.getBean(Keyed.class);
        Ballast ballast = context.getBean(Ballast.class);
        for (int i = from; i < to; i++) {
            ballast.degraded(keyed.echo("key-" + i), Dimension.COVERAGE);
        }
        Engine engine = context.getBean(Engine.class);
        DependencyState state = Objects.requireNonNull(engine.dependency("keyed"));
        Kept kept = new Kept(
                BreakerPolicy.STATE.of(state).keys(),
                ((RateLimiter) RateLimitPolicy.STATE.of(state)).keys(),
                Objects.requireNonNull(
                                StalePolicy.valuesOf(engine.pipelines("keyed").get(0)))
                        .size(),
                context.getBean(MeterRegistry.class).getMeters().stream()
                        .filter(meter -> meter.getId().getName().matches("(resilience|degraded)\\..*"))
                        .count(),
                liveMegabytes());
        Goals.print(
                "| %d | %d | %d | %d | %d | %.1f |",
                to, kept.breakers(), kept.rateLimits(), kept.staleValues(), kept.meters(), kept.heapMegabytes());
        return kept;
    }

    private static double liveMegabytes() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed() / (1024.0 * 1024);
    }
}
