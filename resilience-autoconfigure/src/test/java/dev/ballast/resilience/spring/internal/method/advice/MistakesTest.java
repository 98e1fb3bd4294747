package dev.ballast.resilience.spring.internal.method.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.RateLimit;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.method.MethodAutoConfiguration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.core.io.InputStreamResource;
import org.springframework.http.ResponseEntity;

class MistakesTest {

    static class Unreachable {
        @Retryable
        private void hidden() {}

        @Retryable
        static void shared() {}

        @Retryable
        public final void fixed() {}
    }

    static final class Closed {
        @Retryable
        public void load() {}
    }

    static class Values {
        @Retryable(maxAttempts = 0)
        public void never() {}

        @TimeLimit(attempt = "100")
        public void noUnit() {}

        @TimeLimit(attempt = "${missing}")
        public void placeholder() {}

        @TimeLimit
        public void noLimit() {}

        @RateLimit
        public void noRate() {}

        @CircuitBreaker(failureRate = 50)
        public void percent() {}

        @Degradable(fallback = "nothing")
        @Retryable(maxDelay = "soon")
        public String twice() {
            return "";
        }
    }

    static class Results {
        @Retryable
        public Future<String> future() {
            return null;
        }

        @Retryable
        public java.util.concurrent.Flow.Publisher<String> publisher() {
            return null;
        }

        @ServeStale(ifError = "1m")
        public void nothing() {}

        @ServeStale(ifError = "1m")
        public Stream<String> stream() {
            return null;
        }

        @ServeStale(ifError = "1m")
        public ResponseEntity<InputStreamResource> download() {
            return null;
        }

        @Degradable
        public int count() {
            return 0;
        }
    }

    @Dependency("shared")
    static class Conflict {
        @Bulkhead(maxConcurrent = 1)
        public void one() {}

        @Bulkhead(maxConcurrent = 2)
        public void two() {}
    }

    @Test
    void everyMistakeIsReportedTogetherWithItsPlaceValueAndFix() {
        List<String> mistakes =
                Apps.mistakes(Apps.with(Unreachable.class, Closed.class, Values.class, Results.class, Conflict.class)
                        .withPropertyValues("resilience.dependencies.shared.retry.max-delay=5"));

        for (List<String> words : List.of(
                List.of("Unreachable.hidden()", "private", "another bean"),
                List.of("Unreachable.shared()", "static"),
                List.of("Unreachable.fixed()", "final", "Remove"),
                List.of("Closed", "the class is final"),
                List.of("Values.never()", "max-attempts = 0", "1 or more"),
                List.of("Values.noUnit()", "\"100\"", "no unit"),
                List.of("Values.placeholder()", "${missing}", "not set"),
                List.of("Values.noLimit()", "Set attempt or total"),
                List.of("Values.noRate()", "Set permits"),
                List.of("Values.percent()", "50", "at most 1"),
                List.of("Values.twice()", "\"nothing\""),
                List.of("Values.twice()", "\"soon\""),
                List.of("Results.future()", "Future<java.lang.String>", "CompletableFuture"),
                List.of("Results.publisher()", "Flow$Publisher"),
                List.of("Results.nothing()", "no value"),
                List.of("Results.stream()", "twice"),
                List.of("Results.download()", "InputStreamResource twice"),
                List.of("Results.count()", "no empty value for int"),
                List.of("Conflict.one()", "Conflict.two()"),
                List.of("resilience.dependencies.shared.retry.max-delay", "no unit"))) {
            assertThat(mistakes)
                    .as("%s", words)
                    .anySatisfy(mistake -> assertThat(mistake).contains(words));
        }
        assertThat(mistakes)
                .filteredOn(mistake -> mistake.contains("Values.noUnit()"))
                .hasSize(1);
    }

    static class BeyondItsInterface implements Runnable {
        @Override
        public void run() {}

        @Retryable
        public void extra() {}
    }

    @Test
    void aMethodThatAJdkProxyLacksIsAMistake() {
        assertThat(Apps.mistakes(
                        Apps.with(BeyondItsInterface.class).withPropertyValues("spring.aop.proxy-target-class=false")))
                .singleElement()
                .asString()
                .contains("extra()", "proxy-target-class=true");
    }

    @Configuration(proxyBeanMethods = false)
    static class Later {
        @Bean
        @Lazy
        Conflict lazy() {
            throw new AssertionError("It must not be made");
        }

        @Bean
        @Scope("prototype")
        Closed prototype() {
            throw new AssertionError("It must not be made");
        }
    }

    @Test
    void lazyBeansAndPrototypesAreCheckedWithoutBeingMade() {
        assertThat(Apps.mistakes(Apps.with().withUserConfiguration(Later.class)))
                .hasSize(2);
    }

    @Configuration(proxyBeanMethods = false)
    static class Disguised {
        @Bean
        @Lazy
        Object disguised() {
            return new Conflict();
        }
    }

    @Test
    void aLazyBeanOfUnknownClassFailsWhenItIsMade() {
        Apps.with()
                .withUserConfiguration(Disguised.class)
                .run(context -> assertThatThrownBy(() -> context.getBean("disguised"))
                        .rootCause()
                        .isInstanceOf(InvalidSettingsException.class)
                        .hasMessageContaining("Conflict.two()"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void bootShowsTheListInPlaceOfAStackTrace(CapturedOutput output) {
        SpringApplication application =
                new SpringApplication(EngineAutoConfiguration.class, MethodAutoConfiguration.class, Unreachable.class);
        application.setWebApplicationType(WebApplicationType.NONE);

        assertThatThrownBy(application::run).isInstanceOf(InvalidSettingsException.class);

        assertThat(output)
                .contains(
                        "APPLICATION FAILED TO START",
                        "Ballast found 3 mistakes",
                        "  - " + Unreachable.class.getName() + ".hidden()");
    }
}
