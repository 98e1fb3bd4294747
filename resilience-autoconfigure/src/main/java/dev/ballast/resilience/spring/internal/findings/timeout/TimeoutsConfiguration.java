package dev.ballast.resilience.spring.internal.findings.timeout;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.config.engine.VirtualThreads;
import dev.ballast.resilience.spring.internal.findings.FindingsProperties;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Compares time limits with the traffic, every 15 seconds and when settings change. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBallastEnabled
@EnableConfigurationProperties(FindingsProperties.class)
public class TimeoutsConfiguration {
    private static final int USUAL_THREADS = 200;

    @Bean
    TimeoutCheck ballastTimeoutCheck(Engine engine, FindingsProperties properties, ApplicationContext context) {
        Integer chosen = properties.concurrency();
        InvalidSettingsException.require(
                chosen == null || chosen >= 1,
                "resilience.findings.concurrency",
                chosen,
                "a whole number of 1 or more");
        return new TimeoutCheck(engine, chosen == null ? serverThreads(context) : chosen);
    }

    @Bean
    @Lazy(false)
    TimeoutWatch ballastTimeoutWatch(Engine engine, TimeoutCheck check) {
        TimeoutWatch watch = new TimeoutWatch(check);
        engine.watch(dependency -> {
            if (dependency.uses(TimeLimitPolicy.TIME_LIMIT)) {
                watch.start();
            }
            check.settingsChanged(dependency);
        });
        return watch;
    }

    private static @Nullable Integer serverThreads(ApplicationContext context) {
        Environment environment = context.getEnvironment();

        if (VirtualThreads.areOn(environment) || !context.containsBean("servletContext")) {
            return null;
        }
        for (String server : List.of("tomcat", "jetty")) {
            if (context.containsBean(server + "ServletWebServerFactory")) {
                return environment.getProperty("server." + server + ".threads.max", Integer.class, USUAL_THREADS);
            }
        }
        return null;
    }
}
