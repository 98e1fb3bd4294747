package dev.ballast.integration.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.spring.internal.actuate.status.ResilienceEndpoint;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application that has excluded micrometer-core. It runs in a class loader that really lacks it. */
@Tag("once")
class WithoutMicrometerTest {

    private static final Pattern KEPT =
            Pattern.compile("test-classes|resilience-(core|autoconfigure)|slf4j-api|jspecify"
                    + "|spring-(core|jcl|beans|context|aop|expression|boot|boot-autoconfigure|boot-actuator)-\\d"
                    + "|spring-boot-actuator-autoconfigure|micrometer-(observation|commons)|context-propagation");

    @Test
    void itStartsAndItsEndpointHasLatency() throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (KEPT.matcher(entry).find()) {
                path.add(new File(entry).toURI().toURL());
            }
        }
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThat(loader.getResource("io/micrometer/core/instrument/Timer.class"))
                    .isNull();
            Thread.currentThread().setContextClassLoader(loader);
            Supplier<?> worker = (Supplier<?>)
                    loader.loadClass(Worker.class.getName()).getConstructor().newInstance();

            assertThat(worker.get()).asString().contains("latency={samples=100,", "suggested={timeLimit=");
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
    }

    @EnableAutoConfiguration
    public static class Worker implements Supplier<String> {
        @Override
        public String get() {
            try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Worker.class)
                    .web(WebApplicationType.NONE)
                    .registerShutdownHook(false)
                    .run("--spring.config.name=none", "--management.endpoints.web.exposure.include=resilience")) {
                Guard<String> guard = context.getBean(Ballast.class)
                        .<String>guard("reviews")
                        .bulkhead()
                        .build();
                IntStream.range(0, 100).forEach(call -> guard.call(() -> "answer"));
                return context.getBean(ResilienceEndpoint.class)
                        .dependency("reviews")
                        .toString();
            }
        }
    }
}
