package dev.ballast.resilience.spring.internal.method.advice;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Hedged;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.io.IOException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The attributes and properties that replace a default behaviour, from the annotation to the caller. */
class TunedPoliciesTest {

    private static final String PREFIX = "resilience.dependencies.";

    private final VirtualTime time = new VirtualTime();

    @Test
    void attributesShapeRetriesTheWindowAndWhatTheCallerGets() {
        Apps.with(Apps.on(time), Remote.class, Tuned.class).run(context -> {
            Remote remote = context.getBean(Remote.class);
            Tuned tuned = context.getBean(Tuned.class);

            remote.then(new IllegalStateException(), new IllegalStateException());
            assertThat(remote.attemptsOf(tuned::retried)).isEqualTo(3);
            assertThat(time.elapsed()).isEqualTo(ofSeconds(1 + 3));
            assertThat(remote.attemptsOf(tuned::retried)).isEqualTo(1);

            assertThatThrownBy(tuned::blocking).isSameAs(Tuned.CHECKED);
            assertThat(tuned.future().handle((value, error) -> error).join()).isSameAs(Tuned.CHECKED);
            assertThatThrownBy(tuned.mono()::block).isSameAs(Tuned.UNCHECKED);
            assertThatThrownBy(tuned.flux()::blockLast).isSameAs(Tuned.UNCHECKED);
            assertThat(context.getBean(Ballast.class).activeDegradations()).isEmpty();

            assertThat(remote.attemptsOf(tuned::counted) + remote.attemptsOf(tuned::counted))
                    .isEqualTo(2);
            assertThatThrownBy(tuned::counted).isInstanceOf(CallRejectedException.class);
        });
    }

    @Test
    void impossibleCombinationsStopTheStartUpWithTheKeyAndTheFix() {
        List<String> mistakes = Apps.mistakes(Apps.with(Impossible.class, Plain.class, Translating.class)
                .withPropertyValues(
                        PREFIX + "plain.retry.only=java.io.IOException",
                        PREFIX + "plain.retry.statuses=500",
                        PREFIX + "plain.breaker.windowCalls=10",
                        PREFIX + "plain.breaker.window=1m",
                        PREFIX + "translating.criticality=optional",
                        PREFIX + "unused.retry.multiplier=0.5",
                        PREFIX + "unused.retry.jitter=NaN",
                        PREFIX + "unused.breaker.window-calls=0"));

        assertThat(mistakes)
                .satisfiesExactlyInAnyOrder(
                        mistake("both()", "retry.only", "retry.on =", "List all that is to be retried in retry.only"),
                        mistake("longPause()", "10s", "retry.max-delay = 5s", "lengthen the second"),
                        mistake("noNumber()", "retry.multiplier = NaN", "Use a number of 1 or more"),
                        mistake("nothingToThrow()", "translates = true", "Name one"),
                        mistake("plain.retry.only", "plain.retry.statuses", "or remove that"),
                        mistake("breaker.window-calls = 10", "plain.breaker.window)", "Remove one"),
                        mistake(
                                "degradable.translates = true",
                                "translating.criticality",
                                "declare the dependency critical"),
                        mistake("unused.retry.multiplier", "Use a number of 1 or more"),
                        mistake("unused.retry.jitter", "Write one like 0.5"),
                        mistake("unused.breaker.window-calls", "from 1 to 100000"));
    }

    @Test
    void whatAnotherSettingReplacesOrCutsIsAFinding() {
        Apps.with(Defeated.class, Plain.class, Hedging.class)
                .withPropertyValues(
                        "resilience.defaults.retry.base-delay=2s",
                        "resilience.defaults.breaker.window-calls=10",
                        PREFIX + "plain.retry.on=java.lang.ArithmeticException",
                        PREFIX + "plain.methods.call.retry.only=java.io.IOException",
                        PREFIX + "hedging.budget.enabled=false",
                        PREFIX + "hedging.budget.ratio=0.5")
                .run(context -> assertThat(
                                context.getBean(Engine.class).findings().all())
                        .map(finding -> finding.code() + " " + finding.place() + " " + finding.problem())
                        .satisfiesExactlyInAnyOrder(
                                mistake("pause-cut", "growing()", "retry.max-delay = 5s (built-in default)"),
                                mistake("pause-cut", "capped()", "resilience.defaults.retry.base-delay"),
                                mistake("setting-ignored", "onePause()", "retry.multiplier is ignored"),
                                mistake("setting-ignored", "noRoom()", "retry.multiplier is ignored"),
                                mistake("setting-ignored", "constant()", "retry.max-delay is ignored"),
                                mistake("setting-ignored", "noPause()", "retry.jitter is ignored"),
                                mistake("setting-ignored", "never()", "retry.only is ignored"),
                                mistake("setting-ignored", "timed()", "takes its place", "caps it"),
                                mistake("setting-ignored", "plain.retry.on", "retries nothing else"),
                                mistake("setting-ignored", "hedging.budget.ratio", "switches the budget off")));
    }

    private static Consumer<String> mistake(String... parts) {
        return text -> assertThat(text).contains(parts);
    }

    static class Tuned {
        // A future's own unwrapping must not take this for a wrapper.
        static final ExecutionException CHECKED = new ExecutionException(new ArithmeticException());
        static final RuntimeException UNCHECKED = new NoSuchElementException();

        private final Remote remote;

        Tuned(Remote remote) {
            this.remote = remote;
        }

        @Retryable(only = IllegalStateException.class, baseDelay = "1s", multiplier = 3, jitter = 0)
        public String retried() {
            return remote.call();
        }

        @CircuitBreaker(windowCalls = 2)
        public String counted() {
            return remote.call();
        }

        @Degradable(fallback = "thrown", translates = true)
        public String blocking() throws ExecutionException {
            return remote.call();
        }

        @Degradable(fallback = "failedFuture", translates = true)
        public CompletableFuture<String> future() {
            return CompletableFuture.failedFuture(Apps.outage());
        }

        @Degradable(fallback = "failedMono", translates = true)
        public Mono<String> mono() {
            return Mono.error(Apps.outage());
        }

        @Degradable(fallback = "noFlux", translates = true)
        public Flux<String> flux() {
            return Flux.error(Apps.outage());
        }

        String thrown() throws ExecutionException {
            throw CHECKED;
        }

        CompletableFuture<String> failedFuture() {
            return CompletableFuture.<String>failedFuture(CHECKED).thenApply(String::strip);
        }

        Mono<String> failedMono() {
            return Mono.error(UNCHECKED);
        }

        Flux<String> noFlux() {
            throw UNCHECKED;
        }
    }

    static class Impossible {
        @Retryable(only = IOException.class, on = ArithmeticException.class)
        public void both() {}

        @Retryable(baseDelay = "10s", multiplier = 1, jitter = 0)
        public void longPause() {}

        @Retryable(multiplier = Double.NaN)
        public void noNumber() {}

        @Degradable(translates = true)
        public void nothingToThrow() {}
    }

    static class Plain {
        @Retryable
        @CircuitBreaker
        public void call() {}
    }

    static class Hedging {
        @Hedged
        public void call() {}
    }

    static class Translating {
        @Degradable(fallback = "instead", translates = true)
        public void call() {}

        void instead() {}
    }

    static class Defeated {
        @Retryable(baseDelay = "10s", maxDelay = "10s", multiplier = 1, jitter = 0)
        public void asWritten() {}

        @Retryable(multiplier = 3)
        public void growing() {}

        @Retryable(jitter = 0, maxDelay = "1s")
        public void capped() {}

        @Retryable(multiplier = 3, maxAttempts = 2)
        public void onePause() {}

        @Retryable(multiplier = 3, maxDelay = "2s")
        public void noRoom() {}

        @Retryable(multiplier = 1, maxDelay = "1m")
        public void constant() {}

        @Retryable(jitter = 0.5, baseDelay = "0")
        public void noPause() {}

        @Retryable(only = CallRejectedException.class)
        public void never() {}

        @CircuitBreaker(window = "1m", minimumCalls = 100)
        public void timed() {}
    }
}
